/* Between the dispatchers and the plugins. A launch that is handed over counts as done, as on a
 * device with a queue, but it may be held back: first to be fused with the next ones, and then to
 * run in tiles with them. Whatever else uses a buffer clears the way first. */
#ifndef CORE_CHAINS_CHAINS_H
#define CORE_CHAINS_CHAINS_H

#include "core/chains/state.h"
#include "core/launch/launch.h"

void chains_init(yoke_engine *engine);

/* Binds it to its buffers, with its totals going to this part of their globals, and takes it. */
yoke_status chains_submit(struct launch *launch, int part);

/* No later loop is fused with the earlier ones. */
yoke_status chains_end_group(yoke_engine *engine);

/* Hands all that is held to its device. */
yoke_status chains_release(yoke_engine *engine);

/* Drops what is held and planned, and stores what tuning has found. The devices must be idle. */
void chains_forget(yoke_engine *engine);

#endif
