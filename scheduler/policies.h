/* The built-in policies. They ask the engine nothing that a user's policy could not. */
#ifndef SCHEDULER_POLICIES_H
#define SCHEDULER_POLICIES_H

#include <stdlib.h>

#include "yoke_policy.h"

extern const yoke_policy auto_policy, greedy_policy, rules_policy, round_robin_policy,
    random_policy;

#define POLICY(policy_name) \
    .size = sizeof(yoke_policy), .abi = YOKE_POLICY_ABI, .name = (policy_name)

/* Points `pointer` at `count` zeroed items, and yields a status. */
#define POLICY_ALLOCATE(pointer, count, error)                    \
    (((pointer) = calloc((size_t)(count) + 1, sizeof *(pointer))) \
         ? YOKE_OK                                                \
         : YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory"))

static inline bool fits(const yoke_loop *loop, int device)
{
    return loop->fitting >> device & 1;
}

/* The bit of the one with the most bandwidth. One that does not say counts as faster than a CPU. */
static inline uint64_t fastest_device(const yoke_machine *machine)
{
    int fastest = 0;
    for (int device = 1; device < machine->device_count; device++) {
        const yoke_device_info *one = machine->devices[device], *best = machine->devices[fastest];
        if (one->bandwidth > 0 && best->bandwidth > 0
                ? one->bandwidth > best->bandwidth
                : best->has_host_memory && !one->has_host_memory)
            fastest = device;
    }
    return 1ULL << fastest;
}

#endif
