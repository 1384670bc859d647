/* A position as a checkpoint holds it, and where that leads in a program whose passes may differ.
 */
#ifndef CORE_CHECKPOINT_BOOKMARK_H
#define CORE_CHECKPOINT_BOOKMARK_H

#include "core/checkpoint/format.h"
#include "core/checkpoint/step_list.h"

/* Adds the position, and how each repeat last ended, to a checkpoint's case. */
yoke_status bookmark_put(const struct position *position, const struct step_list *steps,
                         json_t *manifest, yoke_error *error);

/* Reads the levels for `position->program`, which has the checkpoint's steps. It refuses those that
 * lead nowhere, and changes nothing else. */
yoke_status bookmark_find(const json_t *manifest, struct position *position, yoke_error *error);

/* Tells the repeats how they ended. If one has more passes now, and only outputs have run since it
 * ran out, the position goes back into it. Of other changes that come too late it warns. */
yoke_status bookmark_follow(const json_t *manifest, const struct step_list *steps, const char *path,
                            struct position *position);

#endif
