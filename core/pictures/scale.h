/* Which colour stands for which value. */
#ifndef CORE_PICTURES_SCALE_H
#define CORE_PICTURES_SCALE_H

#include <stdbool.h>

#include "core/pictures/canvas.h"
#include "core/pictures/plot.h"
#include "core/pictures/ticks.h"

struct scale {
    struct interval range;
    bool diverges; /* from zero, in the middle */
    bool has_non_finite;
};

struct scale scale_choose(const struct plot_view *view, const double *values, int64_t count);

/* From 0 to 1 within the range, and NaN for a value that is not finite. Safe to interpolate. */
double scale_level(const struct scale *scale, double value);

/* Levels beyond the range take the colours of its ends. */
struct colour scale_colour(const struct scale *scale, double level);

#endif
