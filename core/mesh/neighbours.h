/* Which cell lies across each side of each cell. */
#ifndef CORE_MESH_NEIGHBOURS_H
#define CORE_MESH_NEIGHBOURS_H

#include <stdbool.h>

#include "core/mesh/mesh.h"

enum {
    NO_NEIGHBOUR = -1
};

struct cell_neighbours {
    int width;       /* most sides of a cell */
    int32_t *across; /* [cells][width] */
    bool *mirrored;  /* [cells] */
    int64_t culprit; /* the cell that a refusal is about */
};

/* Refuses cells that do not fit together. The caller frees the result even then. */
yoke_status cell_neighbours_find(const struct mesh *mesh, struct cell_neighbours *neighbours,
                                 yoke_error *error);
void cell_neighbours_free(struct cell_neighbours *neighbours);

#endif
