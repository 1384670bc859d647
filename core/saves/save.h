/* Fields and globals as an HDF5 file, with an XDMF file beside it for ParaView. plan.h records
 * the format. */
#ifndef CORE_SAVES_SAVE_H
#define CORE_SAVES_SAVE_H

#include "core/ranks/ranks.h"
#include "yoke_types.h"

/* The elements that saved values belong to, and where they are in space. Sizes count over all
 * ranks, and arrays hold home blocks. */
struct save_domain {
    enum {
        SAVE_PLAIN,  /* no geometry is known */
        SAVE_GRID,   /* nodes of a regular grid */
        SAVE_POINTS, /* lone points: x */
        SAVE_NODES,  /* the nodes of `cells` */
        SAVE_CELLS   /* cells or faces: x, and the topology */
    } kind;
    const char *name; /* the set's */
    int64_t size;
    int dim; /* of space; a grid's axes */

    int64_t shape[3]; /* SAVE_GRID: the first `dim` entries; axis 0 is x */
    double origin[3], spacing[3];

    int64_t points; /* SAVE_POINTS, SAVE_CELLS */
    const double *x;

    int element_dim; /* SAVE_CELLS: dim for cells, dim - 1 for faces */
    int arity;
    const int32_t *element_nodes; /* [size][arity]; a short row repeats its last node */

    const struct save_domain *cells; /* SAVE_NODES */
};

struct save_item {
    const char *name;
    const struct save_domain *domain; /* NULL for a global; items of one set share the pointer */
    yoke_type type;
    int dim;
    /* Fills the home block, and may be collective. Items are fetched one at a time, to bound
     * memory. */
    yoke_status (*fetch)(void *context, void *values, yoke_error *error);
    void *context;
};

/* Collective. The files are the same for any number of ranks. */
yoke_status save_write(struct ranks *ranks, const char *path, int count,
                       const struct save_item *items);

#endif
