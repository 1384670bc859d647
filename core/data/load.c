#include "core/data/load.h"

#include <inttypes.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/files/dataset.h"

yoke_status load_set(struct model *model, const char *name, const char *location)
{
    struct dataset_shape shape;
    YOKE_TRY(dataset_describe(location, &shape, model->error));
    if (shape.count != 1)
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "%s must hold one number, the set's size, but holds %" PRId64, location,
                         shape.count);
    int64_t size;
    struct set *set;
    YOKE_TRY(dataset_read(location, YOKE_LONG, 1, &size, model->error));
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
    const int64_t *axes = set->space.shape, count = set->size * dim;
    const struct dataset_shape wanted = squeezed((struct dataset_shape){
        .rank = 4, .extent = {axes[0], axes[1], axes[2], dim}, .count = count});
    struct dataset_shape found;
    YOKE_TRY(dataset_describe(location, &found, error));
    const struct dataset_shape core = squeezed(found);
    const bool is_same = memcmp(core.extent, wanted.extent, sizeof core.extent) == 0;
    const bool is_rows = core.rank == 2 && core.extent[0] == set->size;
    const bool has_tensors = !set_is_grid(set) && found.extent[0] == set->size;
    if (found.count == count && (count == 0 || core.rank <= 1 || is_same || is_rows || has_tensors))
        return YOKE_OK;
    yoke_error_set(error, "%s has the shape ", location);
    append_shape(&found, error);
    yoke_error_append(error, ", but '%s' calls for ", set->name);
    append_shape(&wanted, error);
    return YOKE_INVALID;
}

static yoke_status read_new(const char *location, yoke_type type, int64_t count, void **values,
                            yoke_error *error)
{
    *values = allocate(count, yoke_type_size(type), error);
    if (!*values)
        return YOKE_NO_MEMORY;
    const yoke_status status = dataset_read(location, type, count, *values, error);
    if (status != YOKE_OK)
        free(*values);
    return status;
}

yoke_status load_values(const char *location, const struct set *set, yoke_type type, int dim,
                        void **values, yoke_error *error)
{
    YOKE_TRY(check_shape(location, set, dim, error));
    return read_new(location, type, set->size * dim, values, error);
}

yoke_status load_map(struct model *model, struct map *map, const char *location)
{
    void *entries;
    YOKE_TRY(load_values(location, map->from, map->type, map->arity, &entries, model->error));
    const yoke_status status = map_define(model, map, map->type, entries);
    free(entries);
    YOKE_TRY_IN(status, model->error, "%s", location);
    return YOKE_OK;
}

yoke_status load_points(struct model *model, const char *name, struct set *grid,
                        const char *location)
{
    struct dataset_shape shape;
    YOKE_TRY(dataset_describe(location, &shape, model->error));
    const int axes = grid->space.axes;
    if (shape.rank > 2 || (shape.rank == 2 && shape.extent[1] != axes) || shape.count % axes != 0) {
        yoke_error_set(model->error, "points in '%s' need the shape [points][%d], and %s has ",
                       grid->name, axes, location);
        append_shape(&shape, model->error);
        return YOKE_INVALID;
    }
    void *at;
    YOKE_TRY(read_new(location, YOKE_DOUBLE, shape.count, &at, model->error));
    const yoke_status status = points_add(model, name, grid, shape.count / axes, at);
    free(at);
    YOKE_TRY_IN(status, model->error, "%s", location);
    return YOKE_OK;
}
