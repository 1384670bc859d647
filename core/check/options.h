/* The settings `check`, `checks` and `debug`. */
#ifndef CORE_CHECK_OPTIONS_H
#define CORE_CHECK_OPTIONS_H

#include "core/config/settings.h"

/* Relative, and some hundreds of thousands and some hundreds of units in the last place. */
#define USUAL_TOLERANCE 1e-10
#define USUAL_FLOAT_TOLERANCE 1e-4

struct check_options {
    bool checks, debugs;
    bool wants_finite, compares;
    double tolerance, float_tolerance; /* the latter for a loop with any argument of floats */
    bool has_own_tolerance;
};

yoke_status check_options_read(const yoke_setting *root, struct check_options *options,
                               yoke_error *error);

#endif
