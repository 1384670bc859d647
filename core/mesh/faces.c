#include "core/mesh/faces.h"

#include "core/base/alloc.h"
#include "core/mesh/neighbours.h"
#include "core/mesh/shapes.h"

/* The part in which a side makes a face, or MESH_PARTS if an earlier cell has made it. */
static enum mesh_part part_of_side(int32_t cell, int32_t across)
{
    if (across == NO_NEIGHBOUR)
        return MESH_BOUNDARY;
    return across > cell ? MESH_FACES : MESH_PARTS;
}

static int32_t cell_across(const struct cell_neighbours *neighbours, int64_t cell, int side)
{
    return neighbours->across[cell * neighbours->width + side];
}

static yoke_status count_faces(struct mesh *mesh, struct cell_neighbours *neighbours,
                               yoke_error *error)
{
    mesh->size[MESH_FACES] = mesh->size[MESH_BOUNDARY] = 0;
    mesh->arity[MESH_FACES] = mesh->arity[MESH_BOUNDARY] = mesh->dim;
    for (int32_t cell = 0; cell < mesh->size[MESH_CELLS]; cell++) {
        const struct element_shape *shape = shape_of_cell(mesh, cell);
        for (int side = 0; side < shape->sides; side++) {
            const enum mesh_part part = part_of_side(cell, cell_across(neighbours, cell, side));
            if (part == MESH_PARTS)
                continue;
            if (shape->side[side].corners > mesh->arity[part])
                mesh->arity[part] = shape->side[side].corners;
            if (++mesh->size[part] > INT32_MAX) {
                neighbours->culprit = cell;
                return YOKE_FAIL(error, YOKE_INVALID, "a mesh can have at most %d faces",
                                 INT32_MAX);
            }
        }
    }
    return YOKE_OK;
}

static yoke_status allocate_faces(struct mesh *mesh, yoke_error *error)
{
    const int64_t faces = mesh->size[MESH_FACES], boundary = mesh->size[MESH_BOUNDARY];
    YOKE_TRY(ALLOCATE(mesh->face_nodes, faces * mesh->arity[MESH_FACES], error));
    YOKE_TRY(ALLOCATE(mesh->face_cells, faces * 2, error));
    YOKE_TRY(ALLOCATE(mesh->boundary_nodes, boundary * mesh->arity[MESH_BOUNDARY], error));
    return ALLOCATE(mesh->boundary_cell, boundary, error);
}

/* Writes a side's nodes so that its normal points out of the cell, and returns the next row. */
static int32_t *write_outward(const struct mesh *mesh, int32_t cell, int side, bool mirrored,
                              int32_t *row, int arity)
{
    int32_t nodes[MOST_FACE_CORNERS];
    const int last = nodes_of_side(mesh, cell, side, nodes) - 1;
    for (int k = 0; k < arity; k++) {
        const int corner = k < last ? k : last;
        row[k] = nodes[mirrored ? last - corner : corner];
    }
    return row + arity;
}

static void write_faces(struct mesh *mesh, const struct cell_neighbours *neighbours)
{
    int32_t *nodes[MESH_PARTS] = {NULL, mesh->face_nodes, mesh->boundary_nodes};
    int32_t *cells[MESH_PARTS] = {NULL, mesh->face_cells, mesh->boundary_cell};
    for (int32_t cell = 0; cell < mesh->size[MESH_CELLS]; cell++)
        for (int side = 0, sides = shape_of_cell(mesh, cell)->sides; side < sides; side++) {
            const int32_t across = cell_across(neighbours, cell, side);
            const enum mesh_part part = part_of_side(cell, across);
            if (part == MESH_PARTS)
                continue;
            nodes[part] = write_outward(mesh, cell, side, neighbours->mirrored[cell], nodes[part],
                                        mesh->arity[part]);
            *cells[part]++ = cell;
            if (part == MESH_FACES)
                *cells[part]++ = across;
        }
}

static yoke_status build_faces(struct mesh *mesh, struct cell_neighbours *neighbours,
                               yoke_error *error)
{
    YOKE_TRY(cell_neighbours_find(mesh, neighbours, error));
    YOKE_TRY(count_faces(mesh, neighbours, error));
    YOKE_TRY(allocate_faces(mesh, error));
    write_faces(mesh, neighbours);
    return YOKE_OK;
}

yoke_status mesh_find_faces_or_culprit(struct mesh *mesh, int64_t *culprit, yoke_error *error)
{
    struct cell_neighbours neighbours;
    const yoke_status status = build_faces(mesh, &neighbours, error);
    *culprit = neighbours.culprit;
    cell_neighbours_free(&neighbours);
    if (status != YOKE_OK)
        mesh_drop_faces(mesh);
    return status;
}

yoke_status mesh_find_faces(struct mesh *mesh, yoke_error *error)
{
    int64_t culprit;
    return mesh->face_nodes ? YOKE_OK : mesh_find_faces_or_culprit(mesh, &culprit, error);
}

void mesh_drop_faces(struct mesh *mesh)
{
    free(mesh->face_nodes);
    free(mesh->face_cells);
    free(mesh->boundary_nodes);
    free(mesh->boundary_cell);
    mesh->face_nodes = mesh->face_cells = mesh->boundary_nodes = mesh->boundary_cell = NULL;
}
