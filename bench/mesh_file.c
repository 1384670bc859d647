#include "bench/mesh_file.h"

#include <string.h>

#include "bench/plain/plain.h"

static void must(const struct mesh_file *file, yoke_status status)
{
    if (status == YOKE_OK)
        return;
    fprintf(stderr, "%s\n", yoke_message(file->engine));
    exit(1);
}

struct mesh_file open_mesh(const char *path)
{
    static const char *const names[MESH_SETS] = {"nodes", "cells", "faces", "boundary"};
    struct mesh_file file = {0};
    must(&file, yoke_open(&file.engine));
    must(&file, yoke_configure(file.engine, "devices.cpu.plugin=cpu")); /* leaves any GPU alone */
    must(&file, yoke_add_mesh(file.engine, path));
    for (int set = 0; set < MESH_SETS; set++)
        must(&file, yoke_count_elements(file.engine, names[set], &file.size[set]));
    return file;
}

void close_mesh(struct mesh_file *file)
{
    yoke_close(file->engine);
    for (int set = 0; set < MESH_SETS; set++)
        free(file->place[set]);
}

/* Takes rows in the file's order, and gives them in their places. */
static void *in_place(const struct mesh_file *file, enum mesh_set set, void *rows, size_t row_size)
{
    if (!file->place[set])
        return rows;
    char *moved = zeros(file->size[set], row_size);
    for (int64_t row = 0; row < file->size[set]; row++)
        memcpy(moved + file->place[set][row] * row_size, (char *)rows + row * row_size, row_size);
    free(rows);
    return moved;
}

void *read_map(const struct mesh_file *file, const char *name, enum mesh_set from, enum mesh_set to,
               int arity)
{
    const int64_t count = file->size[from] * arity;
    int *entries = zeros(count, sizeof(int));
    must(file, yoke_read_map(file->engine, name, YOKE_INT, count, entries));
    for (int64_t i = 0; file->place[to] && i < count; i++)
        entries[i] = file->place[to][entries[i]];
    return in_place(file, from, entries, arity * sizeof(int));
}

void *read_field(const struct mesh_file *file, const char *name, enum mesh_set on)
{
    yoke_field *field;
    must(file, yoke_find_field(file->engine, name, &field));
    const int dim = yoke_field_dim(field);
    double *values = zeros(file->size[on], dim * sizeof(double));
    must(file, yoke_read(field, YOKE_DOUBLE, file->size[on] * dim, values));
    return in_place(file, on, values, dim * sizeof(double));
}

int *read_walls(const struct mesh_file *file, const char *walls)
{
    yoke_engine *engine = file->engine;
    yoke_field *flags;
    yoke_step *mark;
    must(file, yoke_add_source_text(engine, "mark.c", "void mark(int *flag) { *flag = 1; }"));
    must(file, yoke_add_field(engine, "flags", "boundary", YOKE_INT, 1, &flags));
    must(file, yoke_add_loop(engine, "mark", walls, NULL, "write flags", &mark));
    must(file, yoke_run(mark));
    int *is_wall = zeros(file->size[BOUNDARY], sizeof(int));
    must(file, yoke_read(flags, YOKE_INT, file->size[BOUNDARY], is_wall));
    return in_place(file, BOUNDARY, is_wall, sizeof(int));
}
