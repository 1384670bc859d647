#include "core/pictures/scale.h"

#include <math.h>

enum {
    ANCHORS = 9
};

/* Evenly spaced in perceived lightness, after viridis and Moreland's cool to warm. */
static const struct colour sequential[ANCHORS] = {
    {68, 1, 84},    {71, 45, 123}, {59, 82, 139},  {44, 114, 142}, {33, 145, 140},
    {40, 174, 128}, {94, 201, 98}, {173, 220, 48}, {253, 231, 37},
};
static const struct colour diverging[ANCHORS] = {
    {59, 76, 192},   {98, 130, 234},  {141, 176, 254}, {184, 208, 249}, {221, 221, 221},
    {245, 196, 173}, {244, 154, 123}, {222, 96, 77},   {180, 4, 38},
};
static const struct colour non_finite = {255, 0, 255};

/* A small undershoot does not make a field a signed one. */
static struct interval centre_if_signed(struct interval range)
{
    const double larger = fmax(-range.low, range.high), smaller = fmin(-range.low, range.high);
    return smaller > larger / 5 && smaller > 0 ? (struct interval){-larger, larger} : range;
}

struct scale scale_choose(const struct plot_view *view, const double *values, int64_t count)
{
    struct scale scale = {0};
    struct interval found = INTERVAL_EMPTY;
    for (int64_t i = 0; i < count; i++) {
        found = interval_include(found, values[i]);
        scale.has_non_finite |= !isfinite(values[i]);
    }
    const struct interval range = view->has_range
                                      ? (struct interval){view->range[0], view->range[1]}
                                      : centre_if_signed(found);
    scale.diverges = range.high > 0 && range.low == -range.high;
    scale.range = interval_widen(range);
    return scale;
}

double scale_level(const struct scale *scale, double value)
{
    const double far = 1e30;
    return isfinite(value) ? fmin(fmax(interval_fraction(scale->range, value), -far), far) : NAN;
}

struct colour scale_colour(const struct scale *scale, double level)
{
    if (isnan(level))
        return non_finite;
    const struct colour *anchors = scale->diverges ? diverging : sequential;
    const double place = fmin(fmax(level, 0), 1) * (ANCHORS - 1);
    const int below = (int)fmin(place, ANCHORS - 2);
    return colour_mix(anchors[below], anchors[below + 1], place - below);
}
