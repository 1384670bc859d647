#include <inttypes.h>

#include "api/entry.h"
#include "core/base/numbers.h"
#include "core/data/field.h"
#include "core/data/load.h"
#include "core/memory/store.h"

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
    return field ? field->store->set->size : 0;
}

static yoke_engine *engine_of(const yoke_field *field)
{
    return field ? field->model->engine : NULL;
}

/* The caller's array passes through one of the field's own type, if the two differ. */
static yoke_status read_converted(const yoke_field *field, yoke_type type, void *values,
                                  yoke_error *error)
{
    void *own;
    YOKE_TRY(store_fetch(field->store, &own));
    const yoke_status status =
        numbers_convert(yoke_field_type(field), own, type, values, field_value_count(field), error);
    free(own);
    return status;
}

yoke_status yoke_read(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    yoke_engine *engine = engine_of(field);
    REQUIRE(engine, values || !count);
    YOKE_TRY(check_type(type, &engine->error));
    YOKE_TRY(field_check_count(field, count));
    YOKE_TRY(engine_wait(engine));
    YOKE_TRY_IN(type == yoke_field_type(field)
                    ? store_read(field->store, values)
                    : read_converted(field, type, values, &engine->error),
                &engine->error, "'%s'", field->name);
    return YOKE_OK;
}

static yoke_status write_converted(yoke_field *field, yoke_type type, const void *values,
                                   yoke_error *error)
{
    void *own = allocate(field_value_count(field), yoke_type_size(yoke_field_type(field)), error);
    if (!own)
        return YOKE_NO_MEMORY;
    yoke_status status =
        numbers_convert(type, values, yoke_field_type(field), own, field_value_count(field), error);
    if (status == YOKE_OK)
        status = store_write(field->store, own);
    free(own);
    return status;
}

yoke_status yoke_write(yoke_field *field, yoke_type type, int64_t count, const void *values)
{
    yoke_engine *engine = engine_of(field);
    REQUIRE(engine, values || !count);
    YOKE_TRY(check_type(type, &engine->error));
    YOKE_TRY(field_check_count(field, count));
    YOKE_TRY(queue_flush(&engine->queue));
    YOKE_TRY_IN(type == yoke_field_type(field)
                    ? store_write(field->store, values)
                    : write_converted(field, type, values, &engine->error),
                &engine->error, "'%s'", field->name);
    return YOKE_OK;
}

yoke_status yoke_fill(yoke_field *field, yoke_type type, int64_t count, const void *values)
{
    yoke_engine *engine = engine_of(field);
    REQUIRE(engine, values);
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
    return store_fill(field->store, element);
}

yoke_status yoke_load(yoke_field *field, const char *location)
{
    yoke_engine *engine = engine_of(field);
    REQUIRE(engine, location);
    const struct store *store = field->store;
    void *values;
    YOKE_TRY(load_values(location, store->set, store->array.type, store->array.dim, &values,
                         &engine->error));
    const yoke_status status =
        yoke_write(field, store->array.type, field_value_count(field), values);
    free(values);
    return status;
}
