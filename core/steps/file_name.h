/* Names of output files, such as "out-{step}.h5" or "frame-{step:4}.png". */
#ifndef CORE_STEPS_FILE_NAME_H
#define CORE_STEPS_FILE_NAME_H

#include <limits.h>

#include "core/engine/engine.h"

/* Puts in the value of each global or constant, with zeros before it up to the width. */
yoke_status file_name_expand(struct model *model, const char *pattern, char path[PATH_MAX]);

/* Checks a pattern, and returns the model's own copy. */
yoke_status file_name_keep(struct model *model, const char *pattern, const char **kept);

/* Tells the host program on rank 0 of the file, if writing it had this status YOKE_OK. Returns the
 * status. */
yoke_status file_name_announce(const yoke_engine *engine, const char *path, yoke_status status);

#endif
