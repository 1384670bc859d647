/* The graph by which a set is partitioned: two elements are neighbours if they stand next to each
 * other in a row of the links into it. */
#ifndef CORE_LAYOUT_GRAPH_H
#define CORE_LAYOUT_GRAPH_H

#include "core/layout/links.h"
#include "core/ranks/scotch.h"

/* Collective. Its vertices are the home block, and `arcs` counts over all ranks. If they are more
 * than INT32_MAX, the graph is of no use. Call graph_free whatever happens. */
yoke_status graph_build(struct model *model, const struct links *links, const struct set *set,
                        struct graph *graph, int64_t *arcs);
void graph_free(struct graph *graph);

#endif
