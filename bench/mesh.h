/* Airfoil's mesh for the plain programs. Yoke only reads it, and it stays in the file's order. */
#ifndef BENCH_MESH_H
#define BENCH_MESH_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

struct mesh {
    int64_t nodes, cells, faces, boundary;
    int (*cell_nodes)[4], (*face_nodes)[2], (*face_cells)[2], (*boundary_nodes)[2];
    int *boundary_cell, *is_wall;
    double (*x)[2];
};

/* Exits with a message if it can't. */
struct mesh read_mesh(const char *path);

#ifdef __cplusplus
}
#endif

#endif
