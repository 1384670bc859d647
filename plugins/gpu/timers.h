/* Times a sample of launches and transfers, since timing all would cost more than issuing them, and
 * tells the observer. Only for one that wants all is everything timed, and anything waited for. */
#ifndef PLUGINS_GPU_TIMERS_H
#define PLUGINS_GPU_TIMERS_H

#include "plugins/gpu/gpu.h"

void timers_destroy(yoke_device *device);

/* If the work is to be timed, each starts a timer. Then timer_stop must be the next call here. */
yoke_status timer_start_launch(yoke_device *device, const yoke_launch *launch, bool *has_started,
                               yoke_error *error);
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
