#include "core/mesh/shapes.h"

enum {
    POINT,
    LINE,
    TRIANGLE,
    QUADRILATERAL,
    TETRAHEDRON,
    PYRAMID,
    PRISM,
    HEXAHEDRON,
    SHAPES
};

/* Sides come in SU2's order, whatever the file's format, and fix the numbering of faces. In 2-D,
 * side k joins corners k and k + 1. As listed, all the sides of a cell look outward or, if it is
 * mirrored (as Gmsh's prisms are), all inward. */
static const struct element_shape shapes[SHAPES] = {
    [POINT] = {.dim = 0, .corners = 1, .su2_type = 1, .gmsh_type = 15},
    [LINE] = {.dim = 1, .corners = 2, .su2_type = 3, .gmsh_type = 1},
    [TRIANGLE] = {.dim = 2,
                  .corners = 3,
                  .su2_type = 5,
                  .gmsh_type = 2,
                  .sides = 3,
                  .side = {{2, {0, 1}}, {2, {1, 2}}, {2, {2, 0}}}},
    [QUADRILATERAL] = {.dim = 2,
                       .corners = 4,
                       .su2_type = 9,
                       .gmsh_type = 3,
                       .sides = 4,
                       .side = {{2, {0, 1}}, {2, {1, 2}}, {2, {2, 3}}, {2, {3, 0}}}},
    [TETRAHEDRON] = {.dim = 3,
                     .corners = 4,
                     .su2_type = 10,
                     .gmsh_type = 4,
                     .sides = 4,
                     .side = {{3, {0, 2, 1}}, {3, {0, 1, 3}}, {3, {0, 3, 2}}, {3, {1, 2, 3}}}},
    [PYRAMID] = {.dim = 3,
                 .corners = 5,
                 .su2_type = 14,
                 .gmsh_type = 7,
                 .sides = 5,
                 .side = {{4, {0, 3, 2, 1}},
                          {3, {4, 3, 0}},
                          {3, {4, 0, 1}},
                          {3, {2, 4, 1}},
                          {3, {3, 4, 2}}}},
    [PRISM] = {.dim = 3,
               .corners = 6,
               .su2_type = 13,
               .gmsh_type = 6,
               .sides = 5,
               .side = {{4, {3, 4, 1, 0}},
                        {4, {5, 2, 1, 4}},
                        {4, {2, 5, 3, 0}},
                        {3, {0, 1, 2}},
                        {3, {5, 4, 3}}}},
    [HEXAHEDRON] = {.dim = 3,
                    .corners = 8,
                    .su2_type = 12,
                    .gmsh_type = 5,
                    .sides = 6,
                    .side = {{4, {0, 1, 5, 4}},
                             {4, {1, 2, 6, 5}},
                             {4, {2, 3, 7, 6}},
                             {4, {3, 0, 4, 7}},
                             {4, {0, 3, 2, 1}},
                             {4, {4, 5, 6, 7}}}},
};

const struct element_shape *shape_of_su2_type(int64_t type)
{
    for (int i = 0; i < SHAPES; i++)
        if (shapes[i].su2_type == type)
            return &shapes[i];
    return NULL;
}

const struct element_shape *shape_of_gmsh_type(int64_t type)
{
    for (int i = 0; i < SHAPES; i++)
        if (shapes[i].gmsh_type == type)
            return &shapes[i];
    return NULL;
}

const struct element_shape *shape_of_cell(const struct mesh *mesh, int64_t cell)
{
    static const uint8_t by_dim_and_corners[4][MOST_CORNERS + 1] = {
        [2] = {[3] = TRIANGLE, [4] = QUADRILATERAL},
        [3] = {[4] = TETRAHEDRON, [5] = PYRAMID, [6] = PRISM, [8] = HEXAHEDRON},
    };
    return &shapes[by_dim_and_corners[mesh->dim][mesh->corners[cell]]];
}

int nodes_of_side(const struct mesh *mesh, int64_t cell, int side, int32_t *nodes)
{
    const struct shape_side *pattern = &shape_of_cell(mesh, cell)->side[side];
    const int32_t *row = nodes_of_cell(mesh, cell);
    /* A fixed count is faster, and the spare entries name corner 0. */
    for (int k = 0; k < MOST_FACE_CORNERS; k++)
        nodes[k] = row[pattern->corner[k]];
    return pattern->corners;
}

int nodes_of_face(const struct mesh *mesh, enum mesh_part part, int64_t face, int32_t *nodes)
{
    const int arity = mesh->arity[part];
    const int32_t *row = row_of_element(mesh, part, face);
    nodes_pad(row, arity, nodes, MOST_FACE_CORNERS);
    return arity - (row[arity - 1] == row[arity - 2]);
}

void nodes_sort(const int32_t *nodes, int count, int32_t *sorted, int width)
{
    for (int k = 0; k < width; k++)
        sorted[k] = -1;
    /* Placing by rank takes no branch, which a shuffled mesh would mispredict. */
    for (int k = 0; k < count; k++) {
        int rank = 0;
        for (int j = 0; j < count; j++)
            rank += nodes[j] < (int64_t)nodes[k] + (j < k);
        sorted[rank] = nodes[k];
    }
}

void nodes_pad(const int32_t *nodes, int count, int32_t *row, int width)
{
    for (int k = 0; k < width; k++)
        row[k] = nodes[k < count ? k : count - 1];
}
