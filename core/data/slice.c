#include "core/data/slice.h"

#include <inttypes.h>

#include "core/data/set.h"
#include "core/data/share.h"

struct slice slice_whole(const struct set *set)
{
    const int64_t *shape = set->shape;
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

/* How many of its steps are taken before one has gone this far. */
static int64_t steps_before(const struct slice *slice, int axis, int64_t distance)
{
    const int64_t steps = distance > 0 ? 1 + (distance - 1) / llabs(slice->step[axis]) : 0;
    return steps < slice->count[axis] ? steps : slice->count[axis];
}

yoke_box slice_steps_within(const struct slice *slice, const yoke_box *nodes)
{
    yoke_box steps;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t low = nodes->start[axis] - slice->start[axis], count = nodes->count[axis];
        const int64_t near = slice->step[axis] > 0 ? low : 1 - low - count;
        steps.start[axis] = steps_before(slice, axis, near);
        steps.count[axis] = steps_before(slice, axis, near + count) - steps.start[axis];
    }
    return steps;
}

struct slice slice_take(const struct slice *slice, const struct set *set, yoke_box steps)
{
    struct slice part = *slice;
    for (int axis = 0; axis < 3; axis++) {
        part.start[axis] += steps.start[axis] * slice->step[axis] -
                            (set->share ? set->share->window.start[axis] : 0);
        part.count[axis] = steps.count[axis];
    }
    return part;
}

struct slice slice_within(const struct slice *slice, const struct set *grid, const yoke_box *nodes)
{
    return slice_take(slice, grid, slice_steps_within(slice, nodes));
}

static yoke_region region_in(const struct slice *slice, const yoke_space *space)
{
    yoke_region region = {
        .first = yoke_position(space, slice->start), .count = {1, 1, 1}, .stride = {0, 0, 1}};
    for (int axis = 2, kept = 2; axis >= 0; axis--)
        if (slice->count[axis] != 1) {
            region.count[kept] = slice->count[axis];
            region.stride[kept--] = slice->step[axis] * space->stride[axis];
        }
    return region;
}

yoke_region slice_region(const struct slice *slice, const struct set *grid)
{
    return region_in(slice, &grid->space);
}

yoke_region slice_places(const struct slice *slice, const struct set *grid)
{
    const int64_t *shape = grid->shape;
    return region_in(slice, &(yoke_space){.stride = {shape[1] * shape[2], shape[2], 1}});
}

static int64_t last_along(const struct slice *slice, int axis)
{
    return slice->start[axis] + (slice->count[axis] - 1) * slice->step[axis];
}

bool slices_may_meet(const struct slice *a, const struct slice *b)
{
    const struct slice one = slice_ascending(*a), two = slice_ascending(*b);
    for (int axis = 0; axis < 3; axis++) {
        const bool interleave = one.step[axis] == two.step[axis] &&
                                (one.start[axis] - two.start[axis]) % one.step[axis] != 0;
        if (interleave || last_along(&one, axis) < two.start[axis] ||
            last_along(&two, axis) < one.start[axis])
            return false;
    }
    return true;
}

struct marking {
    const struct slice *slice;
    const struct set *set;
    const int64_t *reach;
    uint64_t *bits;
};

static void mark_axis(const struct marking *marking, int axis, int64_t outer);

/* `outer` counts the rows or planes before this one. The range may pass the edges. */
static void mark_range(const struct marking *marking, int axis, int64_t outer, int64_t start,
                       int64_t end)
{
    const int64_t length = marking->set->space.shape[axis];
    if (marking->set->wraps[axis] && end - start >= length) {
        start = 0;
        end = length;
    } else if (marking->set->wraps[axis] && (start < 0 || end > length)) {
        mark_range(marking, axis, outer, start < 0 ? start + length : 0,
                   start < 0 ? length : end - length);
    }
    start = start < 0 ? 0 : start;
    end = end > length ? length : end;
    if (axis == 2)
        area_mark(marking->bits, outer * length + start, outer * length + end);
    for (; axis < 2 && start < end; start++)
        mark_axis(marking, axis + 1, outer * length + start);
}

static void mark_axis(const struct marking *marking, int axis, int64_t outer)
{
    const struct slice *slice = marking->slice;
    const int64_t reach = marking->reach[axis], last = last_along(slice, axis);
    if (slice->step[axis] <= 2 * reach + 1)
        mark_range(marking, axis, outer, slice->start[axis] - reach, last + reach + 1);
    else
        for (int64_t at = slice->start[axis]; at <= last; at += slice->step[axis])
            mark_range(marking, axis, outer, at - reach, at + reach + 1);
}

void slice_mark(const struct slice *slice, const struct set *set, const int64_t reach[3],
                uint64_t *bits)
{
    if (yoke_volume(slice->count) > 0)
        mark_axis(&(struct marking){slice, set, reach, bits}, 0, 0);
}
