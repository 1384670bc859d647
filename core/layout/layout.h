/* Fixes padding and numbering for the loops declared so far. What is laid out stays so, unless a
 * later loop needs a wider halo or is the first to join a set to a map. */
#ifndef CORE_LAYOUT_LAYOUT_H
#define CORE_LAYOUT_LAYOUT_H

#include "core/loops/loop.h"

/* No work may be queued. If anything changes, so does the model's `layout`. */
yoke_status layout_commit(struct model *model, const struct registry *loops);

#endif
