#include <inttypes.h>
#include <math.h>

#include "core/data/set.h"
#include "core/data/share.h"

enum {
    ALIGNMENT = 16,        /* elements: a cache line of the smallest type */
    SHORTEST_ALIGNED = 64, /* shorter rows would be mostly padding */
    LONG_ROW = 8,          /* times a wider alignment, for that to be worth its padding */
    ALIASING_PERIOD = 256  /* rows a multiple of this apart compete for the same cache sets */
};

static yoke_status check_axis(int axis, int64_t length, double spacing, double origin,
                              yoke_error *error)
{
    if (length < 0)
        return YOKE_FAIL(error, YOKE_INVALID, "axis %d cannot have %" PRId64 " nodes", axis,
                         length);
    if (!(spacing > 0 && isfinite(spacing) && isfinite(origin)))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "axis %d needs a positive spacing and a finite origin, not %g and %g",
                         axis, spacing, origin);
    return YOKE_OK;
}

yoke_status grid_add(struct model *model, const char *name, int axes, const int64_t *shape,
                     const bool *periodic, const double *spacing, const double *origin)
{
    if (axes < 1 || axes > 3)
        return YOKE_FAIL(model->error, YOKE_INVALID, "a grid has 1 to 3 axes, not %d", axes);
    double extent = 1;
    int64_t size = 1;
    for (int a = 0; a < axes; a++) {
        YOKE_TRY(check_axis(a, shape[a], spacing ? spacing[a] : 1, origin ? origin[a] : 0,
                            model->error));
        extent *= fmax((double)shape[a], 1);
        if (extent > (double)SET_SIZE_LIMIT)
            return YOKE_FAIL(model->error, YOKE_INVALID, "a grid has at most 2^46 nodes");
        size *= shape[a];
    }
    struct set *grid;
    YOKE_TRY(registry_admit(&model->sets, name, model->error));
    YOKE_TRY(set_create(model, name, size, &grid));
    grid->space.axes = axes;
    for (int a = 0, axis = 3 - axes; a < axes; a++, axis++) {
        grid->shape[axis] = grid->space.shape[axis] = shape[a];
        grid->periodic[axis] = grid->wraps[axis] = periodic && periodic[a];
        grid->spacing[axis] = spacing ? spacing[a] : 1;
        grid->origin[axis] = origin ? origin[a] : 0;
        ranks_note(model->ranks, "axis %" PRId64 " %d", shape[a], grid->periodic[axis]);
    }
    grid_pad(grid, 0, ALIGNMENT);
    YOKE_TRY(share_create(model, grid));
    return registry_add(&model->sets, grid, model->error);
}

yoke_status grid_find(const struct model *model, const char *name, struct set **grid)
{
    YOKE_TRY(FIND(&model->sets, name, *grid, model->error));
    if (!set_is_grid(*grid))
        return YOKE_FAIL(model->error, YOKE_INVALID, "the set '%s' is not a grid", name);
    return YOKE_OK;
}

static int64_t aligned(int64_t count, int64_t alignment)
{
    return (count + alignment - 1) / alignment * alignment;
}

/* Pads by whole units, since a native 3-D copy needs planes that lie whole rows apart. */
static int64_t padded(int64_t count, int64_t unit)
{
    if (count < SHORTEST_ALIGNED)
        return count;
    return aligned(count, unit) + (aligned(count, unit) % ALIASING_PERIOD == 0 ? unit : 0);
}

void grid_pad(struct set *grid, int halo, int alignment)
{
    yoke_space *space = &grid->space;
    const int64_t line = space->shape[2] >= LONG_ROW * alignment ? alignment : ALIGNMENT;
    int64_t extent = 1, before = 0;
    for (int axis = 2; axis >= grid_first_axis(grid); axis--) {
        space->stride[axis] = extent;
        before += halo * extent;
        extent *= space->shape[axis] + 2 * halo;
        if (axis > grid_first_axis(grid))
            extent = padded(extent, axis == 2 ? line : space->stride[axis]);
    }
    grid->halo = halo;
    grid->alignment = alignment;
    space->origin = aligned(before, line);
    space->span = space->origin - before + extent;
}
