#include "core/mesh/load.h"

#include "core/base/alloc.h"
#include "core/mesh/converted.h"
#include "core/ranks/home.h"

/* Replaces the whole array that rank 0 has by each rank's block. */
static yoke_status deal_array(struct ranks *ranks, int64_t total, size_t size, void *array_address)
{
    const struct spans named = spans_of_one(&(struct span){0, ranks->rank == 0 ? total : 0});
    void *whole, *home = allocate(home_block(ranks, total).count, size, ranks->error);
    memcpy(&whole, array_address, sizeof whole);
    memcpy(array_address, &home, sizeof home);
    const yoke_status status =
        home ? home_push(ranks, total, &named, size, whole, home) : YOKE_NO_MEMORY;
    free(whole);
    return status;
}

static yoke_status deal_arrays(struct ranks *ranks, struct mesh *mesh)
{
    YOKE_TRY(deal_array(ranks, mesh->nodes, mesh->dim * sizeof *mesh->x, &mesh->x));
    YOKE_TRY(deal_array(ranks, mesh->size[MESH_CELLS], sizeof *mesh->corners, &mesh->corners));
    for (int number = 0; number < MESH_TABLES; number++) {
        const struct mesh_table table = mesh_table(mesh, number);
        YOKE_TRY(deal_array(ranks, mesh->size[table.from], table.arity * sizeof **table.rows,
                            table.rows));
    }
    return YOKE_OK;
}

static yoke_status tell_sizes(struct ranks *ranks, struct mesh *mesh)
{
    struct mesh told = *mesh;
    YOKE_TRY(ranks_broadcast(ranks, &told, sizeof told));
    if (ranks->rank == 0)
        return YOKE_OK;
    *mesh = (struct mesh){.dim = told.dim, .nodes = told.nodes};
    memcpy(mesh->size, told.size, sizeof told.size);
    memcpy(mesh->arity, told.arity, sizeof told.arity);
    YOKE_TRY(ALLOCATE(mesh->markers, told.marker_count, ranks->error));
    mesh->marker_count = told.marker_count;
    return YOKE_OK;
}

/* The elements stay with rank 0. */
static yoke_status tell_marker(struct ranks *ranks, struct mesh_marker *marker)
{
    int64_t facts[] = {marker->number, marker->part,
                       marker->name ? (int64_t)strlen(marker->name) + 1 : 0};
    YOKE_TRY(ranks_broadcast(ranks, facts, sizeof facts));
    marker->number = facts[0];
    marker->part = (enum mesh_part)facts[1];
    const int name_size = (int)facts[2];
    if (name_size > 0 && !marker->name)
        YOKE_TRY(ALLOCATE(marker->name, name_size, ranks->error));
    return name_size > 0 ? ranks_broadcast(ranks, marker->name, name_size) : YOKE_OK;
}

static yoke_status read_and_deal(struct ranks *ranks, const char *path, struct mesh *mesh)
{
    YOKE_TRY(ranks_agree(ranks, ranks->rank == 0 ? mesh_read(path, mesh, ranks->error) : YOKE_OK));
    if (ranks->size == 1)
        return YOKE_OK;
    YOKE_TRY(tell_sizes(ranks, mesh));
    for (int64_t i = 0; i < mesh->marker_count; i++)
        YOKE_TRY(tell_marker(ranks, &mesh->markers[i]));
    return deal_arrays(ranks, mesh);
}

/* Each node of a cluster may have a file of its own under that name. */
static yoke_status read_together(struct ranks *ranks, const char *path, struct mesh *mesh)
{
    YOKE_TRY(ranks_agree(ranks, converted_read(ranks, path, mesh)));
    struct mesh first = *mesh;
    YOKE_TRY(ranks_broadcast(ranks, &first, sizeof first));
    const bool is_alike = first.dim == mesh->dim && first.nodes == mesh->nodes &&
                          first.marker_count == mesh->marker_count &&
                          memcmp(first.size, mesh->size, sizeof first.size) == 0 &&
                          memcmp(first.arity, mesh->arity, sizeof first.arity) == 0;
    return ranks_agree(ranks, is_alike
                                  ? YOKE_OK
                                  : YOKE_FAIL(ranks->error, YOKE_INVALID,
                                              "%s is not the mesh that rank 0 finds there", path));
}

yoke_status mesh_load(struct ranks *ranks, const char *path, struct mesh *mesh)
{
    *mesh = (struct mesh){0};
    bool is_converted = ranks->rank == 0 && converted_is_likely(path);
    YOKE_TRY(ranks_broadcast(ranks, &is_converted, sizeof is_converted));
    const yoke_status status = (is_converted ? read_together : read_and_deal)(ranks, path, mesh);
    if (status != YOKE_OK)
        mesh_free(mesh);
    return status;
}

/* Without a converted file, only all the cells together tell the faces. */
void mesh_release_table(const struct ranks *ranks, struct mesh *mesh, int number)
{
    const struct mesh_table table = mesh_table(mesh, number);
    if (table.from == MESH_CELLS || (ranks->size > 1 && !mesh->origin))
        return;
    free(*table.rows);
    *table.rows = NULL;
}

/* The tables that are there stay, since maps point to them. */
static yoke_status find_missing_tables(struct mesh *mesh, yoke_error *error)
{
    struct mesh found = *mesh;
    found.face_nodes = found.face_cells = found.boundary_nodes = found.boundary_cell = NULL;
    YOKE_TRY(mesh_find_faces(&found, error));
    for (int number = 0; number < MESH_TABLES; number++) {
        int32_t **own = mesh_table(mesh, number).rows, **made = mesh_table(&found, number).rows;
        if (!*own) {
            *own = *made;
            *made = NULL;
        }
    }
    mesh_drop_faces(&found);
    return YOKE_OK;
}

yoke_status mesh_require_table(struct ranks *ranks, struct mesh *mesh, int number)
{
    if (*mesh_table(mesh, number).rows)
        return YOKE_OK;
    if (!mesh->origin)
        return find_missing_tables(mesh, ranks->error);
    const yoke_status status = ranks_agree(ranks, converted_reread_table(ranks, mesh, number));
    if (status != YOKE_OK)
        mesh_release_table(ranks, mesh, number);
    return status;
}
