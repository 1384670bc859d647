#include "core/launch/timings.h"

#include <stddef.h>

/* Learning from every launch shorter than this would slow them. */
#define BRIEF_SECONDS 20e-6

enum {
    BRIEF_GAP = 13
};

/* A first launch pays for page faults, cold caches and loading its code. */
static void learn_launch(struct launch *launch, double bytes, double seconds)
{
    if (launch->members) {
        for (int i = 0; i < launch->member_count && launch->timings > 0; i++)
            learn_launch(launch->members[i], launch->members[i]->work.bytes,
                         seconds * launch_member_share(launch, i));
        launch->timings++;
        return;
    }
    struct posting *posting = launch->posting;
    yoke_engine *engine = posting->engine;
    const int64_t earlier = launch->timings++;
    const bool is_sampled =
        seconds > BRIEF_SECONDS || earlier < BRIEF_GAP || earlier % BRIEF_GAP == 0;
    if (!posting->cost.is_modelled && (earlier == 0 || !is_sampled))
        return;
    const enum news news = cost_learn(&posting->cost, bytes, seconds);
    scheduler_tell(&engine->scheduler, news == CONFIRMED && posting->is_awaited ? CHANGED : news);
}

static const struct device *device_of(const yoke_observer *observer)
{
    return (const struct device *)((const char *)observer - offsetof(struct device, observer));
}

static void pass_warning_on(const yoke_observer *observer, const char *message)
{
    const struct device *device = device_of(observer);
    const yoke_engine *engine = device->listener;
    warn_user(&engine->warnings, "device '%s': %s", device->name, message);
}

static void hear(const yoke_observer *observer, const yoke_timing *timing)
{
    const struct device *device = device_of(observer);
    yoke_engine *engine = device->listener;
    struct ledger *ledger = &engine->scheduler.ledgers[device->number];
    struct cost *link = timing->activity == YOKE_UPLOAD ? &ledger->upload : &ledger->download;
    trace_timing(&engine->trace, device, timing);
    if (timing->activity == YOKE_LAUNCH)
        learn_launch((struct launch *)timing->work, timing->bytes, timing->seconds);
    else if (timing->activity != YOKE_COPY &&
             cost_learn(link, timing->bytes, timing->seconds) == CHANGED)
        scheduler_tell(&engine->scheduler, CHANGED);
}

void timings_listen(yoke_engine *engine, struct device *device)
{
    device->listener = engine;
    device->observer = (yoke_observer){hear, engine->trace.is_on, pass_warning_on};
}

void timings_add(struct launch *launch, double seconds)
{
    *launch->work.seconds += seconds;
    learn_launch(launch, launch->work.bytes, seconds);
}

/* The work's seconds grow in the launch itself or, on a device with a queue, in some later wait. */
void timings_infer(struct launch *launch, double start, double reported)
{
    const struct device *device = launch->posting->device;
    yoke_engine *engine = launch->posting->engine;
    struct backlog *backlog = &launch->posting->backlog;
    const double seconds = *launch->work.seconds - reported, bytes = launch->work.bytes;
    if (engine->trace.is_on)
        trace_timing(
            &engine->trace, device,
            &(yoke_timing){YOKE_LAUNCH, &launch->work, bytes, start, clock_seconds() - start});
    if (!launch->members && backlog->launches > 0 && reported > backlog->reported) {
        learn_launch(launch, backlog->bytes / backlog->launches,
                     (reported - backlog->reported) / backlog->launches);
        *backlog = (struct backlog){0};
    }
    if (seconds > 0)
        learn_launch(launch, bytes, seconds);
    else if (!launch->members)
        *backlog = (struct backlog){backlog->launches + 1, backlog->bytes + bytes, reported};
}
