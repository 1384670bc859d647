/* Of the ranks' complaints about one call of a loop, all return the same: the first. */
#ifndef CORE_CHECK_VERDICT_H
#define CORE_CHECK_VERDICT_H

#include "core/ranks/ranks.h"

/* Complaints are ordered by their kind, and then by the user's number for their element. */
static inline int64_t complaint_order(int kind, int64_t element)
{
    return (int64_t)kind << 48 | element;
}

/* Collective. `status` is YOKE_OK if this rank has none, and otherwise it has left the message. */
yoke_status verdict_reach(struct ranks *ranks, yoke_status status, int64_t order);

#endif
