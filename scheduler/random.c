/* Each launch goes to any device, and the same seed gives the same choices. */
#include <xxhash.h>

#include "core/config/settings.h"
#include "scheduler/policies.h"

static yoke_status open_random(const yoke_machine *machine, void **state, yoke_error *error)
{
    const yoke_setting *given = yoke_setting_member(machine->schedule, "seed");
    int64_t seed = 0;
    uint64_t *number;
    if (given)
        YOKE_TRY(setting_integer(given, &seed, error));
    YOKE_TRY(POLICY_ALLOCATE(number, 1, error));
    *number = (uint64_t)seed;
    *state = number;
    return YOKE_OK;
}

static yoke_status place(void *state, const yoke_loop *loop, yoke_placement *placement,
                         yoke_error *error)
{
    (void)error;
    uint64_t *number = state, left = loop->fitting;
    *number = XXH3_64bits(number, sizeof *number);
    for (uint64_t skipped = *number % __builtin_popcountll(left); skipped > 0; skipped--)
        left &= left - 1;
    *placement = (yoke_placement){.device = __builtin_ctzll(left), .reason = "drawn by lot"};
    return YOKE_OK;
}

const yoke_policy random_policy = {POLICY("random"), .open = open_random, .close = free,
                                   .place = place};
