#ifndef CORE_PLAN_BOUND_H
#define CORE_PLAN_BOUND_H

#include "yoke.h"

/* As yoke_lower_bound. */
double bound_seconds(const yoke_engine *engine);

#endif
