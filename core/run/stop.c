#include "core/run/stop.h"

#include "core/base/clock.h"

#define PACE_SECONDS 0.5

enum {
    FIRST_STRIDE = 256,
    MOST_GROWTH = 8
};

/* Good to a few milliseconds, and cheap enough to be read before each step. */
static double coarse_seconds(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC_COARSE, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

yoke_status stop_set_time_limit(yoke_engine *engine, double seconds)
{
    if (!(seconds >= 0))
        return YOKE_FAIL(&engine->error, YOKE_INVALID, "a time limit is at least 0 seconds, not %g",
                         seconds);
    engine->course.deadline = isinf(seconds) ? 0 : coarse_seconds() + seconds;
    return YOKE_OK;
}

static bool is_requested(const struct course *course)
{
    return atomic_load_explicit(&course->is_stop_requested, memory_order_relaxed);
}

static bool is_late(const struct course *course)
{
    return course->deadline > 0 && coarse_seconds() >= course->deadline;
}

/* A time limit lets the first step run, so that a series of short jobs comes to an end. */
yoke_status stop_or_pass(yoke_engine *engine)
{
    struct halt *halt = &engine->ranks.halt;
    if (!halt->is_agreed &&
        (is_requested(&engine->course) || (is_late(&engine->course) && halt->passed > 0)))
        YOKE_TRY(ranks_call_halt(&engine->ranks));
    if (halt->is_agreed && halt->passed >= halt->at)
        return YOKE_STOPPED;
    halt->passed++;
    return YOKE_OK;
}

/* Launches that chains hold stay held. A simulated device's work is done at once. */
static yoke_status wait_for_real_devices(yoke_engine *engine)
{
    for (int number = 0; number < engine->machine.devices.count; number++) {
        const struct device *device = machine_device(&engine->machine, number);
        if (!device->table->wait || device->info->is_simulated)
            continue;
        YOKE_TRY(machine_turn_to(&engine->machine, device));
        YOKE_TRY(device_wait(device, &engine->error));
    }
    return YOKE_OK;
}

yoke_status stop_keep_pace(yoke_engine *engine)
{
    struct pace *pace = &engine->course.pace;
    const int64_t passed = engine->ranks.halt.passed;
    if (pace->stride == 0)
        *pace = (struct pace){passed, FIRST_STRIDE, clock_seconds()};
    const int64_t since = passed - pace->waited_at;
    if (since < pace->stride)
        return YOKE_OK;
    YOKE_TRY(wait_for_real_devices(engine));
    const double now = clock_seconds();
    const double growth = fmin(PACE_SECONDS / (now - pace->waited), MOST_GROWTH);
    *pace = (struct pace){passed, (int64_t)ceil((double)since * growth), now};
    return YOKE_OK;
}

yoke_status stop_is_due(yoke_engine *engine, bool *is_due)
{
    /* Or the host would be far ahead of the work, and hear of a stop late. */
    YOKE_TRY(queue_flush(&engine->queue));
    int64_t any = is_requested(&engine->course) || is_late(&engine->course);
    YOKE_TRY(ranks_max(&engine->ranks, &any));
    *is_due = any;
    return YOKE_OK;
}

yoke_status stop_end(yoke_engine *engine, bool *was_requested)
{
    int64_t any = atomic_exchange(&engine->course.is_stop_requested, false);
    YOKE_TRY(ranks_max(&engine->ranks, &any));
    engine->ranks.halt.is_agreed = false;
    if (!any)
        engine->course.deadline = 0;
    *was_requested = any;
    return YOKE_OK;
}
