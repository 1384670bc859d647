/* A mesh on all ranks, of which each holds its home blocks. */
#ifndef CORE_MESH_LOAD_H
#define CORE_MESH_LOAD_H

#include "core/mesh/mesh.h"
#include "core/ranks/ranks.h"

/* Collective. Each rank gets every marker, with some of its elements. On failure there is nothing
 * to free. */
yoke_status mesh_load(struct ranks *ranks, const char *path, struct mesh *mesh);

/* Frees a table, if it can be had again. */
void mesh_release_table(const struct ranks *ranks, struct mesh *mesh, int number);

/* Collective. Makes sure that a table is there. Others may come with it. */
yoke_status mesh_require_table(struct ranks *ranks, struct mesh *mesh, int number);

#endif
