/* Each launch goes to the next device in turn. */
#include "scheduler/policies.h"

static yoke_status open_turns(const yoke_machine *machine, void **state, yoke_error *error)
{
    (void)machine;
    int *next;
    YOKE_TRY(POLICY_ALLOCATE(next, 1, error));
    *state = next;
    return YOKE_OK;
}

static yoke_status place(void *state, const yoke_loop *loop, yoke_placement *placement,
                         yoke_error *error)
{
    (void)error;
    int *next = state;
    const uint64_t later = loop->fitting & UINT64_MAX << *next;
    *placement = (yoke_placement){.device = __builtin_ctzll(later ? later : loop->fitting),
                                  .reason = "its turn"};
    *next = (placement->device + 1) % YOKE_DEVICE_LIMIT;
    return YOKE_OK;
}

const yoke_policy round_robin_policy = {POLICY("round_robin"), .open = open_turns, .close = free,
                                        .place = place};
