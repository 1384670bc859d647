#include <inttypes.h>

#include "api/entry.h"
#include "core/base/numbers.h"
#include "core/data/field.h"
#include "core/data/load.h"
#include "core/plan/review.h"
#include "core/run/lifecycle.h"
#include "core/spread/values.h"

yoke_status yoke_add_field(yoke_engine *engine, const char *name, const char *on, yoke_type type,
                           int dim, yoke_field **field)
{
    REQUIRE(engine, name && on);
    struct set *set;
    YOKE_TRY(FIND(&engine->model.sets, on, set, &engine->error));
    return field_add(&engine->model, name, set, type, dim, field);
}

yoke_status yoke_add_global(yoke_engine *engine, const char *name, yoke_type type, int dim,
                            yoke_field **global)
{
    REQUIRE(engine, name);
    return field_add(&engine->model, name, engine->model.single, type, dim, global);
}

yoke_status yoke_find_field(yoke_engine *engine, const char *name, yoke_field **field)
{
    REQUIRE(engine, name && field);
    return FIND(&engine->model.fields, name, *field, &engine->error);
}

yoke_type yoke_field_type(const yoke_field *field)
{
    return field ? field->store->array.type : YOKE_DOUBLE;
}

int yoke_field_dim(const yoke_field *field)
{
    return field ? field->store->array.dim : 0;
}

int64_t yoke_field_size(const yoke_field *field)
{
    return field ? field->store->set->total : 0;
}

static yoke_engine *engine_of(const yoke_field *field)
{
    return field ? field->model->engine : NULL;
}

/* The caller's array passes through one of the field's own type, if the two differ. */
static yoke_status read_all(const yoke_field *field, yoke_type type, void *values,
                            yoke_error *error)
{
    if (type == yoke_field_type(field))
        return values_read_all(field->store, values);
    void *own = allocate(field_value_count(field), yoke_type_size(yoke_field_type(field)), error);
    yoke_status status = own ? values_read_all(field->store, own) : YOKE_NO_MEMORY;
    if (status == YOKE_OK)
        status = numbers_convert(yoke_field_type(field), own, type, values,
                                 field_value_count(field), error);
    free(own);
    return status;
}

static yoke_status read_field(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    yoke_engine *engine = engine_of(field);
    YOKE_TRY(check_type(type, &engine->error));
    YOKE_TRY(field_check_count(field, count));
    YOKE_TRY(engine_wait(engine));
    review_note_visit(field, false);
    YOKE_TRY_IN(read_all(field, type, values, &engine->error), &engine->error, "'%s'", field->name);
    return YOKE_OK;
}

yoke_status yoke_read(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    yoke_engine *engine = engine_of(field);
    COLLECTIVE(engine, values || !count);
    return CONCLUDE(engine, read_field(field, type, count, values));
}

static void note_written(yoke_field *field)
{
    field->is_from_mesh = false;
    /* The ranks may have been given different values. */
    field->store->holdings.may_differ = field->is_global && field->model->ranks->size > 1;
}

static yoke_status write_all(yoke_field *field, yoke_type type, const void *values,
                             yoke_error *error)
{
    if (type == yoke_field_type(field))
        return values_write_all(field->store, values);
    void *own = allocate(field_value_count(field), yoke_type_size(yoke_field_type(field)), error);
    if (!own)
        return YOKE_NO_MEMORY;
    yoke_status status =
        numbers_convert(type, values, yoke_field_type(field), own, field_value_count(field), error);
    if (status == YOKE_OK)
        status = values_write_all(field->store, own);
    free(own);
    return status;
}

static yoke_status write_field(yoke_field *field, yoke_type type, int64_t count, const void *values)
{
    yoke_engine *engine = engine_of(field);
    YOKE_TRY(check_type(type, &engine->error));
    YOKE_TRY(field_check_count(field, count));
    YOKE_TRY(queue_flush(&engine->queue));
    review_note_visit(field, true);
    YOKE_TRY_IN(write_all(field, type, values, &engine->error), &engine->error, "'%s'",
                field->name);
    note_written(field);
    return YOKE_OK;
}

yoke_status yoke_write(yoke_field *field, yoke_type type, int64_t count, const void *values)
{
    yoke_engine *engine = engine_of(field);
    COLLECTIVE(engine, values || !count);
    return CONCLUDE(engine, write_field(field, type, count, values));
}

static yoke_status fill_field(yoke_field *field, yoke_type type, int64_t count, const void *values)
{
    yoke_engine *engine = engine_of(field);
    const yoke_array *array = &field->store->array;
    YOKE_TRY(check_type(type, &engine->error));
    if (count != 1 && count != array->dim)
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "'%s' has dim %d: give one number, or one per component, not %" PRId64,
                         field->name, array->dim, count);
    union number element[DIM_LIMIT];
    const size_t size = yoke_type_size(array->type);
    YOKE_TRY_IN(numbers_convert(type, values, array->type, element, count, &engine->error),
                &engine->error, "'%s'", field->name);
    for (int64_t component = count; component < array->dim; component++)
        memcpy((char *)element + component * size, element, size);
    YOKE_TRY(queue_flush(&engine->queue));
    YOKE_TRY(values_fill(field->store, element));
    note_written(field);
    return YOKE_OK;
}

yoke_status yoke_fill(yoke_field *field, yoke_type type, int64_t count, const void *values)
{
    yoke_engine *engine = engine_of(field);
    COLLECTIVE(engine, values);
    return CONCLUDE(engine, fill_field(field, type, count, values));
}

static yoke_status load_field(yoke_field *field, const char *location)
{
    yoke_engine *engine = engine_of(field);
    struct store *store = field->store;
    void *values;
    YOKE_TRY(load_values(&engine->model, location, store->set, store->array.type, store->array.dim,
                         &values));
    yoke_status status = queue_flush(&engine->queue);
    if (status == YOKE_OK)
        status = values_write_home(store, values);
    field->is_from_mesh &= status != YOKE_OK;
    free(values);
    return status;
}

yoke_status yoke_load(yoke_field *field, const char *location)
{
    yoke_engine *engine = engine_of(field);
    COLLECTIVE(engine, location);
    return CONCLUDE(engine, load_field(field, location));
}
