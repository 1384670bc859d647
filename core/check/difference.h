/* What the user is told of a value on which a device and the inspector disagree. */
#ifndef CORE_CHECK_DIFFERENCE_H
#define CORE_CHECK_DIFFERENCE_H

#include "core/check/results.h"
#include "core/check/wording.h"

struct difference {
    const struct result *result; /* NULL if there is none */
    int64_t value, element;      /* in its lists, and in the user's numbering */
    bool is_non_finite;
    double tolerance;
    const char *key; /* that sets it */
};

void word_difference(const struct call *call, struct difference difference, yoke_error *error);

#endif
