/* A policy that obeys a table, so that one engine can try every placement. Loops are named l0, l1,
 * and so on. */
#include "yoke_policy.h"

YOKE_API int device_table[10];

static yoke_status place(void *state, const yoke_loop *loop, yoke_placement *placement,
                         yoke_error *error)
{
    (void)state;
    (void)error;
    const int device = device_table[loop->name[1] - '0'];
    /* The first device holds anything, and that placement is among those tried. */
    *placement = (yoke_placement){.device = loop->fitting >> device & 1 ? device : 0};
    return YOKE_OK;
}

const yoke_policy *yoke_policy_entry(void)
{
    static const yoke_policy table = {sizeof table, YOKE_POLICY_ABI, "by_table", .place = place};
    return &table;
}
