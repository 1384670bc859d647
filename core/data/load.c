#include "core/data/load.h"

#include <inttypes.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/files/dataset.h"

static yoke_status read_size(const char *location, int64_t *size, yoke_error *error)
{
    struct dataset_shape shape;
    YOKE_TRY(dataset_describe(location, &shape, error));
    if (shape.count != 1)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "%s must hold one number, the set's size, but holds %" PRId64, location,
                         shape.count);
    return dataset_read(location, YOKE_LONG, 0, 1, size, error);
}

yoke_status load_set(struct model *model, const char *name, const char *location)
{
    int64_t size = 0;
    struct set *set;
    YOKE_TRY(ranks_agree(model->ranks, read_size(location, &size, model->error)));
    return set_add(model, name, size, &set);
}

static struct dataset_shape squeezed(struct dataset_shape shape)
{
    struct dataset_shape result = {.count = shape.count};
    for (int axis = 0; axis < shape.rank; axis++)
        if (shape.extent[axis] != 1)
            result.extent[result.rank++] = shape.extent[axis];
    return result;
}

static void append_shape(const struct dataset_shape *shape, yoke_error *error)
{
    for (int axis = 0; axis < shape->rank; axis++)
        yoke_error_append(error, "[%" PRId64 "]", shape->extent[axis]);
    yoke_error_append(error, "%s", shape->rank ? "" : "[1]");
}

/* The right count is not enough: a transposed array has it too. */
static yoke_status check_shape(const char *location, const struct set *set, int dim,
                               yoke_error *error)
{
    const int64_t *axes = set->shape, count = set->total * dim;
    const struct dataset_shape wanted = squeezed((struct dataset_shape){
        .rank = 4, .extent = {axes[0], axes[1], axes[2], dim}, .count = count});
    struct dataset_shape found;
    YOKE_TRY(dataset_describe(location, &found, error));
    const struct dataset_shape core = squeezed(found);
    const bool is_same = memcmp(core.extent, wanted.extent, sizeof core.extent) == 0;
    const bool is_rows = core.rank == 2 && core.extent[0] == set->total;
    const bool has_tensors = !set_is_grid(set) && found.extent[0] == set->total;
    if (found.count == count && (count == 0 || core.rank <= 1 || is_same || is_rows || has_tensors))
        return YOKE_OK;
    yoke_error_set(error, "%s has the shape ", location);
    append_shape(&found, error);
    yoke_error_append(error, ", but '%s' calls for ", set->name);
    append_shape(&wanted, error);
    return YOKE_INVALID;
}

/* Collective. Reads rows of `dim` values into a new array. */
static yoke_status read_rows(struct model *model, const char *location, struct span rows,
                             yoke_type type, int dim, void **values)
{
    *values = allocate(rows.count * dim, yoke_type_size(type), model->error);
    const yoke_status status =
        ranks_agree(model->ranks, *values ? dataset_read(location, type, rows.first * dim,
                                                         rows.count * dim, *values, model->error)
                                          : YOKE_NO_MEMORY);
    if (status != YOKE_OK)
        free(*values);
    return status;
}

yoke_status load_values(struct model *model, const char *location, const struct set *set,
                        yoke_type type, int dim, void **values)
{
    YOKE_TRY(ranks_agree(model->ranks, check_shape(location, set, dim, model->error)));
    return read_rows(model, location, set_home(model, set), type, dim, values);
}

yoke_status load_map(struct model *model, struct map *map, const char *location)
{
    void *entries;
    YOKE_TRY(load_values(model, location, map->from, map->type, map->arity, &entries));
    const yoke_status status = map_define(model, map, map->type, entries);
    free(entries);
    YOKE_TRY_IN(status, model->error, "%s", location);
    return YOKE_OK;
}

static yoke_status count_points(const char *location, const struct set *grid, int64_t *total,
                                yoke_error *error)
{
    struct dataset_shape shape;
    YOKE_TRY(dataset_describe(location, &shape, error));
    const int axes = grid->space.axes;
    if (shape.rank > 2 || (shape.rank == 2 && shape.extent[1] != axes) || shape.count % axes != 0) {
        yoke_error_set(error, "points in '%s' need the shape [points][%d], and %s has ", grid->name,
                       axes, location);
        append_shape(&shape, error);
        return YOKE_INVALID;
    }
    *total = shape.count / axes;
    return YOKE_OK;
}

yoke_status load_points(struct model *model, const char *name, struct set *grid,
                        const char *location)
{
    int64_t total = 0;
    void *at;
    YOKE_TRY(ranks_agree(model->ranks, count_points(location, grid, &total, model->error)));
    YOKE_TRY(read_rows(model, location, home_block(model->ranks, total), YOKE_DOUBLE,
                       grid->space.axes, &at));
    const yoke_status status = points_add(model, name, grid, total, at);
    free(at);
    YOKE_TRY_IN(status, model->error, "%s", location);
    return YOKE_OK;
}
