/* Sides go into buckets by their least node, and sorting a bucket brings the two sides of each face
 * together. Unlike a hash table, this keeps what locality the file's order has. */
#include "core/mesh/neighbours.h"

#include "core/base/alloc.h"
#include "core/mesh/geometry.h"
#include "core/mesh/shapes.h"

enum {
    SIDE_BITS = 3, /* a side's id is its cell, and then these for its place in the cell */
    NO_SIDE = -1,
    SHORT_BUCKET = 48,
    LOOKAHEAD = 16
};

struct side {
    struct face_key key;
    int32_t cell;
    uint8_t place;
    bool ascends; /* seen from outside the cell; a face's two sides must differ in this */
};

struct search {
    const struct mesh *mesh;
    struct cell_neighbours *found;
    int64_t *bucket_end; /* [nodes + 1] */
    int64_t *side_ids;   /* bucket by bucket, and LOOKAHEAD spare */
    struct side *bucket;
    int64_t bucket_room;
    yoke_error *error;
};

#define REFUSE_CELL(search, cell, ...) \
    ((search)->found->culprit = (cell), YOKE_FAIL((search)->error, YOKE_INVALID, __VA_ARGS__))

static bool repeats_a_node(const struct mesh *mesh, int32_t cell)
{
    const int32_t *nodes = nodes_of_cell(mesh, cell);
    bool repeats = false;
    for (int k = 1; k < mesh->corners[cell]; k++)
        for (int j = 0; j < k; j++)
            repeats |= nodes[j] == nodes[k];
    return repeats;
}

static yoke_status orient_cells(struct search *search)
{
    const struct mesh *mesh = search->mesh;
    for (int32_t cell = 0; cell < mesh->size[MESH_CELLS]; cell++) {
        const int orientation = cell_orientation(mesh, cell);
        if (orientation == 0)
            return REFUSE_CELL(search, cell,
                               "cell %d has zero %s: it is flat, or its nodes are out of order",
                               cell, mesh->dim == 2 ? "area" : "volume");
        if (repeats_a_node(mesh, cell))
            return REFUSE_CELL(
                search, cell,
                "cell %d names a node twice; write a collapsed cell as the shape that it has",
                cell);
        if (cell_crosses_itself(mesh, cell))
            return REFUSE_CELL(search, cell,
                               "cell %d crosses itself; list its nodes in order around it", cell);
        const int sides = shape_of_cell(mesh, cell)->sides;
        search->found->width = sides > search->found->width ? sides : search->found->width;
        search->found->mirrored[cell] = orientation < 0;
    }
    return YOKE_OK;
}

static int32_t least_node(const struct mesh *mesh, int64_t cell, int place)
{
    int32_t nodes[MOST_FACE_CORNERS];
    const int corners = nodes_of_side(mesh, cell, place, nodes);
    int32_t least = nodes[0];
    for (int k = 1; k < corners; k++)
        least = nodes[k] < least ? nodes[k] : least;
    return least;
}

static void choose_buckets(const struct mesh *mesh, int width, int32_t *bucket_of)
{
    for (int64_t cell = 0; cell < mesh->size[MESH_CELLS]; cell++)
        for (int place = 0, sides = shape_of_cell(mesh, cell)->sides; place < width; place++)
            *bucket_of++ = place < sides ? least_node(mesh, cell, place) : NO_SIDE;
}

/* A counting sort, whose loops are kept bare so that their cache misses overlap. Each entry of
 * bucket_end is its bucket's start until that is filled. */
static yoke_status fill_buckets(struct search *search)
{
    const int64_t nodes = search->mesh->nodes, cells = search->mesh->size[MESH_CELLS];
    const int width = search->found->width;
    int32_t *bucket_of = search->found->across; /* borrowed until the sides are paired */
    choose_buckets(search->mesh, width, bucket_of);
    YOKE_TRY(ALLOCATE(search->bucket_end, nodes + 1, search->error));
    int64_t *next = search->bucket_end;
    for (int64_t i = 0; i < cells * width; i++)
        if (bucket_of[i] != NO_SIDE)
            next[bucket_of[i] + 1]++;
    for (int64_t node = 0; node < nodes; node++)
        next[node + 1] += next[node];
    YOKE_TRY(ALLOCATE(search->side_ids, next[nodes] + LOOKAHEAD, search->error));
    for (int64_t cell = 0; cell < cells; cell++, bucket_of += width)
        for (int place = 0; place < width && bucket_of[place] != NO_SIDE; place++)
            search->side_ids[next[bucket_of[place]]++] = cell << SIDE_BITS | place;
    return YOKE_OK;
}

/* Whether the walk round a face leaves its least node for the lesser of that node's neighbours. */
static bool ascends(const int32_t *nodes, int corners, int32_t least)
{
    if (corners == 2)
        return nodes[0] == least;
    int k = 0;
    while (k < corners - 1 && nodes[k] != least)
        k++;
    return nodes[k == corners - 1 ? 0 : k + 1] < nodes[k == 0 ? corners - 1 : k - 1];
}

static void describe_side(const struct search *search, int64_t id, struct side *side)
{
    int32_t nodes[MOST_FACE_CORNERS];
    side->cell = (int32_t)(id >> SIDE_BITS);
    side->place = id & ((1 << SIDE_BITS) - 1);
    const int corners = nodes_of_side(search->mesh, side->cell, side->place, nodes);
    nodes_sort(nodes, corners, side->key.nodes, MOST_FACE_CORNERS);
    side->ascends =
        ascends(nodes, corners, side->key.nodes[0]) != search->found->mirrored[side->cell];
}

