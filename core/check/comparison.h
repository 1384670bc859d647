/* Holds what a loop's real device has made of a call against what the inspector has.
 *
 * Two values agree if they are within the tolerance, relative to the largest of that component. A
 * result that is all cancellation, or that hangs on a branch, fails that test by rounding alone. So
 * before a difference is told, the inspector runs the call again in ways that round otherwise. */
#ifndef CORE_CHECK_COMPARISON_H
#define CORE_CHECK_COMPARISON_H

#include "core/check/results.h"
#include "core/check/wording.h"

/* Collective. The results have their expected and actual values. */
yoke_status comparison_judge(struct results *results, const struct call *call);

#endif
