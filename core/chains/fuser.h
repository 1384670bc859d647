/* Watches launches go by for groups, and runs each as one once that repays compiling it. Only a
 * launch that begins such a group is held, so a small program waits for nothing. */
#ifndef CORE_CHAINS_FUSER_H
#define CORE_CHAINS_FUSER_H

#include "core/chains/fusions.h"

/* Closes the open group unless the launch can join it. This comes before the launch is bound. */
yoke_status fuser_make_way(yoke_engine *engine, struct launch *launch);
yoke_status fuser_take(yoke_engine *engine, struct launch *launch);

/* Passes what is held on to the tiler. */
yoke_status fuser_close(yoke_engine *engine);

/* Whether the open group does. */
bool fuser_uses(const struct fuser *fuser, const yoke_buffer *buffer);

/* Has these launches fused from their first call. Sets `fusion` to NULL if they are already, and
 * else it must be provided. */
yoke_status fuser_expect(struct launch *const *members, int count, struct fusion **fusion);

void fuser_forget(yoke_engine *engine);

#endif
