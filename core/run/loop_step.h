/* A loop as a step. Each call is given its site, and then launched or checked. */
#ifndef CORE_RUN_LOOP_STEP_H
#define CORE_RUN_LOOP_STEP_H

#include "core/engine/step.h"

yoke_status loop_step_create(yoke_engine *engine, const char *name, const char *over,
                             const char *kernel, const char *args, yoke_step **step);

/* Collective. Turns each loop that core/ordered must rewrite into a sequence of the loops that
 * serve it. They must be laid out afterwards. */
yoke_status loop_steps_order(yoke_engine *engine);

#endif
