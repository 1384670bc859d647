/* A mesh with its faces and markers as an HDF5 file, of which each rank can read its own blocks.
 *
 * Format 1, which every later release reads. Numbers count from 0, and a short row repeats its last
 * node. All of it is under checksums, though a reader does not ask for them.
 *
 *     /                  attribute yoke_mesh_format = 1
 *     /x                 [nodes][2 or 3]
 *     /corners           [cells]
 *     /cell_nodes        [cells][arity]
 *     /face_nodes        [faces][arity]
 *     /face_cells        [faces][2]
 *     /boundary_nodes    [boundary][arity]
 *     /boundary_cell     [boundary][1]
 *     /markers/0, 1...   a marker's elements, with the attributes `set` (cells, faces or boundary),
 *                        `number` and, if it has one, `name`
 */
#ifndef CORE_MESH_CONVERTED_H
#define CORE_MESH_CONVERTED_H

#include "core/mesh/mesh.h"
#include "core/ranks/ranks.h"

enum {
    MESH_FORMAT = 1,
    MARKER_PATH_SIZE = 32
};

#define MESH_FORMAT_ATTRIBUTE "yoke_mesh_format"

static inline void converted_marker_path(int64_t marker, char path[MARKER_PATH_SIZE])
{
    snprintf(path, MARKER_PATH_SIZE, "markers/%lld", (long long)marker);
}

/* From an SU2 or Gmsh file. */
yoke_status mesh_convert(const char *from, const char *to, yoke_error *error);

/* Whether the file begins as HDF5 does. A pipe is left unread. */
bool converted_is_likely(const char *path);

/* These read this rank's blocks, and are not collective. Free the mesh whatever happens. */
yoke_status converted_read(const struct ranks *ranks, const char *path, struct mesh *mesh);
yoke_status converted_reread_table(const struct ranks *ranks, struct mesh *mesh, int number);

#endif
