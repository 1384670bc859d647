/* Telling whether the kernels have been edited. */
#ifndef CORE_CHECKPOINT_SOURCE_H
#define CORE_CHECKPOINT_SOURCE_H

#include "core/data/model.h"

/* Of the sources' text, and that of the headers that they name in quotes and that lie beside them,
 * at any depth. Paths do not count. */
yoke_status source_checksum(const struct model *model, int64_t *checksum);

#endif
