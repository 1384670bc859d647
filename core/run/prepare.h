/* From declarations to something that can be launched: lay out, compile, plan, and move data in. */
#ifndef CORE_RUN_PREPARE_H
#define CORE_RUN_PREPARE_H

#include "core/run/step.h"

/* Costs nothing if the step is prepared already. */
yoke_status prepare_step(yoke_step *step);

/* Each takes the loops under `step`, or all loops if it is NULL, and needs no device. */
yoke_status prepare_emit(yoke_engine *engine, yoke_step *step, const char *plugin, FILE *to);
yoke_status prepare_cache(yoke_engine *engine, yoke_step *step, const char *plugin,
                          const char *arch);

#endif
