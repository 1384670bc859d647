/* Each device's memory bandwidth, for its report: measured by copying, and remembered on disk. */
#ifndef CORE_RUN_BANDWIDTH_H
#define CORE_RUN_BANDWIDTH_H

#include "core/engine/engine.h"

/* The modelled or the remembered figure, or 0. */
double bandwidth_recall(const yoke_engine *engine, const struct device *device);

/* Collective, on idle devices. It fails only if the ranks can't meet. */
yoke_status bandwidth_measure(yoke_engine *engine);

#endif
