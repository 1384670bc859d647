/* The order that a careful programmer would give a mesh. It shares no code with Yoke's own. */
#include <string.h>

#include "bench/mesh_file.h"
#include "bench/plain/plain.h"

enum {
    MOST_NEIGHBOURS = 6, /* a hexahedron's */
    UNPLACED = -1
};

struct neighbours {
    int count, cells[MOST_NEIGHBOURS];
};

static struct neighbours *find_neighbours(const struct mesh_file *file)
{
    struct neighbours *around = zeros(file->size[CELLS], sizeof *around);
    int *pairs = read_map(file, "face_cells", FACES, CELLS, 2);
    for (int64_t i = 0; i < 2 * file->size[FACES]; i++) {
        struct neighbours *own = &around[pairs[i]];
        own->cells[own->count++] = pairs[i ^ 1];
    }
    free(pairs);
    return around;
}

/* Places the cells of a connected mesh, and returns the last. */
static int search(const struct neighbours *around, int64_t cells, int first, int *place)
{
    int *queue = zeros(cells, sizeof *queue), placed = 1;
    memset(place, UNPLACED, cells * sizeof *place);
    queue[0] = first;
    place[first] = 0;
    for (int head = 0; head < placed; head++)
        for (int i = 0; i < around[queue[head]].count; i++) {
            const int cell = around[queue[head]].cells[i];
            if (place[cell] == UNPLACED) {
                place[cell] = placed;
                queue[placed++] = cell;
            }
        }
    if (placed < cells) {
        fprintf(stderr, "The plain loops need a mesh in one piece.\n");
        exit(1);
    }
    const int last = queue[placed - 1];
    free(queue);
    return last;
}

static int *place_cells(const struct mesh_file *file)
{
    const int64_t cells = file->size[CELLS];
    struct neighbours *around = find_neighbours(file);
    int *place = zeros(cells, sizeof *place);
    search(around, cells, search(around, cells, 0, place), place);
    free(around);
    return place;
}

static int *place_nodes(const struct mesh_file *file, int arity)
{
    int *corners = read_map(file, "cell_nodes", CELLS, NODES, arity);
    int *place = zeros(file->size[NODES], sizeof *place), placed = 0;
    memset(place, UNPLACED, file->size[NODES] * sizeof *place);
    for (int64_t i = 0; i < file->size[CELLS] * arity; i++)
        if (place[corners[i]] == UNPLACED)
            place[corners[i]] = placed++;
    for (int64_t node = 0; node < file->size[NODES]; node++)
        if (place[node] == UNPLACED)
            place[node] = placed++;
    free(corners);
    return place;
}

/* A counting sort by each face's earlier cell. */
static int *place_faces(const struct mesh_file *file, enum mesh_set set, const char *map, int arity)
{
    int *cells = read_map(file, map, set, CELLS, arity);
    int *place = zeros(file->size[set], sizeof *place);
    int *next = zeros(file->size[CELLS] + 1, sizeof *next);
    for (int64_t face = 0; face < file->size[set]; face++) {
        const int a = cells[face * arity], b = cells[face * arity + arity - 1];
        place[face] = a < b ? a : b;
        next[place[face] + 1]++;
    }
    for (int64_t cell = 0; cell < file->size[CELLS]; cell++)
        next[cell + 1] += next[cell];
    for (int64_t face = 0; face < file->size[set]; face++)
        place[face] = next[place[face]]++;
    free(next);
    free(cells);
    return place;
}

void order_well(struct mesh_file *file, int cell_arity)
{
    file->place[CELLS] = place_cells(file);
    file->place[NODES] = place_nodes(file, cell_arity);
    file->place[FACES] = place_faces(file, FACES, "face_cells", 2);
    file->place[BOUNDARY] = place_faces(file, BOUNDARY, "boundary_cell", 1);
}
