/* Divides a loop's elements among devices. The owner computes: an element that reduces into another
 * device's target runs on that device too, so nothing is merged afterwards. */
#ifndef CORE_LOOPS_PORTIONS_H
#define CORE_LOOPS_PORTIONS_H

#include "core/loops/cuts.h"
#include "core/loops/loop.h"

enum role {
    ROLE_INNER,    /* it reads nothing that other devices change, so it hides the seam's transfer */
    ROLE_SEAM,     /* the device's other elements */
    ROLE_BORROWED, /* others' elements, which count only for the targets that this device owns */
    ROLES
};

struct portion {
    struct boxes boxes[ROLES];
};

/* `all` are the loop's elements on this rank. There is a zeroed portion for each device of the
 * cuts, and the caller frees their items, whatever happens. */
yoke_status portions_find(const struct loop *loop, const struct boxes *all, const struct cuts *cuts,
                          struct portion *portions, yoke_error *error);

#endif
