/* How the case of a checkpoint differs from the one that is to go on from it. */
#ifndef CORE_CHECKPOINT_DIFFERENCES_H
#define CORE_CHECKPOINT_DIFFERENCES_H

#include "core/checkpoint/format.h"

/* Fails with the first difference in what the data and the position mean. Otherwise their position
 * is now one in our program. */
yoke_status differences_refuse(json_t *theirs, const json_t *ours, yoke_error *error);

/* Warns of each one in constants, types and kernels, which a user may mean to change. */
void differences_tell(const json_t *theirs, const json_t *ours, const char *path,
                      const struct warnings *warnings);

#endif
