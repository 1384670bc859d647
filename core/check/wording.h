/* What the user is told of a flaw. */
#ifndef CORE_CHECK_WORDING_H
#define CORE_CHECK_WORDING_H

#include "core/launch/dispatcher.h"

/* One run of a loop. */
struct call {
    struct dispatcher *dispatcher;
    int64_t pass; /* of the nearest repeat */
};

#define NON_FINITE_CURE "; if that is meant, set checks.finite = false"

/* Starts the message, as in "loop 'flux', call 7". */
void word_call(const struct call *call, yoke_error *error);

/* Adds "element 12", or "element (3, 4)" of a grid. */
void word_element(const struct set *set, int64_t number, yoke_error *error);

/* Sets the whole message, and returns the status that the finding deserves. */
yoke_status word_finding(const struct call *call, const yoke_finding *finding, yoke_error *error);

#endif
