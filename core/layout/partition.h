/* Which rank owns each element of a plain set. */
#ifndef CORE_LAYOUT_PARTITION_H
#define CORE_LAYOUT_PARTITION_H

#include "core/layout/links.h"

/* Collective. Gives `owners` to each plain set that the links touch and that has none. Grids must
 * have their cutting. */
yoke_status partition_sets(struct model *model, struct links *links);

/* A rank's block of a set that is cut in the user's order, by the ranks' weights. */
struct span partition_block(const struct model *model, int64_t total, int rank);

#endif
