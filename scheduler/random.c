/* Each launch goes to any device, and the same seed gives the same choices. */
#include <xxhash.h>

#include "core/config/settings.h"
#include "scheduler/policy.h"

static yoke_status start(struct scheduler *scheduler, yoke_error *error)
{
    const yoke_setting *given = yoke_setting_member(scheduler->settings, "seed");
    int64_t seed = 0;
    if (given)
        YOKE_TRY(setting_integer(given, &seed, error));
    scheduler->state = (uint64_t)seed;
    return YOKE_OK;
}

static int pick(struct scheduler *scheduler, device_set allowed)
{
    scheduler->state = XXH3_64bits(&scheduler->state, sizeof scheduler->state);
    for (uint64_t skipped = scheduler->state % __builtin_popcountll(allowed); skipped > 0;
         skipped--)
        allowed &= allowed - 1;
    return first_device(allowed);
}

const struct policy random_policy = {.name = "random", .start = start, .pick = pick};
