/* Checks what one run has printed against what another has. */
#ifndef CLI_COMPARE_PRINTED_H
#define CLI_COMPARE_PRINTED_H

#include "yoke.h"

/* Reals agree if they differ by no more than the tolerance, times the largest size that their name
 * has had so far. A residual may have no history to measure it by, so this is the least such size.
 */
#define LEAST_SCALE 0.01

struct agreement {
    double tolerance;
    int64_t values;    /* that have agreed */
    int64_t near_zero; /* of those, only thanks to LEAST_SCALE */
};

/* What rounding can explain, in the coarsest type among the case's fields and globals. */
double printed_usual_tolerance(yoke_engine *engine);

/* The engine knows the types. A difference is YOKE_FAILED, and the message names the first. */
yoke_status printed_check(yoke_engine *engine, const char *text, const char *expected,
                          struct agreement *agreement, yoke_error *error);

#endif
