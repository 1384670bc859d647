/* Foresees the wraps of periodic fields. One ends any group or chain that uses the same values. */
#ifndef CORE_CHAINS_WRAPS_H
#define CORE_CHAINS_WRAPS_H

#include "core/chains/preview.h"

/* For a loop's visit, from those between `first` and it. */
void wraps_foresee(const struct visit *first, struct visit *visit);

/* Whether a wrap comes between it and the visits from `first` on. */
static inline bool wrap_parts(const struct visit *first, const struct visit *visit)
{
    return visit->wrap_awaits && visit->wrap_awaits >= first;
}

#endif
