/* Which strided copies a device's copy engine can make in one call. The core judges a user's slices
 * by this rule, and a plugin may judge its own layout by it. */
#ifndef YOKE_STRIDES_H
#define YOKE_STRIDES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct yoke_axis {
    int64_t count, from, to; /* its length, and its stride in values on each side */
} yoke_axis;

/* Rows of contiguous values, repeated along some axes. */
typedef struct yoke_strides {
    int64_t from, to; /* the offsets of the first value */
    int64_t row;
    int axes;
    yoke_axis axis[4];
} yoke_strides;

/* Drops axes of length 1, and orders the rest from the target's least stride, made positive. */
static inline yoke_strides yoke_strides_sort(yoke_strides given)
{
    yoke_strides sorted = given;
    sorted.axes = 0;
    for (int i = 0; i < given.axes; i++) {
        yoke_axis axis = given.axis[i];
        if (axis.count == 1)
            continue;
        if (axis.to < 0) {
            sorted.from += (axis.count - 1) * axis.from;
            sorted.to += (axis.count - 1) * axis.to;
            axis.from = -axis.from;
            axis.to = -axis.to;
        }
        int place = sorted.axes++;
        for (; place > 0 && sorted.axis[place - 1].to > axis.to; place--)
            sorted.axis[place] = sorted.axis[place - 1];
        sorted.axis[place] = axis;
    }
    return sorted;
}

/* The same copy, with the longest rows and the fewest axes. */
static inline yoke_strides yoke_strides_collapse(yoke_strides given)
{
    const yoke_strides sorted = yoke_strides_sort(given);
    yoke_strides collapsed = sorted;
    yoke_axis row = {given.row, 1, 1}, *last = &row;
    collapsed.axes = 0;
    for (int i = 0; i < sorted.axes; i++) {
        const yoke_axis axis = sorted.axis[i];
        if (axis.from == last->count * last->from && axis.to == last->count * last->to) {
            last->count *= axis.count;
        } else {
            last = &collapsed.axis[collapsed.axes++];
            *last = axis;
        }
    }
    collapsed.row = row.count;
    return collapsed;
}

static inline bool yoke_planes_fit(int64_t rows, int64_t pitch, int64_t plane)
{
    return plane % pitch == 0 && plane / pitch >= rows;
}

/* How many of a collapsed copy's axes one native copy covers: 0 (1-D), 1 (2-D) or 2 (3-D). Pitches
 * run forwards, up to a limit in values, and planes lie whole rows apart. Planes of lone values
 * don't count, since a copy engine crawls through them. */
static inline int yoke_strides_native_axes(const yoke_strides *copy, int64_t pitch_limit)
{
    const yoke_axis *rows = &copy->axis[0], *planes = &copy->axis[1];
    if (copy->axes == 0 || rows->from < copy->row || rows->from > pitch_limit ||
        rows->to > pitch_limit)
        return 0;
    if (copy->axes == 1 || copy->row == 1 || planes->from > pitch_limit ||
        planes->to > pitch_limit || !yoke_planes_fit(rows->count, rows->from, planes->from))
        return 1;
    return yoke_planes_fit(rows->count, rows->to, planes->to) ? 2 : 1;
}

#endif
