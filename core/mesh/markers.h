/* Turns a file's groups into markers on cells and faces. */
#ifndef CORE_MESH_MARKERS_H
#define CORE_MESH_MARKERS_H

#include "core/mesh/listing.h"

/* The mesh needs its face tables. Markers come by part, and then by number. */
yoke_status mesh_find_markers(struct mesh *mesh, struct listing *listing, yoke_error *error);

#endif
