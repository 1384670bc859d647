/* A plan as the user is shown it. */
#ifndef CORE_PLAN_EXPLAIN_H
#define CORE_PLAN_EXPLAIN_H

#include "core/launch/dispatcher.h"

/* Fills the planner's reports. The step's loops must have been admitted. */
yoke_status explain_plan(yoke_step *step, struct dispatcher *const *loops, int64_t count);

#endif
