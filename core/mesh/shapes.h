/* The shapes of elements, and the faces of cells. */
#ifndef CORE_MESH_SHAPES_H
#define CORE_MESH_SHAPES_H

#include "core/mesh/mesh.h"

enum {
    MOST_CORNERS = 8,
    MOST_SIDES = 6,
    MOST_FACE_CORNERS = 4
};

/* A side is a face as one cell sees it. */
struct shape_side {
    uint8_t corners;
    uint8_t corner[MOST_FACE_CORNERS];
};

struct element_shape {
    int dim, corners;
    int su2_type, gmsh_type;
    int sides;
    struct shape_side side[MOST_SIDES];
};

/* A face's nodes in ascending order and then -1s: the same however the face is listed. */
struct face_key {
    int32_t nodes[MOST_FACE_CORNERS];
};

/* NULL for a type that is unknown, or of higher order. */
const struct element_shape *shape_of_su2_type(int64_t type);
const struct element_shape *shape_of_gmsh_type(int64_t type);

const struct element_shape *shape_of_cell(const struct mesh *mesh, int64_t cell);

/* Each fills `nodes`, which has room for MOST_FACE_CORNERS, and returns how many there are. */
int nodes_of_side(const struct mesh *mesh, int64_t cell, int side, int32_t *nodes);
int nodes_of_face(const struct mesh *mesh, enum mesh_part part, int64_t face, int32_t *nodes);

/* Writes the nodes in ascending order, and fills what is left of `width` with -1. */
void nodes_sort(const int32_t *nodes, int count, int32_t *sorted, int width);

/* Writes the nodes as they are, and fills what is left of `width` with the last. */
void nodes_pad(const int32_t *nodes, int count, int32_t *row, int width);

static inline const int32_t *row_of_element(const struct mesh *mesh, enum mesh_part part,
                                            int64_t element)
{
    const int32_t *const tables[MESH_PARTS] = {mesh->cell_nodes, mesh->face_nodes,
                                               mesh->boundary_nodes};
    return tables[part] + element * mesh->arity[part];
}

static inline const int32_t *nodes_of_cell(const struct mesh *mesh, int64_t cell)
{
    return row_of_element(mesh, MESH_CELLS, cell);
}

static inline int compare_integers(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static inline int compare_nodes(const int32_t *a, const int32_t *b, int count)
{
    for (int k = 0; k < count; k++)
        if (a[k] != b[k])
            return compare_integers(a[k], b[k]);
    return 0;
}

#endif
