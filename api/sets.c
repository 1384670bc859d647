#include <inttypes.h>

#include "api/entry.h"
#include "core/base/numbers.h"
#include "core/data/load.h"
#include "core/data/map.h"
#include "core/data/mesh_model.h"
#include "core/data/set.h"
#include "core/mesh/converted.h"

yoke_status yoke_add_set(yoke_engine *engine, const char *name, int64_t size)
{
    COLLECTIVE(engine, name);
    struct set *set;
    return CONCLUDE(engine, set_add(&engine->model, name, size, &set));
}

yoke_status yoke_load_set(yoke_engine *engine, const char *name, const char *location)
{
    COLLECTIVE(engine, name && location);
    return CONCLUDE(engine, load_set(&engine->model, name, location));
}

yoke_status yoke_add_grid(yoke_engine *engine, const char *name, int axes, const int64_t *shape,
                          const bool *periodic, const double *spacing, const double *origin)
{
    COLLECTIVE(engine, name && shape);
    return CONCLUDE(engine, grid_add(&engine->model, name, axes, shape, periodic, spacing, origin));
}

yoke_status yoke_grid_shape(yoke_engine *engine, const char *grid, int *axes, int64_t shape[3])
{
    REQUIRE(engine, grid && axes);
    struct set *found;
    YOKE_TRY(grid_find(&engine->model, grid, &found));
    *axes = found->space.axes;
    if (shape)
        memcpy(shape, found->shape + grid_first_axis(found), *axes * sizeof *shape);
    return YOKE_OK;
}

yoke_status yoke_add_points(yoke_engine *engine, const char *name, const char *grid, int64_t count,
                            const double *at)
{
    COLLECTIVE(engine, name && grid && (at || !count));
    struct set *in;
    YOKE_TRY(grid_find(&engine->model, grid, &in));
    const int64_t first = count > 0 ? home_block(&engine->ranks, count).first : 0;
    return CONCLUDE(engine, points_add(&engine->model, name, in, count,
                                       first ? at + first * in->space.axes : at));
}

yoke_status yoke_load_points(yoke_engine *engine, const char *name, const char *grid,
                             const char *location)
{
    COLLECTIVE(engine, name && grid && location);
    struct set *in;
    YOKE_TRY(grid_find(&engine->model, grid, &in));
    return CONCLUDE(engine, load_points(&engine->model, name, in, location));
}

yoke_status yoke_add_mesh(yoke_engine *engine, const char *path)
{
    COLLECTIVE(engine, path);
    return CONCLUDE(engine, model_add_mesh(&engine->model, path));
}

yoke_status yoke_convert_mesh(yoke_engine *engine, const char *from, const char *to)
{
    COLLECTIVE(engine, from && to);
    struct ranks *ranks = &engine->ranks;
    return CONCLUDE(
        engine,
        ranks_agree(ranks, ranks->rank == 0 ? mesh_convert(from, to, &engine->error) : YOKE_OK));
}

yoke_status yoke_add_marker(yoke_engine *engine, const char *name, const char *set, int64_t count,
                            const int64_t *elements)
{
    COLLECTIVE(engine, name && set && (elements || !count));
    struct model *model = &engine->model;
    struct set *marked;
    struct marker marker = {.count = count};
    int32_t *copy;
    YOKE_TRY(FIND(&model->sets, set, marked, &engine->error));
    if (count < 0)
        return YOKE_FAIL(&engine->error, YOKE_INVALID, "a marker cannot have %" PRId64 " elements",
                         count);
    YOKE_TRY(arena_copy(&model->arena, name, &marker.name, &engine->error));
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, copy, count, &engine->error));
    YOKE_TRY(numbers_convert(YOKE_LONG, elements, YOKE_INT, copy, count, &engine->error));
    marker.elements = copy;
    return CONCLUDE(engine, set_add_marker(model, marked, marker));
}

yoke_status yoke_count_elements(yoke_engine *engine, const char *set, int64_t *count)
{
    REQUIRE(engine, set && count);
    const struct set *found;
    YOKE_TRY(FIND(&engine->model.sets, set, found, &engine->error));
    *count = found->total;
    return YOKE_OK;
}

yoke_status yoke_add_map(yoke_engine *engine, const char *name, const char *from, const char *to,
                         int arity, yoke_type type, int64_t count, const void *entries)
{
    COLLECTIVE(engine, name && from && to && (entries || !count));
    struct map *map;
    YOKE_TRY(check_type(type, &engine->error));
    YOKE_TRY(map_declare(&engine->model, name, from, to, arity, &map));
    YOKE_TRY(map_check_count(map, count, &engine->error));
    const int64_t skipped = map->first_row * arity * (int64_t)yoke_type_size(type);
    return CONCLUDE(engine, map_define(&engine->model, map, type,
                                       skipped ? (const char *)entries + skipped : entries));
}

yoke_status yoke_load_map(yoke_engine *engine, const char *name, const char *from, const char *to,
                          int arity, const char *location)
{
    COLLECTIVE(engine, name && from && to && location);
    struct map *map;
    YOKE_TRY(map_declare(&engine->model, name, from, to, arity, &map));
    return CONCLUDE(engine, load_map(&engine->model, map, location));
}

static yoke_status read_map(struct model *model, struct map *map, yoke_type type, void *entries)
{
    const int64_t count = map->row_count * map->arity, total = map->from->total;
    YOKE_TRY(map_require(model, map));
    if (!map->from->share)
        return numbers_convert(map->type, map->rows, type, entries, count, model->error);
    const struct spans all = spans_of_one(&(struct span){0, total});
    void *rows = allocate(count, yoke_type_size(type), model->error);
    yoke_status status =
        rows ? numbers_convert(map->type, map->rows, type, rows, count, model->error)
             : YOKE_NO_MEMORY;
    status = ranks_agree(model->ranks, status);
    if (status == YOKE_OK)
        status =
            home_pull(model->ranks, total, &all, map->arity * yoke_type_size(type), rows, entries);
    free(rows);
    return status;
}

yoke_status yoke_read_map(yoke_engine *engine, const char *name, yoke_type type, int64_t count,
                          void *entries)
{
    COLLECTIVE(engine, name && (entries || !count));
    struct map *map;
    YOKE_TRY(check_type(type, &engine->error));
    YOKE_TRY(FIND(&engine->model.maps, name, map, &engine->error));
    YOKE_TRY(map_check_count(map, count, &engine->error));
    return CONCLUDE(engine, read_map(&engine->model, map, type, entries));
}
