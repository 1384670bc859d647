/* Moves the data of placed loops to their devices, ahead of the first calls. */
#ifndef CORE_RUN_PRELOAD_H
#define CORE_RUN_PRELOAD_H

#include "core/launch/dispatcher.h"

/* Refuses loops whose data the host's memory could not hold. Nothing is allocated. */
yoke_status preload_check(yoke_engine *engine, struct dispatcher *const *loops, int64_t count);

yoke_status preload_step(yoke_step *step);

#endif
