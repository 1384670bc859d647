/* Neighbouring loops that can run as one kernel, element by element. */
#ifndef CORE_FUSION_GROUP_H
#define CORE_FUSION_GROUP_H

#include "core/loops/loop.h"

enum {
    GROUP_LIMIT = 6
};

struct group {
    const struct loop *loops[GROUP_LIMIT];
    int count;
};

struct obstacle {
    enum {
        NO_OBSTACLE,
        OTHER_ELEMENTS,
        SAME_LOOP,
        REACHES_CHANGED, /* through a map or a stencil, a field that the other changes */
        SHARES_GLOBAL,   /* that either changes */
        TOO_LARGE,
        /* The loops alone don't tell these. */
        WRAP_BETWEEN,
        ONE_VECTORISES
    } kind;
    const struct store *store; /* that it concerns, or NULL */
};

/* Whether it can be in a group at all. On several ranks, one that reaches out runs in parts. A
 * fused kernel sees only the user's code. */
bool group_admits(const struct loop *loop);

/* What keeps a loop from joining the end of the group. */
struct obstacle group_obstacle(const struct group *group, const struct loop *next);

/* Whether this many calls take long enough to repay compiling. It rests on no measured time, so
 * that a case is fused alike in every run. */
bool group_repays(const struct group *group, double calls, const yoke_device_info *device);

#endif
