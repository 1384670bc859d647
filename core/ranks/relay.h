/* Brings the warnings of all ranks to rank 0's listener, each text once. They travel when the ranks
 * next agree. */
#ifndef CORE_RANKS_RELAY_H
#define CORE_RANKS_RELAY_H

#include "core/ranks/ranks.h"

/* From now on the ranks' warnings go this way. */
void relay_open(struct ranks *ranks);
void relay_close(struct ranks *ranks);

/* This rank if it holds warnings, or else NOBODY. */
int64_t relay_holder(const struct ranks *ranks);

/* Collective, with no agreement before it. `holder` is the lowest of all ranks'. */
yoke_status relay_deliver(struct ranks *ranks, int64_t holder);

#endif
