/* A mesh as its file gives it, and the faces and geometry that follow. All in the file's numbering.
 */
#ifndef CORE_MESH_MESH_H
#define CORE_MESH_MESH_H

#include <stdbool.h>
#include <stdint.h>

#include "yoke_error.h"

/* A centroid takes the fourth power of a length, which must neither overflow nor vanish. */
#define MESH_FARTHEST 1e60
#define MESH_LEAST_VOLUME 1e-180

enum mesh_part {
    MESH_CELLS,
    MESH_FACES, /* interior */
    MESH_BOUNDARY,
    MESH_PARTS
};

extern const char *const mesh_part_names[MESH_PARTS];

/* A named or numbered group of cells or faces. An element may carry several markers. */
struct mesh_marker {
    char *name;     /* NULL if it has only a number */
    int64_t number; /* Gmsh's physical tag, or the marker's place in an SU2 file, from 1 */
    enum mesh_part part;
    int64_t count;
    int32_t *elements; /* ascending */
};

/* From mesh_load on several ranks, the sizes are still the whole mesh's, but the arrays hold only
 * this rank's home blocks. */
struct mesh {
    int dim;
    int64_t nodes;
    int64_t size[MESH_PARTS];
    int arity[MESH_PARTS]; /* most nodes in an element; a short row repeats its last */
    double *x;             /* [nodes][dim] */
    int32_t *cell_nodes;   /* [cells][arity], as in the file */
    uint8_t *corners;      /* [cells]; with dim it tells the shape */
    int64_t marker_count;
    struct mesh_marker *markers;
    struct mesh_origin *origin; /* the converted file that it is from, or NULL */

    /* Derived. mesh_read leaves them set; NULL after mesh_drop_faces. */
    int32_t *face_nodes;     /* [faces][arity] */
    int32_t *face_cells;     /* [faces][2] */
    int32_t *boundary_nodes; /* [boundary][arity] */
    int32_t *boundary_cell;  /* [boundary] */
};

enum {
    MESH_TABLES = 5
};

/* The mesh's arrays of element numbers, for code that treats them alike. */
struct mesh_table {
    const char *name;
    enum mesh_part from;
    bool leads_to_nodes; /* or else to cells */
    int arity;
    int32_t **rows;
};

/* The table with a part's own number holds that part's nodes. */
struct mesh_table mesh_table(struct mesh *mesh, int number);

/* Reads SU2 or Gmsh, told apart by content. On failure there is nothing to free. */
yoke_status mesh_read(const char *path, struct mesh *mesh, yoke_error *error);
void mesh_free(struct mesh *mesh);

/* The face tables can be dropped to save memory, and found again, the same as before. */
void mesh_drop_faces(struct mesh *mesh);
yoke_status mesh_find_faces(struct mesh *mesh, yoke_error *error);

/* Each fills an array for the whole part, and needs that part's nodes. */
void mesh_volumes(const struct mesh *mesh, double *volumes);
void mesh_centres(const struct mesh *mesh, enum mesh_part part, double *centres);
void mesh_normals(const struct mesh *mesh, enum mesh_part part, double *normals);

#endif
