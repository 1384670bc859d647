#include "bench/mesh.h"

#include "bench/plain/plain.h"
#include "yoke.h"

static yoke_status read_walls(yoke_engine *engine, struct mesh *mesh)
{
    yoke_field *flags;
    yoke_step *mark;
    YOKE_TRY(yoke_add_source_text(engine, "mark.c", "void mark(int *flag) { *flag = 1; }"));
    YOKE_TRY(yoke_add_field(engine, "flags", "boundary", YOKE_INT, 1, &flags));
    YOKE_TRY(yoke_add_loop(engine, "mark", "boundary[wall]", NULL, "write flags", &mark));
    YOKE_TRY(yoke_run(mark));
    mesh->is_wall = zeros(mesh->boundary, sizeof(int));
    return yoke_read(flags, YOKE_INT, mesh->boundary, mesh->is_wall);
}

#define READ_MAP(map, rows)                                                           \
    yoke_read_map(engine, #map, YOKE_INT, mesh->rows *(int64_t)sizeof *mesh->map / 4, \
                  mesh->map = zeros(mesh->rows, sizeof *mesh->map))

static yoke_status read_all(yoke_engine *engine, const char *path, struct mesh *mesh)
{
    yoke_field *coordinates;
    YOKE_TRY(yoke_configure(engine, "devices.cpu.plugin=cpu")); /* leaves any GPU alone */
    YOKE_TRY(yoke_add_mesh(engine, path));
    YOKE_TRY(yoke_set_size(engine, "nodes", &mesh->nodes));
    YOKE_TRY(yoke_set_size(engine, "cells", &mesh->cells));
    YOKE_TRY(yoke_set_size(engine, "faces", &mesh->faces));
    YOKE_TRY(yoke_set_size(engine, "boundary", &mesh->boundary));
    YOKE_TRY(READ_MAP(cell_nodes, cells));
    YOKE_TRY(READ_MAP(face_nodes, faces));
    YOKE_TRY(READ_MAP(face_cells, faces));
    YOKE_TRY(READ_MAP(boundary_nodes, boundary));
    YOKE_TRY(READ_MAP(boundary_cell, boundary));
    YOKE_TRY(yoke_find_field(engine, "x", &coordinates));
    mesh->x = zeros(mesh->nodes, sizeof *mesh->x);
    YOKE_TRY(yoke_read(coordinates, YOKE_DOUBLE, 2 * mesh->nodes, mesh->x));
    return read_walls(engine, mesh);
}

struct mesh read_mesh(const char *path)
{
    struct mesh mesh = {0};
    yoke_engine *engine;
    if (yoke_open(&engine) != YOKE_OK || read_all(engine, path, &mesh) != YOKE_OK) {
        fprintf(stderr, "%s\n", yoke_message(engine));
        exit(1);
    }
    yoke_close(engine);
    return mesh;
}
