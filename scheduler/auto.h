#ifndef SCHEDULER_AUTO_H
#define SCHEDULER_AUTO_H

#include "scheduler/policies.h"

/* The `plan` of auto_policy, for the loops that are not fixed. NULL fixes none. */
yoke_status auto_plan_rest(void *state, const yoke_sequence *sequence, const bool *is_fixed,
                           yoke_placement *placements, yoke_error *error);

#endif
