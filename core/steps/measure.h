/* Sums, extremes and inner products of whole fields. Each is a loop with a kernel of Yoke's own, so
 * it runs where the scheduler puts it, and its total is that of all ranks. */
#ifndef CORE_STEPS_MEASURE_H
#define CORE_STEPS_MEASURE_H

#include "core/engine/step.h"

struct measure {
    yoke_mode mode;            /* sum, min or max */
    yoke_field *field, *other; /* with another, it is the sum of all their values' products */
    int exponent;              /* those values are first multiplied by 2 to this power */

    yoke_step *loop;
    yoke_field *result; /* a global */
    struct measure *next;
};

/* Collective. Declares the loop, unless an earlier call has, and queues it. Of `wanted` it takes
 * what comes before `loop`. */
yoke_status measure_run(struct measure wanted, yoke_field **result);

#endif
