/* When the policy is asked to plan: before a step first runs, and then between passes and runs if
 * there is news. No rank waits for another over it. */
#ifndef CORE_PLAN_REVIEW_H
#define CORE_PLAN_REVIEW_H

#include "core/plan/outlook.h"

/* Collective, once the scheduler has started. */
yoke_status review_prepare(yoke_engine *engine);

/* Places the loops of a step that is about to run. */
yoke_status review_start(yoke_step *step, struct dispatcher *const *loops, int64_t count);

yoke_status review_before_run(yoke_step *step);
yoke_status review_after_pass(const struct frame *frame);

/* A repeat with a condition has ended after this many passes. */
void review_note_end(yoke_step *repeat, int64_t passes);

/* The host reads or writes a field, which its loops then have to allow for. */
void review_note_visit(yoke_field *field, bool writes);

#endif
