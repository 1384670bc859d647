/* A checkpoint's program beside the one that is to go on from it. Steps that only put something out
 * may have come or gone. */
#ifndef CORE_CHECKPOINT_PROGRAMS_H
#define CORE_CHECKPOINT_PROGRAMS_H

#include "core/checkpoint/format.h"

/* Refuses programs that differ in other steps. Otherwise it rewrites the position and the repeats'
 * ends in `theirs`, as a run of our program would have left them. Both are descriptions of cases.
 */
yoke_status programs_reconcile(json_t *theirs, const json_t *ours, yoke_error *error);

#endif
