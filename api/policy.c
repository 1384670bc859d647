/* What a policy may ask of the engine. A device that does not exist takes for ever. */
#include "core/plan/forecast.h"

const char *yoke_policy_name(int64_t number)
{
    const yoke_policy *policy = scheduler_built_in(number);
    return policy ? policy->name : NULL;
}

static const struct posting *posting_of(const yoke_loop *loop, int device)
{
    const struct dispatcher *dispatcher = dispatcher_of_view(loop);
    const bool exists = device >= 0 && device < dispatcher->step.engine->machine.devices.count;
    return exists ? &dispatcher->postings[device] : NULL;
}

double yoke_launch_seconds(const yoke_loop *loop, int device, double share)
{
    const struct posting *posting = posting_of(loop, device);
    return posting ? cost_seconds(&posting->cost, fmin(fmax(share, 0), 1) * loop->bytes) : INFINITY;
}

bool yoke_is_measured(const yoke_loop *loop, int device)
{
    const struct posting *posting = posting_of(loop, device);
    return posting && posting->cost.is_measured;
}

double yoke_fetch_seconds(const yoke_loop *loop, int device)
{
    return posting_of(loop, device) ? forecast_fetch(dispatcher_of_view(loop), device) : INFINITY;
}

double yoke_forecast(const yoke_sequence *sequence, const yoke_placement *placements,
                     yoke_supposition supposition)
{
    return forecast_placements(outlook_of(sequence), placements, supposition);
}

bool yoke_may_search(const yoke_sequence *sequence)
{
    return outlook_of(sequence)->steps_left > 0;
}
