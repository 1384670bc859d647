/* Fixes shares, padding and numbering for the loops declared so far. What is laid out stays so,
 * unless a later loop needs a wider halo or is the first to use a map. */
#ifndef CORE_LAYOUT_LAYOUT_H
#define CORE_LAYOUT_LAYOUT_H

#include "core/loops/loop.h"

/* Collective. No work may be queued. If anything changes, so does the model's `layout`. */
yoke_status layout_commit(struct model *model, const struct registry *loops);

/* Takes all that depends on the set's layout off the devices. */
yoke_status layout_vacate(struct model *model, const struct set *set);

/* Calls `use` while the loops' signatures are those that this many equal ranks would have. They
 * must have been laid out for one. */
yoke_status layout_imagine(struct model *model, const struct registry *loops, int ranks,
                           yoke_status (*use)(void *context), void *context);

#endif
