/* The field is taken as columns along its last long axis, and the file holds them layer by layer.
 * The ranks turn it a tile at a time, so that no second copy of a large field is ever in memory. */
#include "core/saves/zyx.h"

#include "core/ranks/home.h"

enum {
    TILE_BYTES = 1 << 21, /* enough that each layer is worth a write */
    TILE_LAYERS = 32,     /* enough that each column is worth asking for */
    CACHED_COLUMNS = 16
};

struct turning {
    struct ranks *ranks;
    int file;
    const struct save_entry *entry;
    const void *home;
    int64_t nx, ny, layers; /* with nothing along z, ny is 1 and y gives the layers */
    size_t node_size;
    char *by_column, *by_layer; /* one tile's values */
};

struct tile {
    struct span columns, layers;
};

static int64_t pieces_of(int64_t length, int64_t piece)
{
    return (length + piece - 1) / piece;
}

static struct span piece_of(int64_t length, int64_t piece, int64_t number)
{
    const int64_t first = number * piece;
    return (struct span){first, first + piece < length ? piece : length - first};
}

static yoke_status pull_tile(const struct turning *turning, struct tile tile)
{
    struct spans named = {0};
    yoke_status status = YOKE_OK;
    for (int64_t i = 0; i < tile.columns.count && status == YOKE_OK; i++) {
        const int64_t x = (tile.columns.first + i) % turning->nx,
                      y = (tile.columns.first + i) / turning->nx;
        status = spans_add(&named, (x * turning->ny + y) * turning->layers + tile.layers.first,
                           tile.layers.count, turning->ranks->error);
    }
    if (status == YOKE_OK)
        status = home_pull(turning->ranks, turning->entry->item->domain->size, &named,
                           turning->node_size, turning->home, turning->by_column);
    free(named.items);
    return status;
}

static void transpose(const struct turning *turning, int64_t columns, int64_t layers)
{
    const size_t size = turning->node_size;
    for (int64_t first = 0; first < columns; first += CACHED_COLUMNS)
        for (int64_t k = 0; k < layers; k++)
            for (int64_t i = first; i < first + CACHED_COLUMNS && i < columns; i++)
                memcpy(turning->by_layer + (k * columns + i) * size,
                       turning->by_column + (i * layers + k) * size, size);
}

static yoke_status write_tile(const struct turning *turning, struct tile tile)
{
    const int64_t plane = turning->nx * turning->ny, dim = turning->entry->item->dim;
    const int64_t width = tile.columns.count, at_once = width == plane ? tile.layers.count : 1;
    YOKE_TRY(pull_tile(turning, tile));
    transpose(turning, width, tile.layers.count);
    for (int64_t k = 0; k < tile.layers.count; k += at_once)
        YOKE_TRY(h5_fill(turning->file, &turning->entry->zyx,
                         ((tile.layers.first + k) * plane + tile.columns.first) * dim,
                         at_once * width * dim, turning->by_layer + k * width * turning->node_size,
                         turning->ranks->error));
    return YOKE_OK;
}

static yoke_status write_tiles(const struct turning *turning, int64_t tile_nodes)
{
    const int64_t plane = turning->nx * turning->ny, layers = turning->layers;
    const int64_t deepest = tile_nodes / plane > TILE_LAYERS ? tile_nodes / plane : TILE_LAYERS;
    const int64_t depth = deepest < layers ? deepest : layers, width = tile_nodes / depth;
    const int64_t across = pieces_of(plane, width), tiles = across * pieces_of(layers, depth);
    const struct span own = home_block(turning->ranks, tiles);
    for (int64_t round = 0; round < pieces_of(tiles, turning->ranks->size); round++) {
        const int64_t number = own.first + round;
        const struct tile tile = {piece_of(plane, width, number % across),
                                  piece_of(layers, depth, number / across)};
        YOKE_TRY(write_tile(turning, round < own.count ? tile : (struct tile){0}));
    }
    return YOKE_OK;
}

yoke_status save_zyx(struct ranks *ranks, int file, const struct save_entry *entry,
                     const void *home)
{
    const hsize_t *zyx = entry->zyx.extent;
    const size_t node_size = entry->item->dim * yoke_type_size(entry->item->type);
    const int64_t tile_nodes = TILE_BYTES / (int64_t)node_size + TILE_LAYERS;
    char *room = allocate(2 * tile_nodes, node_size, ranks->error);
    if (!room)
        return YOKE_NO_MEMORY;
    const struct turning turning = {.ranks = ranks,
                                    .file = file,
                                    .entry = entry,
                                    .home = home,
                                    .nx = (int64_t)zyx[2],
                                    .ny = zyx[0] > 1 ? (int64_t)zyx[1] : 1,
                                    .layers = (int64_t)zyx[zyx[0] > 1 ? 0 : 1],
                                    .node_size = node_size,
                                    .by_column = room,
                                    .by_layer = room + tile_nodes * node_size};
    const yoke_status status = write_tiles(&turning, tile_nodes);
    free(room);
    return status;
}
