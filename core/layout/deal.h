/* Deals sets out to the ranks, with their values. A set is dealt again when a later loop needs more
 * ghosts of it, or of one that it is linked to; its elements then keep their owners. */
#ifndef CORE_LAYOUT_DEAL_H
#define CORE_LAYOUT_DEAL_H

#include "core/layout/links.h"

/* Collective. Leaves in `links` only those between the sets that it has dealt, which are `is_due`,
 * and in no order. */
yoke_status deal_sets(struct model *model, const struct registry *loops, struct links *links);

/* How far beyond its block the loops reach in any case: with stencils, and from points. */
int64_t deal_margin(const struct set *grid, const struct registry *loops);

#endif
