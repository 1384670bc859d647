#include "core/tiles/shape.h"

#include <math.h>

#define BYTES_PER_TASK_ELEMENT 256 /* of cache; a smaller task would not repay its call */
#define SEAM_TOLL 0.5              /* a seam's data is fetched again, for fewer loops */
#define UNEVEN_PACE 0.2            /* of a part's time, that the slowest core finishes late */

enum {
    THINNEST_SWEEP = 2, /* blocks */
    MOST_PARTS_PER_WORKER = 8
};

static double blocks_along(const struct survey *survey, int axis)
{
    return (double)survey->along[axis].blocks;
}

static int64_t whole_blocks(const struct survey *survey, int axis, double width)
{
    return (int64_t)fmin(fmax(round(width * blocks_along(survey, axis)), 1),
                         blocks_along(survey, axis));
}

/* The last loop trails the first by half the spread, and all between is to stay in cache. If whole
 * layers don't fit, strips of them do. A tile thinner than a stencil would mostly fetch its rim. */
static void choose_widths(const struct survey *survey, double bytes, struct tile_shape *shape)
{
    const struct axis_survey *sweep = &survey->along[SWEEP], *across = &survey->along[ACROSS];
    const double room = bytes / survey->bytes, trail = sweep->spread / 2 + sweep->reach;
    const double task = bytes / BYTES_PER_TASK_ELEMENT / survey->elements;
    double length = fmax(THINNEST_SWEEP / blocks_along(survey, SWEEP), sweep->reach);
    double width = fmax(room / (trail + length) - across->reach, task / length);
    if (width >= 1 || across->blocks == 1) {
        width = 1;
        length = fmax(fmax((room - trail) / 2, room / 8), length);
    }
    shape->widths[SWEEP] = whole_blocks(survey, SWEEP, length);
    shape->widths[ACROSS] = whole_blocks(survey, ACROSS, width);
}

/* The zones of one level along an axis: the parts, or the seams between them. */
struct zones {
    double count, size;
};

static struct zones zones_of(const struct axis_survey *axis, int parts, bool are_seams)
{
    const double seam = axis->spread / 2;
    return are_seams ? (struct zones){parts - 1, seam}
                     : (struct zones){parts, (1 - (parts - 1) * seam) / parts};
}

/* As a fraction of one worker's. */
static double time_of(const struct survey *survey, const int parts[TILE_AXES])
{
    double time = 0;
    for (int phase = 0; phase < 4; phase++) {
        const struct zones sweep = zones_of(&survey->along[SWEEP], parts[SWEEP], phase / 2);
        const struct zones across = zones_of(&survey->along[ACROSS], parts[ACROSS], phase % 2);
        const double rounds = ceil(sweep.count * across.count / survey->workers);
        time +=
            sweep.size * across.size * (phase ? rounds * (1 + SEAM_TOLL) : rounds + UNEVEN_PACE);
    }
    return time;
}

/* A seam's cones must end before the middle of the parts beside it. */
static int most_parts(const struct survey *survey, int axis)
{
    const double thinnest = 2 * survey->along[axis].spread + 2 / blocks_along(survey, axis);
    return (int)fmax(fmin(1 / thinnest, MOST_PARTS_PER_WORKER * survey->workers), 1);
}

static void choose_parts(const struct survey *survey, int best[TILE_AXES])
{
    const int limit = MOST_PARTS_PER_WORKER * survey->workers;
    for (int sweep = 1; sweep <= most_parts(survey, SWEEP); sweep++)
        for (int across = 1; across <= most_parts(survey, ACROSS) && sweep * across <= limit;
             across++) {
            const int parts[TILE_AXES] = {sweep, across};
            if (time_of(survey, parts) < time_of(survey, best))
                memcpy(best, parts, sizeof parts);
        }
}

struct tile_shape shape_choose(const struct survey *survey, struct tile_wish wish)
{
    struct tile_shape shape = {.parts = {1, 1}};
    choose_widths(survey, wish.bytes, &shape);
    if (survey->workers == 1)
        return shape;
    choose_parts(survey, shape.parts);
    if (wish.is_forced && shape.parts[SWEEP] * shape.parts[ACROSS] < survey->workers) {
        shape.parts[SWEEP] = survey->workers;
        shape.parts[ACROSS] = survey->along[ACROSS].blocks > 1 ? 2 : 1;
    }
    return shape;
}
