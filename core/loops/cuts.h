/* Which device owns an element when loops are split. The answer depends on the shares and the set,
 * and not on the loop, so loops with equal shares find their data where the last one left it. */
#ifndef CORE_LOOPS_CUTS_H
#define CORE_LOOPS_CUTS_H

#include "core/data/model.h"
#include "yoke_policy.h"

struct cuts {
    int count; /* of devices with a share */
    int devices[YOKE_DEVICE_LIMIT];
    double ends[YOKE_DEVICE_LIMIT]; /* of their shares; the last is 1 */
};

/* Some share must be above zero, and none below. */
struct cuts cuts_make(const double *shares, int device_count);
bool cuts_are_equal(const struct cuts *a, const struct cuts *b);

/* A grid is cut into slabs across this axis. */
int cuts_axis(const struct cuts *cuts, const struct set *set);

/* These give a place in `devices`. An element is not renumbered. */
int cuts_owner_of_layer(const struct cuts *cuts, int64_t layer, int64_t layers);
int cuts_owner(const struct cuts *cuts, const struct set *set, int64_t element);

#endif
