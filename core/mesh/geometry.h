/* What the search for faces needs of geometry. */
#ifndef CORE_MESH_GEOMETRY_H
#define CORE_MESH_GEOMETRY_H

#include <stdbool.h>

#include "core/mesh/mesh.h"

/* 1 if the cell's sides look outward as its shape lists them, -1 if it is mirrored, and 0 if its
 * volume is lost in the rounding of its coordinates. */
int cell_orientation(const struct mesh *mesh, int64_t cell);

bool cell_crosses_itself(const struct mesh *mesh, int64_t cell);

#endif
