/* Writing all that a run needs to go on, and going on from it. Both are collective. */
#ifndef CORE_CHECKPOINT_CHECKPOINT_H
#define CORE_CHECKPOINT_CHECKPOINT_H

#include "core/engine/step.h"

/* No work may be queued. The file is the same for any number of ranks, if the values are. */
yoke_status checkpoint_write(yoke_engine *engine, const struct position *position,
                             const char *path);

/* `program` is NULL for a checkpoint that has no position. A refusal changes nothing. */
yoke_status checkpoint_read(yoke_engine *engine, yoke_step *program, const char *path);

#endif
