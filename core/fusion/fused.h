/* A group as one loop. Its kernel is C that calls the members' in turn, in a source after the
 * user's. So every plugin can compile it, and none need know of fusion. */
#ifndef CORE_FUSION_FUSED_H
#define CORE_FUSION_FUSED_H

#include "core/fusion/group.h"

/* It holds for one layout, and must not move. */
struct fused_loop {
    struct loop loop; /* named as in "advance+keep" */
    struct origin {
        int member, arg;
    } * origins; /* the first use of each argument */
    yoke_code code;
};

/* `code` is the user's. All that it makes is in the arena. */
yoke_status fused_make(const struct group *group, const yoke_code *code, struct arena *arena,
                       struct fused_loop *fused, yoke_error *error);

#endif
