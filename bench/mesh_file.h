/* A mesh file's arrays, for the plain programs. Yoke only reads them: they come in the file's
 * order, or in the one that `order_well` finds. Each call exits with a message if it fails. */
#ifndef BENCH_MESH_FILE_H
#define BENCH_MESH_FILE_H

#include "yoke.h"

enum mesh_set {
    NODES,
    CELLS,
    FACES,
    BOUNDARY,
    MESH_SETS
};

struct mesh_file {
    yoke_engine *engine;
    int64_t size[MESH_SETS];
    int *place[MESH_SETS]; /* where each of the file's elements goes; NULL if they all stay */
};

struct mesh_file open_mesh(const char *path);
/* The arrays and the sizes outlive this. */
void close_mesh(struct mesh_file *file);

/* Cells breadth first from a far end, nodes by first use, and faces by their cells. */
void order_well(struct mesh_file *file, int cell_arity);

void *read_map(const struct mesh_file *file, const char *name, enum mesh_set from, enum mesh_set to,
               int arity);
void *read_field(const struct mesh_file *file, const char *name, enum mesh_set on);
/* 1 for each boundary face of `walls`, such as "boundary[wing]", and 0 for the others. */
int *read_walls(const struct mesh_file *file, const char *walls);

#endif
