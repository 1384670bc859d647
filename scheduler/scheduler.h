/* Decides which device runs each loop, by the policy in the settings. It never launches or copies.
 */
#ifndef SCHEDULER_SCHEDULER_H
#define SCHEDULER_SCHEDULER_H

#include "core/devices/machine.h"

struct scheduler {
    const struct policy *policy;
    const yoke_setting *settings; /* the group `schedule`, or NULL */
    const struct machine *machine;
    uint64_t state; /* the policy's own */
};

/* Checks the settings as far as that needs no device. */
yoke_status scheduler_read(struct scheduler *scheduler, const yoke_setting *schedule,
                           yoke_error *error);

yoke_status scheduler_start(struct scheduler *scheduler, const struct machine *machine);

/* Which of the devices that can hold a loop it may run on. Each gets a kernel for it. */
device_set scheduler_allow(const struct scheduler *scheduler, const char *loop, device_set fitting);

/* The number of the device for one launch. */
int scheduler_pick(struct scheduler *scheduler, device_set allowed);

/* Warns of each rule that matches none of these loops. */
void scheduler_check_names(const struct scheduler *scheduler, const struct registry *loops);

#endif
