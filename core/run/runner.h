/* Runs any step, and unrolls sequences and repeats on the way. */
#ifndef CORE_RUN_RUNNER_H
#define CORE_RUN_RUNNER_H

#include "core/engine/step.h"

/* Goes on from the course's `left`, if that is in this step. */
yoke_status step_run(yoke_step *step);

/* The same, but it queues nothing, and so can stop at any step. With YOKE_STOPPED it sets `left`.
 */
yoke_status step_run_or_stop(yoke_step *step);

#endif
