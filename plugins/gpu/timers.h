/* Times a sample of each plan's launches, since timing all would cost more than launching them. */
#ifndef PLUGINS_GPU_TIMERS_H
#define PLUGINS_GPU_TIMERS_H

#include "plugins/gpu/gpu.h"

yoke_status timers_create(yoke_device *device, yoke_error *error);
void timers_destroy(yoke_device *device);

/* If the plan's next launch is to be timed, starts a timer that timer_stop must stop. */
yoke_status timer_start(yoke_device *device, yoke_plan *plan, bool *has_started, yoke_error *error);
yoke_status timer_stop(yoke_device *device, yoke_plan *plan, yoke_error *error);

/* Brings each plan's seconds up to date. The device must be idle. */
yoke_status timers_report(yoke_device *device, yoke_error *error);

/* Drops the plan's samples that are still running. */
void timers_forget(yoke_device *device, const yoke_plan *plan);

#endif
