#include "plugins/gpu/timers.h"

#include <stdlib.h>

#include "plugins/gpu/epochs.h"

enum {
    POLL_GAP = 8,
    MOST_RUNNING = 256 /* on a stream, besides first samples */
};

struct timer {
    gpu_event start, stop;
    enum lane lane;
    yoke_timing timing;
    yoke_plan *plan;     /* of a launch, until it is forgotten */
    struct epoch *epoch; /* NULL unless the start matters */
    struct timer *next;
};

static void destroy_all(yoke_device *device, struct timer *timer)
{
    for (struct timer *next; timer; timer = next) {
        next = timer->next;
        if (timer->start)
            (void)device->driver.event_destroy.call(timer->start);
        if (timer->stop)
            (void)device->driver.event_destroy.call(timer->stop);
        free(timer);
    }
}

void timers_destroy(yoke_device *device)
{
    for (enum lane lane = WORK; lane < LANES; lane++)
        destroy_all(device, device->timers.running[lane].oldest);
    destroy_all(device, device->timers.spare);
    epochs_destroy(device);
}

static void announce(const yoke_device *device, const struct timer *timer)
{
    yoke_plan *plan = timer->plan;
    if (plan) {
        plan->last_sample = timer->timing.seconds;
        plan->sampled += plan->last_sample;
        if (plan->samples++ == 0)
            plan->first_sample = plan->last_sample;
    }
    if (device->observer && (plan || timer->timing.activity != YOKE_LAUNCH))
        device->observer->tell(device->observer, &timer->timing);
}

/* It must have ended. */
static yoke_status read_oldest(yoke_device *device, struct running *running, yoke_error *error)
{
    struct timer *timer = running->oldest;
    float milliseconds;
    GPU_TRY(&device->driver, event_elapsed, &milliseconds, timer->start, timer->stop);
    timer->timing.seconds = 1e-3 * milliseconds;
    if (timer->epoch) {
        YOKE_TRY(epoch_place(device, timer->epoch, timer->start, &timer->timing.start, error));
        timer->epoch->users--;
    }
    running->oldest = timer->next;
    running->count--;
    timer->next = device->timers.spare;
    device->timers.spare = timer;
    announce(device, timer);
    return YOKE_OK;
}

static yoke_status await_oldest(yoke_device *device, struct running *running, yoke_error *error)
{
    GPU_TRY(&device->driver, event_synchronize, running->oldest->stop);
    return read_oldest(device, running, error);
}

yoke_status timers_poll(yoke_device *device, yoke_error *error)
{
    const struct driver *driver = &device->driver;
    for (enum lane lane = WORK; lane < LANES; lane++) {
        struct running *running = &device->timers.running[lane];
        while (running->oldest) {
            const gpu_result result = driver->event_query.call(running->oldest->stop);
            if (result == GPU_NOT_READY)
                break;
            YOKE_TRY(driver_check(driver, result, driver->event_query.name, error));
            YOKE_TRY(read_oldest(device, running, error));
        }
    }
    return YOKE_OK;
}

yoke_status timers_poll_now_and_then(yoke_device *device, yoke_error *error)
{
    if (--device->timers.until_poll > 0)
        return YOKE_OK;
    device->timers.until_poll = POLL_GAP;
    return timers_poll(device, error);
}

static yoke_status provide_spare(yoke_device *device, yoke_error *error)
{
    struct timers *timers = &device->timers;
    if (!timers->spare && !(timers->spare = calloc(1, sizeof *timers->spare)))
        return YOKE_OUT_OF_MEMORY(error);
    if (!timers->spare->start)
        GPU_TRY(&device->driver, event_create, &timers->spare->start, 0);
    if (!timers->spare->stop)
        GPU_TRY(&device->driver, event_create, &timers->spare->stop, 0);
    return YOKE_OK;
}

static yoke_status prepare_to_place(yoke_device *device, enum lane lane, struct epoch **epoch,
                                    yoke_error *error)
{
    if (device->timers.running[lane].count >= MOST_RUNNING)
        YOKE_TRY(await_oldest(device, &device->timers.running[lane], error));
    if (epoch_is_due(device))
        YOKE_TRY(timers_poll(device, error));
    return epoch_latest(device, epoch, error);
}

