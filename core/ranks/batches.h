/* Elements together with their nodes' coordinates, whichever ranks hold those. */
#ifndef CORE_RANKS_BATCHES_H
#define CORE_RANKS_BATCHES_H

#include "core/ranks/ranks.h"

/* Of all ranks' elements and nodes, this rank's home blocks. */
struct elements_in_space {
    int64_t elements, nodes; /* over all ranks */
    int arity, dim;
    const int32_t *rows; /* [][arity] */
    const double *x;     /* [][dim] */
};

/* Some elements that follow each other, with nodes that are numbered for them alone. */
struct batch {
    int64_t first, count; /* within the home block */
    int32_t *rows;        /* where the given row repeats the node before, so does this */
    double *x;
};

/* Collective. Visits the home block in order, a little at a time. */
yoke_status batches_visit(struct ranks *ranks, const struct elements_in_space *given,
                          void (*visit)(const struct batch *batch, void *context), void *context);

#endif
