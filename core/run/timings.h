/* Takes what a device tells of its times to those who want it. */
#ifndef CORE_RUN_TIMINGS_H
#define CORE_RUN_TIMINGS_H

#include "core/run/engine.h"

void timings_listen(yoke_engine *engine, struct device *device);

#endif
