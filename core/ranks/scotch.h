/* Partitions a graph that is spread over the ranks, with PT-Scotch. */
#ifndef CORE_RANKS_SCOTCH_H
#define CORE_RANKS_SCOTCH_H

#include "core/ranks/ranks.h"

/* This rank's vertices, which are numbered on from those of lower ranks. Vertex i has the
 * neighbours from first[i] to first[i + 1]: each once, not itself, and each has it in turn. */
struct graph {
    int32_t vertices;
    int32_t *first, *neighbours;
};

/* Collective. Gives each vertex a rank, the same in every run. `fractions` are the model's. */
yoke_status scotch_partition(struct ranks *ranks, const struct graph *graph,
                             const double *fractions, int32_t *owners);

#endif
