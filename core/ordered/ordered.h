/* Reductions of reals through maps, in an order that no device, thread or rank has a say in. The
 * declared loop becomes a sequence of plain ones: its kernel writes each contribution to a place of
 * its own, and then each target takes its contributions in turn. */
#ifndef CORE_ORDERED_ORDERED_H
#define CORE_ORDERED_ORDERED_H

#include "core/run/engine.h"

/* Collective. Does so to each loop that needs it. They must be laid out afterwards. */
yoke_status ordered_rewrite_loops(yoke_engine *engine);

#endif
