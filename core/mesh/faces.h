/* The tables of interior and boundary faces. */
#ifndef CORE_MESH_FACES_H
#define CORE_MESH_FACES_H

#include "core/mesh/mesh.h"

/* mesh_find_faces, which also tells the cell that a refusal is about. */
yoke_status mesh_find_faces_or_culprit(struct mesh *mesh, int64_t *culprit, yoke_error *error);

#endif
