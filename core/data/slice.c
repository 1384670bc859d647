#include "core/data/slice.h"

#include <inttypes.h>

#include "core/data/set.h"

struct slice slice_whole(const struct set *set)
{
    const int64_t *shape = set->space.shape;
    return (struct slice){.count = {shape[0], shape[1], shape[2]}, .step = {1, 1, 1}};
}

/* One of the three numbers in start:stop:step, any of which may be left out. */
struct bound {
    bool is_given;
    int64_t value;
};

static yoke_status read_bound(struct cursor *cursor, struct bound *bound)
{
    bound->is_given = !strchr(":,]", cursor_peek(cursor));
    return bound->is_given ? cursor_integer(cursor, &bound->value) : YOKE_OK;
}

static int64_t resolve(struct bound bound, int64_t length, int64_t step, bool is_start)
{
    const int64_t lowest = step > 0 ? 0 : -1, highest = lowest + length;
    if (!bound.is_given)
        return is_start == (step > 0) ? lowest : highest;
    const int64_t value = bound.value < 0 ? bound.value + length : bound.value;
    return value < lowest ? lowest : value > highest ? highest : value;
}

static yoke_status take_index(struct cursor *cursor, struct bound index, int axis,
                              struct slice *slice)
{
    const int64_t length = slice->count[axis];
    if (!index.is_given)
        return CURSOR_FAIL(cursor, "an index or a slice");
    if (index.value < -length || index.value >= length)
        return YOKE_FAIL(cursor->model->error, YOKE_INVALID,
                         "the index %" PRId64 " is outside an axis of %" PRId64 " nodes",
                         index.value, length);
    slice->start[axis] = index.value < 0 ? index.value + length : index.value;
    slice->count[axis] = 1;
    return YOKE_OK;
}

static yoke_status narrow_axis(struct cursor *cursor, int axis, struct slice *slice)
{
    struct bound start = {0}, stop = {0}, stride = {.value = 1};
    YOKE_TRY(read_bound(cursor, &start));
    if (!cursor_accept(cursor, ':'))
        return take_index(cursor, start, axis, slice);
    YOKE_TRY(read_bound(cursor, &stop));
    if (cursor_accept(cursor, ':'))
        YOKE_TRY(read_bound(cursor, &stride));
    const int64_t step = stride.value, length = slice->count[axis];
    if (step == 0)
        return YOKE_FAIL(cursor->model->error, YOKE_INVALID, "a slice's step cannot be 0");
    const int64_t first = resolve(start, length, step, true),
                  end = resolve(stop, length, step, false);
    const int64_t distance = step > 0 ? end - first : first - end;
    slice->count[axis] = distance > 0 ? 1 + (distance - 1) / llabs(step) : 0;
    slice->start[axis] = distance > 0 ? first : 0;
    slice->step[axis] = slice->count[axis] > 1 ? step : 1;
    return YOKE_OK;
}

yoke_status slice_parse(struct cursor *cursor, const struct set *grid, struct slice *slice)
{
    *slice = slice_whole(grid);
    if (!cursor_accept(cursor, '['))
        return YOKE_OK;
    int axis = grid_first_axis(grid);
    do {
        if (axis == 3)
            return YOKE_FAIL(cursor->model->error, YOKE_INVALID,
                             "too many indices for the grid '%s', which is %d-D", grid->name,
                             grid->space.axes);
        YOKE_TRY(narrow_axis(cursor, axis++, slice));
    } while (cursor_accept(cursor, ',') && cursor_peek(cursor) != ']');
    return cursor_expect(cursor, ']');
}

struct slice slice_ascending(struct slice slice)
{
    for (int axis = 0; axis < 3; axis++)
        if (slice.step[axis] < 0) {
            slice.start[axis] += (slice.count[axis] - 1) * slice.step[axis];
            slice.step[axis] = -slice.step[axis];
        }
    return slice;
}

yoke_region slice_region(const struct slice *slice, const struct set *grid)
{
    yoke_region region = {yoke_position(&grid->space, slice->start), {1, 1, 1}, {0, 0, 1}};
    for (int axis = 2, kept = 2; axis >= 0; axis--)
        if (slice->count[axis] != 1) {
            region.count[kept] = slice->count[axis];
            region.stride[kept--] = slice->step[axis] * grid->space.stride[axis];
        }
    return region;
}
