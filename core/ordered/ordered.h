/* Reductions of reals through maps, in an order that no device, thread or rank has a say in. The
 * declared loop becomes a sequence of plain ones: its kernel writes each contribution to a place of
 * its own, and then each target takes its contributions in turn. */
#ifndef CORE_ORDERED_ORDERED_H
#define CORE_ORDERED_ORDERED_H

#include "core/loops/loop.h"

bool ordered_is_needed(const struct loop *loop);

/* Collective. Lists the loops that take its place, in order. The caller frees the list's items,
 * whatever happens. */
yoke_status ordered_rewrite(struct model *model, const struct loop *loop, struct registry *loops);

#endif
