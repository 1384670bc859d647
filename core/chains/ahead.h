/* Fused kernels that are compiled before their loops run. */
#ifndef CORE_CHAINS_AHEAD_H
#define CORE_CHAINS_AHEAD_H

#include "core/launch/dispatcher.h"

/* For the groups in a step whose loops are placed and planned. */
yoke_status ahead_provide(yoke_step *step);

/* Appends orders for the groups that a run of the step on this device would fuse. They are in the
 * arena, and the caller frees `*orders`, whatever happens. */
yoke_status ahead_order(yoke_step *step, const struct device *device, const yoke_code *code,
                        struct arena *arena, struct kernel_order **orders, int64_t *count);

#endif
