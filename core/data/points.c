#include <float.h>
#include <inttypes.h>
#include <math.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/data/share.h"

/* The two nodes of one axis that a point lies between. */
struct bracket {
    int64_t node[2];
    double fraction;
};

/* In spacings from the origin. A periodic axis goes on to where it starts again. */
static double axis_length(const struct set *grid, int axis)
{
    return (double)(grid->shape[axis] - !grid->periodic[axis]);
}

static bool find_bracket(const struct set *grid, int axis, double x, struct bracket *bracket)
{
    const int64_t nodes = grid->shape[axis];
    const double along = (x - grid->origin[axis]) / grid->spacing[axis],
                 end = axis_length(grid, axis);
    const double rounding =
        4 * DBL_EPSILON * (fabs(x) + fabs(grid->origin[axis])) / grid->spacing[axis];
    const double inside = fmin(fmax(along, 0), end);
    if (nodes == 0 || !isfinite(along) || fabs(along - inside) > rounding)
        return false;
    const int64_t low = (int64_t)inside;
    *bracket = (struct bracket){{low % nodes, (low + 1) % nodes}, inside - (double)low};
    if (bracket->fraction == 0)
        bracket->node[1] = bracket->node[0];
    return true;
}

static yoke_status check_point(const struct set *grid, int64_t point, const double *at,
                               yoke_error *error)
{
    for (int a = 0, axis = grid_first_axis(grid); axis < 3; a++, axis++) {
        struct bracket bracket;
        if (!find_bracket(grid, axis, at[a], &bracket))
            return YOKE_FAIL(error, YOKE_INVALID,
                             "point %" PRId64 " is outside the grid '%s': its coordinate %.15g on "
                             "axis %d is not from %.15g to %.15g",
                             point, grid->name, at[a], a, grid->origin[axis],
                             grid->origin[axis] + axis_length(grid, axis) * grid->spacing[axis]);
    }
    return YOKE_OK;
}

/* Bit a of `corner` picks the upper node on axis a. Returns the node's multilinear weight. */
static double find_corner(const struct set *grid, const double *at, int corner, int64_t *element)
{
    int64_t node[3] = {0};
    double weight = 1;
    for (int a = 0, axis = grid_first_axis(grid); axis < 3; a++, axis++) {
        struct bracket bracket = {0};
        find_bracket(grid, axis, at[a], &bracket);
        const int upper = corner >> a & 1;
        node[axis] = bracket.node[upper];
        weight *= upper ? bracket.fraction : 1 - bracket.fraction;
    }
    *element = grid_number(grid, node);
    return weight;
}

static yoke_status make_weights(const void *context, void *values, yoke_error *error)
{
    (void)error;
    const struct set *points = context, *grid = points->corners->to;
    double *weight = values;
    int64_t element;
    for (int64_t point = 0; point < points->corners->row_count; point++)
        for (int corner = 0; corner < points->corners->arity; corner++)
            *weight++ = find_corner(grid, points->at + point * grid->space.axes, corner, &element);
    return YOKE_OK;
}

static yoke_status add_corners(struct model *model, struct set *points, struct set *grid)
{
    const int arity = 1 << grid->space.axes;
    int64_t *entry;
    YOKE_TRY(map_create(model, grid->name, points, grid, arity, &points->corners));
    const int64_t count = points->corners->row_count;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, entry, count * arity, model->error));
    points->corners->type = YOKE_LONG;
    map_hold(points->corners, entry, NULL);
    for (int64_t point = 0; point < count; point++)
        for (int corner = 0; corner < arity; corner++)
            find_corner(grid, points->at + point * grid->space.axes, corner, entry++);

    YOKE_TRY(model_add_store(model, points->name, points, YOKE_DOUBLE, arity, &points->weights));
    points->weights->holdings.make = make_weights;
    points->weights->holdings.context = points;
    return YOKE_OK;
}

yoke_status points_add(struct model *model, const char *name, struct set *grid, int64_t total,
                       const double *at)
{
    YOKE_TRY(registry_admit(&model->sets, name, model->error));
    const int axes = grid->space.axes;
    struct set *points;
    YOKE_TRY(set_create(model, name, total, &points));
    YOKE_TRY(share_create(model, points));
    const struct span home = set_home(model, points);
    yoke_status status = YOKE_OK;
    for (int64_t point = 0; point < home.count && status == YOKE_OK; point++)
        status = check_point(grid, home.first + point, at + point * axes, model->error);
    YOKE_TRY(ranks_agree(model->ranks, status));
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, points->at, home.count * axes, model->error));
    for (int64_t i = 0; i < home.count * axes; i++)
        points->at[i] = at[i];
    YOKE_TRY(add_corners(model, points, grid));
    return registry_add(&model->sets, points, model->error);
}
