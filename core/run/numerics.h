/* The settings that say how kernels round: `denormals`, `reassociate` and `reproducible`. */
#ifndef CORE_RUN_NUMERICS_H
#define CORE_RUN_NUMERICS_H

#include "core/engine/engine.h"

/* Sets all of the engine's `numerics`. */
yoke_status numerics_read(yoke_engine *engine);

/* Refuses a device whose plugin can't compute so. */
yoke_status numerics_admit(yoke_engine *engine, const struct device *device);

#endif
