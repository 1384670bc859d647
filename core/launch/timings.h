/* Takes a device's times to the costs and the trace. */
#ifndef CORE_LAUNCH_TIMINGS_H
#define CORE_LAUNCH_TIMINGS_H

#include "core/launch/launch.h"

void timings_listen(yoke_engine *engine, struct device *device);

/* After a launch on a device that tells no timings. `start` is the trace's clock, and `reported`
 * the work's seconds, from before it. */
void timings_infer(struct launch *launch, double start, double reported);

/* For a launch that ran in tiles, with its part of their time. */
void timings_add(struct launch *launch, double seconds);

#endif
