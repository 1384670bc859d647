/* Data that the program has spread over its ranks in its own way. */
#include <inttypes.h>

#include "api/entry.h"
#include "core/base/numbers.h"
#include "core/data/map.h"
#include "core/data/set.h"
#include "core/plan/review.h"
#include "core/run/lifecycle.h"
#include "core/spread/values.h"

static yoke_status refuse_element(int64_t element, int64_t total, const char *set,
                                  yoke_error *error)
{
    return YOKE_FAIL(error, YOKE_INVALID,
                     "the part holds the element %" PRId64 ", but '%s' has %" PRId64
                     ", counted from 0",
                     element, set, total);
}

/* The caller frees the items, whatever happens. */
static yoke_status list_part(yoke_part part, int64_t total, const char *set, struct spans *named,
                             yoke_error *error)
{
    if (part.count < 0)
        return YOKE_FAIL(error, YOKE_INVALID, "a part cannot have %" PRId64 " elements",
                         part.count);
    for (int64_t i = 0; part.elements && i < part.count; i++) {
        if (part.elements[i] < 0 || part.elements[i] >= total)
            return refuse_element(part.elements[i], total, set, error);
        YOKE_TRY(spans_add(named, part.elements[i], 1, error));
    }
    if (part.elements || part.count == 0)
        return YOKE_OK;
    if (part.first < 0 || part.first > total - part.count)
        return refuse_element(part.first < 0 || part.first > total ? part.first : total, total, set,
                              error);
    return spans_add(named, part.first, part.count, error);
}

/* A part's values on their way, in the field's own type. */
struct passing {
    struct spans named;
    void *values;
    int64_t count;
};

static yoke_status begin(const yoke_field *field, yoke_part part, yoke_type type,
                         struct passing *passing)
{
    const struct store *store = field->store;
    yoke_error *error = field->model->error;
    YOKE_TRY(check_type(type, error));
    if (field->is_global)
        return YOKE_FAIL(error, YOKE_INVALID, "a global is whole on every rank, and has no parts");
    YOKE_TRY(list_part(part, store->set->total, store->set->name, &passing->named, error));
    passing->count = part.count * store->array.dim;
    passing->values = allocate(part.count, store_element_size(store), error);
    return passing->values ? YOKE_OK : YOKE_NO_MEMORY;
}

static yoke_status end(const yoke_field *field, struct passing *passing, yoke_status status)
{
    free(passing->named.items);
    free(passing->values);
    YOKE_TRY_IN(status, field->model->error, "'%s'", field->name);
    return YOKE_OK;
}

static yoke_status read_part(yoke_field *field, yoke_part part, yoke_type type, void *values,
                             struct passing *passing)
{
    yoke_engine *engine = field->model->engine;
    YOKE_TRY(engine_wait(engine));
    YOKE_TRY(ranks_agree(&engine->ranks, begin(field, part, type, passing)));
    review_note_visit(field, false);
    YOKE_TRY(values_read(field->store, &passing->named, passing->values));
    return ranks_agree(&engine->ranks,
                       numbers_convert(yoke_field_type(field), passing->values, type, values,
                                       passing->count, &engine->error));
}

yoke_status yoke_read_part(yoke_field *field, yoke_part part, yoke_type type, void *values)
{
    yoke_engine *engine = field ? field->model->engine : NULL;
    COLLECTIVE(engine, values || part.count <= 0);
    struct passing passing = {0};
    return CONCLUDE(engine, end(field, &passing, read_part(field, part, type, values, &passing)));
}

static yoke_status write_part(yoke_field *field, yoke_part part, yoke_type type, const void *values,
                              struct passing *passing)
{
    yoke_engine *engine = field->model->engine;
    YOKE_TRY(queue_flush(&engine->queue));
    yoke_status status = begin(field, part, type, passing);
    if (status == YOKE_OK)
        status = numbers_convert(type, values, yoke_field_type(field), passing->values,
                                 passing->count, &engine->error);
    YOKE_TRY(ranks_agree(&engine->ranks, status));
    review_note_visit(field, false);
    review_note_visit(field, true);
    field->is_from_mesh = false;
    return values_write(field->store, &passing->named, passing->values);
}

yoke_status yoke_write_part(yoke_field *field, yoke_part part, yoke_type type, const void *values)
{
    yoke_engine *engine = field ? field->model->engine : NULL;
    COLLECTIVE(engine, values || part.count <= 0);
    struct passing passing = {0};
    return CONCLUDE(engine, end(field, &passing, write_part(field, part, type, values, &passing)));
}

/* The rows of a set, which the ranks' parts must cover. */
struct rows {
    const char *set;
    int64_t total;
    size_t size;
    const void *given;
    void *home; /* the caller frees it */
};

static yoke_status check_covered(const struct route *route, const char *set)
{
    const struct span home = home_block(route->ranks, route->total), *asked = route->asked.records;
    char *is_given;
    YOKE_TRY(ALLOCATE(is_given, home.count + 1, route->ranks->error));
    for (int64_t i = 0; i < route->asked.count; i++)
        memset(is_given + asked[i].first - home.first, true, asked[i].count);
    const int64_t missing = (int64_t)strlen(is_given);
    free(is_given);
    if (missing < home.count)
        return YOKE_FAIL(route->ranks->error, YOKE_INVALID,
                         "no rank's part holds the element %" PRId64 " of '%s'",
                         home.first + missing, set);
    return YOKE_OK;
}

static yoke_status bring_home(struct ranks *ranks, yoke_part part, struct rows *rows)
{
    struct spans named = {0};
    struct route route = {0};
    yoke_status status =
        ranks_agree(ranks, list_part(part, rows->total, rows->set, &named, ranks->error));
    if (status == YOKE_OK)
        status = route_make(ranks, rows->total, &named, &route);
    if (status == YOKE_OK)
        status = ranks_agree(ranks, check_covered(&route, rows->set));
    if (status == YOKE_OK)
        rows->home = allocate(home_block(ranks, rows->total).count, rows->size, ranks->error);
    if (status == YOKE_OK)
        status =
            rows->home ? route_push(&route, rows->size, rows->given, rows->home) : YOKE_NO_MEMORY;
    route_free(&route);
    free(named.items);
    return status;
}

yoke_status yoke_add_map_part(yoke_engine *engine, const char *name, const char *from,
                              const char *to, int arity, yoke_part part, yoke_type type,
                              const void *entries)
{
    COLLECTIVE(engine, name && from && to && (entries || part.count <= 0));
    struct map *map;
    YOKE_TRY(check_type(type, &engine->error));
    YOKE_TRY(map_declare(&engine->model, name, from, to, arity, &map));
    struct rows rows = {from, map->from->total, arity * yoke_type_size(type), entries, NULL};
    yoke_status status = bring_home(&engine->ranks, part, &rows);
    if (status == YOKE_OK)
        status = map_define(&engine->model, map, type, rows.home);
    free(rows.home);
    return CONCLUDE(engine, status);
}

yoke_status yoke_add_points_part(yoke_engine *engine, const char *name, const char *grid,
                                 int64_t count, yoke_part part, const double *at)
{
    COLLECTIVE(engine, name && grid && (at || part.count <= 0));
    struct set *in;
    YOKE_TRY(grid_find(&engine->model, grid, &in));
    YOKE_TRY(set_check_size(count, &engine->error));
    struct rows rows = {name, count, in->space.axes * sizeof *at, at, NULL};
    yoke_status status = bring_home(&engine->ranks, part, &rows);
    if (status == YOKE_OK)
        status = points_add(&engine->model, name, in, count, rows.home);
    free(rows.home);
    return CONCLUDE(engine, status);
}
