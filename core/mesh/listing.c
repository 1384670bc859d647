#include "core/mesh/listing.h"

#include <math.h>

#include "core/base/alloc.h"

yoke_status listing_add_coordinates(struct listing *listing, const double *x,
                                    const struct scanner *scanner)
{
    const int dim = listing->dim;
    if (listing->nodes == INT32_MAX)
        return SCAN_FAIL(scanner, "a mesh can have at most %d nodes", INT32_MAX);
    YOKE_TRY(RESERVE(listing->x, listing->x_room, (listing->nodes + 1) * dim, scanner->error));
    for (int axis = 0; axis < dim; axis++) {
        if (!isfinite(x[axis]))
            return SCAN_FAIL(scanner, "the node's %c coordinate is not finite", "xyz"[axis]);
        if (fabs(x[axis]) > MESH_FARTHEST)
            return SCAN_FAIL(scanner, "the node's %c coordinate, %g, is beyond the limit of %g",
                             "xyz"[axis], x[axis], MESH_FARTHEST);
        listing->x[listing->nodes * dim + axis] = x[axis];
    }
    listing->nodes++;
    return YOKE_OK;
}

yoke_status listing_add_element(struct listing *listing, const struct element_shape *shape,
                                const int32_t *nodes, const struct scanner *scanner)
{
    struct element_list *list = &listing->of_dim[shape->dim];
    yoke_error *error = scanner->error;
    if (list->count == INT32_MAX)
        return SCAN_FAIL(scanner, "a mesh can have at most %d elements of one dimension",
                         INT32_MAX);
    YOKE_TRY(RESERVE(list->corners, list->corners_room, list->count + 1, error));
    YOKE_TRY(RESERVE(list->places, list->places_room, list->count + 1, error));
    YOKE_TRY(RESERVE(list->nodes, list->nodes_room, list->node_count + shape->corners, error));
    list->corners[list->count] = shape->corners;
    list->places[list->count++] = scan_place(scanner);
    for (int k = 0; k < shape->corners; k++)
        list->nodes[list->node_count++] = nodes[k];
    return YOKE_OK;
}

yoke_status element_list_join(struct element_list *list, int32_t group, yoke_error *error)
{
    YOKE_TRY(RESERVE(list->members, list->members_room, list->member_count + 1, error));
    list->members[list->member_count++] = (struct group_member){group, list->count - 1};
    return YOKE_OK;
}

yoke_status element_list_name(struct element_list *list, int32_t group, struct word name,
                              yoke_error *error)
{
    YOKE_TRY(RESERVE(list->names, list->names_room, list->name_count + 1, error));
    char *text;
    YOKE_TRY(ALLOCATE(text, name.length + 1, error));
    memcpy(text, name.text, name.length);
    list->names[list->name_count++] = (struct group_name){group, text};
    return YOKE_OK;
}

static int most_corners(const struct element_list *list)
{
    int most = 0;
    for (int64_t i = 0; i < list->count; i++)
        most = list->corners[i] > most ? list->corners[i] : most;
    return most;
}

/* In place, and so from the back. */
static yoke_status pad_rows(struct element_list *list, int arity, yoke_error *error)
{
    YOKE_TRY(RESERVE(list->nodes, list->nodes_room, list->count * arity, error));
    int64_t packed = list->node_count;
    for (int64_t i = list->count - 1; packed < (i + 1) * arity; i--) {
        int32_t row[MOST_CORNERS];
        packed -= list->corners[i];
        nodes_pad(list->nodes + packed, list->corners[i], row, arity);
        memcpy(list->nodes + i * arity, row, arity * sizeof *row);
    }
    return YOKE_OK;
}

/* Takes an array that grew by doubling, and gives its spare room back. */
static void *fitted(void *array, size_t size)
{
    void *smaller = size ? realloc(array, size) : NULL;
    return smaller ? smaller : array;
}

yoke_status listing_give_cells(struct listing *listing, struct mesh *mesh, yoke_error *error)
{
    struct element_list *cells = &listing->of_dim[listing->dim];
    const int arity = most_corners(cells);
    YOKE_TRY(pad_rows(cells, arity, error));
    mesh->dim = listing->dim;
    mesh->nodes = listing->nodes;
    mesh->size[MESH_CELLS] = cells->count;
    mesh->arity[MESH_CELLS] = arity;
    mesh->x = fitted(listing->x, mesh->nodes * mesh->dim * sizeof *mesh->x);
    mesh->cell_nodes = fitted(cells->nodes, cells->count * arity * sizeof *cells->nodes);
    mesh->corners = fitted(cells->corners, cells->count);
    listing->x = NULL;
    cells->nodes = NULL;
    cells->corners = NULL;
    return YOKE_OK;
}

static void element_list_free(struct element_list *list)
{
    for (int64_t i = 0; i < list->name_count; i++)
        free(list->names[i].text);
    free(list->names);
    free(list->members);
    free(list->nodes);
    free(list->places);
    free(list->corners);
}

void listing_free(struct listing *listing)
{
    for (int dim = 0; dim <= 3; dim++)
        element_list_free(&listing->of_dim[dim]);
    free(listing->x);
}