static int compare_faces(const struct side *a, const struct side *b)
{
    return compare_nodes(a->key.nodes, b->key.nodes, MOST_FACE_CORNERS);
}

static int compare_sides(const void *first, const void *second)
{
    const struct side *a = first, *b = second;
    const int order = compare_faces(a, b);
    return order ? order : compare_integers(a->cell, b->cell);
}

/* Insertion is fastest for the usual handful, but the hub of a fan can have millions. */
static void sort_sides(struct side *sides, int64_t count)
{
    if (count > SHORT_BUCKET) {
        qsort(sides, count, sizeof *sides, compare_sides);
        return;
    }
    for (int64_t i = 1; i < count; i++) {
        const struct side moved = sides[i];
        int64_t j = i;
        for (; j > 0 && compare_faces(&sides[j - 1], &moved) > 0; j--)
            sides[j] = sides[j - 1];
        sides[j] = moved;
    }
}

static bool have_same_nodes(const struct mesh *mesh, int32_t a, int32_t b)
{
    int32_t of_a[MOST_CORNERS], of_b[MOST_CORNERS];
    nodes_sort(nodes_of_cell(mesh, a), mesh->corners[a], of_a, MOST_CORNERS);
    nodes_sort(nodes_of_cell(mesh, b), mesh->corners[b], of_b, MOST_CORNERS);
    return compare_nodes(of_a, of_b, MOST_CORNERS) == 0;
}

/* Says why these two or three sides of one face cannot be. */
static yoke_status refuse_sides(struct search *search, const struct side *sides, int count)
{
    for (int i = 1; i < count; i++)
        for (int j = 0; j < i; j++)
            if (have_same_nodes(search->mesh, sides[i].cell, sides[j].cell))
                return REFUSE_CELL(search, sides[i].cell, "cell %d is a duplicate of cell %d",
                                   sides[i].cell, sides[j].cell);
    if (count == 3)
        return REFUSE_CELL(search, sides[2].cell, "a face is shared by three cells, %d, %d and %d",
                           sides[0].cell, sides[1].cell, sides[2].cell);
    return REFUSE_CELL(search, sides[1].cell,
                       "cells %d and %d overlap: they lie on the same side of their common face, "
                       "so the mesh is tangled",
                       sides[0].cell, sides[1].cell);
}

static void set_neighbour(struct cell_neighbours *found, const struct side *side, int32_t cell)
{
    found->across[(int64_t)side->cell * found->width + side->place] = cell;
}

static yoke_status pair_sides(struct search *search, const struct side *sides, int64_t count)
{
    for (int64_t i = 0; i < count;) {
        const struct side *side = &sides[i];
        int alike = 1;
        while (alike < 3 && i + alike < count && compare_faces(side, side + alike) == 0)
            alike++;
        if (alike == 3 || (alike == 2 && side[0].ascends == side[1].ascends))
            return refuse_sides(search, side, alike);
        set_neighbour(search->found, side, alike == 2 ? side[1].cell : NO_NEIGHBOUR);
        if (alike == 2)
            set_neighbour(search->found, side + 1, side->cell);
        i += alike;
    }
    return YOKE_OK;
}

__attribute__((always_inline)) static inline void prefetch_cell(const struct search *search,
                                                                int64_t cell)
{
    __builtin_prefetch(nodes_of_cell(search->mesh, cell));
    __builtin_prefetch(search->found->across + cell * search->found->width, 1);
    __builtin_prefetch(search->mesh->corners + cell);
    __builtin_prefetch(search->found->mirrored + cell);
}

static yoke_status pair_bucket(struct search *search, const int64_t *ids, int64_t count)
{
    YOKE_TRY(RESERVE(search->bucket, search->bucket_room, count, search->error));
    for (int64_t i = 0; i < count; i++) {
        prefetch_cell(search, ids[i + LOOKAHEAD] >> SIDE_BITS);
        describe_side(search, ids[i], &search->bucket[i]);
    }
    sort_sides(search->bucket, count);
    return pair_sides(search, search->bucket, count);
}

static yoke_status run_search(struct search *search)
{
    struct cell_neighbours *found = search->found;
    const int64_t cells = search->mesh->size[MESH_CELLS];
    YOKE_TRY(ALLOCATE(found->mirrored, cells, search->error));
    YOKE_TRY(orient_cells(search));
    YOKE_TRY(ALLOCATE(found->across, cells * found->width, search->error));
    YOKE_TRY(fill_buckets(search));
    for (int64_t node = 0, begin = 0; node < search->mesh->nodes;
         begin = search->bucket_end[node++])
        YOKE_TRY(pair_bucket(search, search->side_ids + begin, search->bucket_end[node] - begin));
    return YOKE_OK;
}

yoke_status cell_neighbours_find(const struct mesh *mesh, struct cell_neighbours *neighbours,
                                 yoke_error *error)
{
    *neighbours = (struct cell_neighbours){0};
    struct search search = {.mesh = mesh, .found = neighbours, .error = error};
    const yoke_status status = run_search(&search);
    free(search.bucket_end);
    free(search.side_ids);
    free(search.bucket);
    return status;
}

void cell_neighbours_free(struct cell_neighbours *neighbours)
{
    free(neighbours->across);
    free(neighbours->mirrored);
}