/* The timer stays the first spare one until it is stopped, so a failure between loses nothing. */
static yoke_status start(yoke_device *device, enum lane lane, yoke_timing timing, yoke_plan *plan,
                         yoke_error *error)
{
    struct epoch *epoch = NULL;
    if (timers_want_all(device))
        YOKE_TRY(prepare_to_place(device, lane, &epoch, error));
    YOKE_TRY(provide_spare(device, error));
    struct timer *timer = device->timers.spare;
    *timer = (struct timer){timer->start, timer->stop, lane, timing, plan, epoch, timer->next};
    return GPU_CALL(&device->driver, event_record, timer->start, device->streams[lane].handle);
}

/* `turn` counts from 0. A plan's seconds need its first sample, however many timers are running. */
static bool is_sampled(const yoke_device *device, enum lane lane, int64_t turn, double seconds)
{
    if (turn == 0 || timers_want_all(device))
        return true;
    return (turn < FIRST_SAMPLES || turn % SAMPLE_GAP == 0 || seconds > LONG_WORK) &&
           device->timers.running[lane].count < MOST_RUNNING;
}

/* A turn to be timed that fell in a graph goes to the next launch outside one. */
yoke_status timer_start_launch(yoke_device *device, const yoke_work *work, yoke_plan *plan,
                               bool *has_started, yoke_error *error)
{
    const int64_t turn = plan->launches < plan->next_sample ? plan->launches : plan->next_sample;
    plan->next_sample = (plan->launches / SAMPLE_GAP + 1) * SAMPLE_GAP;
    *has_started = is_sampled(device, WORK, turn, plan->last_sample);
    if (!*has_started)
        return YOKE_OK;
    return start(device, WORK, (yoke_timing){YOKE_LAUNCH, work, .bytes = work->bytes}, plan, error);
}

yoke_status timer_start_copy(yoke_device *device, int64_t bytes, bool *has_started,
                             yoke_error *error)
{
    *has_started = timers_want_all(device);
    if (!*has_started)
        return YOKE_OK;
    return start(device, WORK, (yoke_timing){YOKE_COPY, .bytes = (double)bytes}, NULL, error);
}

yoke_status timer_start_transfer(yoke_device *device, enum lane lane, int64_t bytes,
                                 bool *has_started, yoke_error *error)
{
    const yoke_timing timing = {lane == UP ? YOKE_UPLOAD : YOKE_DOWNLOAD, .bytes = (double)bytes};
    *has_started = device->observer && is_sampled(device, lane, device->timers.transfers[lane]++,
                                                  timing.bytes / device->info.link_bandwidth);
    return *has_started ? start(device, lane, timing, NULL, error) : YOKE_OK;
}

yoke_status timer_stop(yoke_device *device, yoke_error *error)
{
    struct timer *timer = device->timers.spare;
    struct running *running = &device->timers.running[timer->lane];
    GPU_TRY(&device->driver, event_record, timer->stop, device->streams[timer->lane].handle);
    device->timers.spare = timer->next;
    timer->next = NULL;
    *(running->oldest ? &running->newest->next : &running->oldest) = timer;
    running->newest = timer;
    running->count++;
    if (timer->epoch)
        timer->epoch->users++;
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
    for (enum lane lane = WORK; lane < LANES; lane++)
        while (device->timers.running[lane].oldest)
            YOKE_TRY(await_oldest(device, &device->timers.running[lane], error));
    for (yoke_plan *plan = device->plans; plan; plan = plan->next) {
        *plan->seconds += estimate(plan) - plan->reported;
        plan->reported = estimate(plan);
    }
    return YOKE_OK;
}

void timers_forget(yoke_device *device, const yoke_plan *plan)
{
    for (struct timer *timer = device->timers.running[WORK].oldest; timer; timer = timer->next)
        timer->plan = timer->plan == plan ? NULL : timer->plan;
}
