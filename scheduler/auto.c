/* The first accelerator that can hold the loop, or else the first device that can. */
#include "scheduler/policy.h"

static device_set allow(const struct scheduler *scheduler, const char *loop, device_set fitting)
{
    (void)loop;
    for (device_set left = fitting; left; left &= left - 1)
        if (!machine_device(scheduler->machine, first_device(left))->info->has_host_memory)
            return device_bit(first_device(left));
    return fitting ? device_bit(first_device(fitting)) : 0;
}

const struct policy auto_policy = {.name = "auto", .allow = allow};
