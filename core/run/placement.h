/* Puts loops on devices: asks the scheduler, and gets each device ready for those it may run. */
#ifndef CORE_RUN_PLACEMENT_H
#define CORE_RUN_PLACEMENT_H

#include "core/run/dispatcher.h"

/* The devices that could hold all of these at once. */
device_set placement_fitting(const yoke_engine *engine, const struct need *needs, int count);

/* Says why even the largest of these devices can't. */
yoke_status placement_refuse(yoke_engine *engine, device_set devices, const struct need *needs,
                             int count);

/* Settles where the loop may run, if that is still open. */
yoke_status placement_allow(struct dispatcher *dispatcher);

/* Gives each loop a kernel and a plan on each device where it may run. */
yoke_status placement_provide(yoke_engine *engine, struct dispatcher *const *loops, int64_t count);

/* Picks the device for one launch, and makes room on it. */
yoke_status placement_pick(struct dispatcher *dispatcher, struct device **device);

#endif
