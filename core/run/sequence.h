/* Sequences and repeats, and running any step. */
#ifndef CORE_RUN_SEQUENCE_H
#define CORE_RUN_SEQUENCE_H

#include "core/engine/step.h"

yoke_status sequence_create(yoke_engine *engine, yoke_step **step);
yoke_status repeat_create(yoke_engine *engine, int64_t passes, const char *counter,
                          const char *until, yoke_step **step);
yoke_status sequence_append(yoke_step *sequence, yoke_step *step, int64_t every);

/* Goes on from the course's `left`, if that is in this step. */
yoke_status step_run(yoke_step *step);

/* The same, but it queues nothing, and so can stop at any step. With YOKE_STOPPED it sets `left`.
 */
yoke_status step_run_or_stop(yoke_step *step);

#endif
