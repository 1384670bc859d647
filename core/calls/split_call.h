/* One call of a split loop. Each device launches its inner elements while the seam's values travel,
 * and then the rest. Coherence moves what is lacking, so nothing else crosses. */
#ifndef CORE_CALLS_SPLIT_CALL_H
#define CORE_CALLS_SPLIT_CALL_H

#include "core/launch/split.h"

/* The caller enters and leaves the border. */
yoke_status split_call(struct split *split);

#endif
