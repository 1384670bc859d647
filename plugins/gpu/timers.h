/* Times a sample of launches and transfers, since timing all would cost more than issuing them, and
 * tells the observer. Only for one that wants all is everything timed, and anything waited for. */
#ifndef PLUGINS_GPU_TIMERS_H
#define PLUGINS_GPU_TIMERS_H

#include "plugins/gpu/gpu.h"

enum {
    FIRST_SAMPLES = 4,
    SAMPLE_GAP = 37 /* a prime, so as not to keep time with a program's repeats */
};

/* Beside work of this many seconds, two events cost little, and so does launching it. */
#define LONG_WORK 200e-6

/* By the memory's bandwidth alone, where that is known. */
static inline bool takes_long(const yoke_device *device, double bytes)
{
    return device->info.bandwidth > 0 && bytes > LONG_WORK * device->info.bandwidth;
}

static inline bool timers_want_all(const yoke_device *device)
{
    return device->observer && device->observer->wants_all;
}

void timers_destroy(yoke_device *device);

/* If the work is to be timed, each starts a timer. Then timer_stop must be the next call here. */
yoke_status timer_start_launch(yoke_device *device, const yoke_work *work, yoke_plan *plan,
                               bool *has_started, yoke_error *error);
yoke_status timer_start_copy(yoke_device *device, int64_t bytes, bool *has_started,
                             yoke_error *error);
yoke_status timer_start_transfer(yoke_device *device, enum lane lane, int64_t bytes,
                                 bool *has_started, yoke_error *error);
yoke_status timer_stop(yoke_device *device, yoke_error *error);

/* Read the timers that have ended, and wait for none. */
yoke_status timers_poll(yoke_device *device, yoke_error *error);
yoke_status timers_poll_now_and_then(yoke_device *device, yoke_error *error);

/* Reads all, and brings each plan's seconds up to date. The device must be idle. */
yoke_status timers_report(yoke_device *device, yoke_error *error);

/* Drops the plan's samples that are still running. */
void timers_forget(yoke_device *device, const yoke_plan *plan);

#endif
