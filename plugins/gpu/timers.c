#include "plugins/gpu/timers.h"

enum {
    FIRST_SAMPLES = 4,
    SAMPLE_GAP = 37 /* a prime, so as not to keep time with a program's repeats */
};

yoke_status timers_create(yoke_device *device, yoke_error *error)
{
    for (struct timer *timer = device->timers.all; timer < device->timers.all + TIMERS; timer++) {
        GPU_TRY(&device->driver, event_create, &timer->start, 0);
        GPU_TRY(&device->driver, event_create, &timer->stop, 0);
    }
    return YOKE_OK;
}

void timers_destroy(yoke_device *device)
{
    for (struct timer *timer = device->timers.all; timer < device->timers.all + TIMERS; timer++) {
        if (timer->start)
            (void)device->driver.event_destroy.call(timer->start);
        if (timer->stop)
            (void)device->driver.event_destroy.call(timer->stop);
    }
}

static yoke_status read_oldest(yoke_device *device, yoke_error *error)
{
    struct timers *timers = &device->timers;
    const struct timer *timer = &timers->all[timers->oldest];
    float milliseconds;
    GPU_TRY(&device->driver, event_synchronize, timer->stop);
    GPU_TRY(&device->driver, event_elapsed, &milliseconds, timer->start, timer->stop);
    timers->oldest = (timers->oldest + 1) % TIMERS;
    timers->running--;
    if (timer->plan) {
        timer->plan->sampled += 1e-3 * milliseconds;
        if (timer->plan->samples++ == 0)
            timer->plan->first_sample = timer->plan->sampled;
    }
    return YOKE_OK;
}

static struct timer *next_timer(struct timers *timers)
{
    return &timers->all[(timers->oldest + timers->running) % TIMERS];
}

yoke_status timer_start(yoke_device *device, yoke_plan *plan, bool *has_started, yoke_error *error)
{
    struct timers *timers = &device->timers;
    const int64_t launch = plan->launches;
    *has_started = false;
    if (launch >= FIRST_SAMPLES && launch % SAMPLE_GAP != 0)
        return YOKE_OK;
    if (timers->running == TIMERS) {
        /* Only a plan's first sample is worth a wait. Any other failure shows in reading. */
        if (launch > 0 &&
            device->driver.event_query.call(timers->all[timers->oldest].stop) == GPU_NOT_READY)
            return YOKE_OK;
        YOKE_TRY(read_oldest(device, error));
    }
    GPU_TRY(&device->driver, event_record, next_timer(timers)->start, device->streams[WORK].handle);
    *has_started = true;
    return YOKE_OK;
}

yoke_status timer_stop(yoke_device *device, yoke_plan *plan, yoke_error *error)
{
    struct timer *timer = next_timer(&device->timers);
    GPU_TRY(&device->driver, event_record, timer->stop, device->streams[WORK].handle);
    timer->plan = plan;
    device->timers.running++;
    return YOKE_OK;
}

/* The first launch finds the caches cold, so it stands for others only if it is alone. */
static double estimate(const yoke_plan *plan)
{
    const double usual = plan->samples > 1
                             ? (plan->sampled - plan->first_sample) / (double)(plan->samples - 1)
                             : plan->sampled;
    return plan->sampled + usual * (double)(plan->launches - plan->samples);
}

yoke_status timers_report(yoke_device *device, yoke_error *error)
{
    while (device->timers.running > 0)
        YOKE_TRY(read_oldest(device, error));
    for (yoke_plan *plan = device->plans; plan; plan = plan->next) {
        *plan->seconds += estimate(plan) - plan->reported;
        plan->reported = estimate(plan);
    }
    return YOKE_OK;
}

void timers_forget(yoke_device *device, const yoke_plan *plan)
{
    for (struct timer *timer = device->timers.all; timer < device->timers.all + TIMERS; timer++)
        timer->plan = timer->plan == plan ? NULL : timer->plan;
}
