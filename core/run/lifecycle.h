/* Opening an engine, starting its devices, waiting for them, and closing it. */
#ifndef CORE_RUN_LIFECYCLE_H
#define CORE_RUN_LIFECYCLE_H

#include "core/engine/engine.h"

/* NULL if there is no memory. */
yoke_engine *engine_open(void);
void engine_close(yoke_engine *engine);

yoke_status engine_start(yoke_engine *engine);

/* Has grids padded as this plugin asks, from the next layout on. */
void engine_align_for(yoke_engine *engine, const yoke_plugin *plugin);

/* Runs all that is queued, and waits for the devices. */
yoke_status engine_wait(yoke_engine *engine);

#endif
