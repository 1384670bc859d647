/* Each launch goes to the next device in turn. */
#include "scheduler/policy.h"

static int pick(struct scheduler *scheduler, device_set allowed)
{
    const device_set later = allowed & UINT64_MAX << scheduler->state;
    const int number = first_device(later ? later : allowed);
    scheduler->state = (number + 1) % DEVICE_LIMIT;
    return number;
}

const struct policy round_robin_policy = {.name = "round_robin", .pick = pick};
