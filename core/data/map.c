#include "core/data/map.h"

#include <inttypes.h>

#include "core/base/numbers.h"
#include "core/data/set.h"

static yoke_status make_positions(const void *context, void *values, yoke_error *error)
{
    (void)error;
    const struct map *map = context;
    const bool is_narrow = map->positions->array.type == YOKE_INT;
    for (int64_t element = 0, i = 0; element < map->from->size; element++)
        for (int slot = 0; slot < map->arity; slot++, i++) {
            const int64_t position = set_position(map->to, map_target(map, element, slot));
            if (is_narrow)
                ((int32_t *)values)[i] = (int32_t)position;
            else
                ((int64_t *)values)[i] = position;
        }
    return YOKE_OK;
}

yoke_status map_create(struct model *model, const char *name, struct set *from, struct set *to,
                       int arity, struct map **created)
{
    struct map *map;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, map, 1, model->error));
    const yoke_type type = to->total <= INT32_MAX ? YOKE_INT : YOKE_LONG;
    const struct span home = set_home(model, from);
    *map = (struct map){.from = from,
                        .to = to,
                        .arity = arity,
                        .type = type,
                        .first_row = home.first,
                        .row_count = home.count};
    YOKE_TRY(arena_copy(&model->arena, name, &map->name, model->error));
    /* Padding may yet take a grid's positions past 32 bits. */
    YOKE_TRY(model_add_store(model, map->name, from, set_is_grid(to) ? YOKE_LONG : type, arity,
                             &map->positions));
    map->positions->holdings.make = make_positions;
    map->positions->holdings.context = map;
    map->positions->target = to;
    map->positions->follows_layout = true;
    *created = map;
    return YOKE_OK;
}

yoke_status map_declare(struct model *model, const char *name, const char *from, const char *to,
                        int arity, struct map **map)
{
    struct set *source, *target;
    YOKE_TRY(registry_admit(&model->maps, name, model->error));
    YOKE_TRY(FIND(&model->sets, from, source, model->error));
    YOKE_TRY(FIND(&model->sets, to, target, model->error));
    if (arity < 1 || arity > DIM_LIMIT)
        return YOKE_FAIL(model->error, YOKE_INVALID, "an arity is from 1 to %d, not %d", DIM_LIMIT,
                         arity);
    ranks_note(model->ranks, "map %s %s %s %d", name, from, to, arity);
    return map_create(model, name, source, target, arity, map);
}

static yoke_status check_rows(const struct map *map, yoke_error *error)
{
    for (int64_t row = 0; row < map->row_count; row++)
        for (int slot = 0; slot < map->arity; slot++) {
            const int64_t target = map_entry(map, map->rows, row, slot);
            if (target >= 0 && target < map->to->total)
                continue;
            return YOKE_FAIL(error, YOKE_INVALID,
                             "map '%s' has the entry %" PRId64 " in row %" PRId64 ", slot %d, but "
                             "'%s' has %" PRId64 " elements, counted from 0",
                             map->name, target, map->first_row + row, slot, map->to->name,
                             map->to->total);
        }
    return YOKE_OK;
}

void map_hold(struct map *map, const void *rows, void *owned)
{
    map->rows = rows;
    map->owned = owned;
    if (!map->from->share)
        map->entries = (void *)rows;
}

void map_free(struct map *map)
{
    if (map->from->share)
        free(map->entries);
    free(map->owned);
}

static yoke_status take_rows(struct map *map, yoke_type type, const void *rows, yoke_error *error)
{
    const int64_t count = map->row_count * map->arity;
    void *own = allocate(count, yoke_type_size(map->type), error);
    if (!own)
        return YOKE_NO_MEMORY;
    map_hold(map, own, own);
    YOKE_TRY_IN(numbers_convert(type, rows, map->type, own, count, error), error,
                "an entry of map '%s' is no element of '%s'", map->name, map->to->name);
    return check_rows(map, error);
}

yoke_status map_check_count(const struct map *map, int64_t count, yoke_error *error)
{
    if (count == map->from->total * map->arity)
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "map '%s' has %" PRId64 " entries (%d for each of the %" PRId64
                     " in '%s'), not %" PRId64,
                     map->name, map->from->total * map->arity, map->arity, map->from->total,
                     map->from->name, count);
}

yoke_status map_define(struct model *model, struct map *map, yoke_type type, const void *rows)
{
    yoke_status status = ranks_agree(model->ranks, take_rows(map, type, rows, model->error));
    if (status == YOKE_OK)
        status = registry_add(&model->maps, map, model->error);
    if (status != YOKE_OK)
        map_free(map);
    return status;
}

yoke_status map_require(struct model *model, struct map *map)
{
    return map->rows ? YOKE_OK : map->make(model, map);
}
