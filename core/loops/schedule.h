/* Shares a loop out among a device's workers. Each owns a compact part. Where two parts would
 * change the same value, the blocks on the cut wait for a later phase, so nobody needs atomics. */
#ifndef CORE_LOOPS_SCHEDULE_H
#define CORE_LOOPS_SCHEDULE_H

#include "core/loops/loop.h"

yoke_status schedule_build(const struct loop *loop, const struct boxes *boxes,
                           const yoke_device_info *device, yoke_schedule *schedule,
                           yoke_error *error);
void schedule_free(yoke_schedule *schedule);

#endif
