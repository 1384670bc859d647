/* What a policy provides. Any function may be NULL. */
#ifndef SCHEDULER_POLICY_H
#define SCHEDULER_POLICY_H

#include "scheduler/scheduler.h"

struct policy {
    const char *name;
    yoke_status (*start)(struct scheduler *scheduler, yoke_error *error);
    /* Default: all that fit. */
    device_set (*allow)(const struct scheduler *scheduler, const char *loop, device_set fitting);
    /* Default: the first allowed. */
    int (*pick)(struct scheduler *scheduler, device_set allowed);
    void (*check_names)(const struct scheduler *scheduler, const struct registry *loops);
};

extern const struct policy auto_policy, rules_policy, round_robin_policy, random_policy;

#endif
