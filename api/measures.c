#include "api/entry.h"
#include "core/steps/measure.h"

static yoke_status measure(yoke_mode mode, yoke_field *field, yoke_field *other, yoke_type type,
                           int64_t count, void *values)
{
    yoke_engine *engine = field ? field->model->engine : NULL;
    COLLECTIVE(engine, values);
    yoke_field *result;
    const yoke_status status = measure_run(mode, field, other, &result);
    return status == YOKE_OK ? yoke_read(result, type, count, values) : CONCLUDE(engine, status);
}

yoke_status yoke_sum(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    return measure(YOKE_SUM, field, NULL, type, count, values);
}

yoke_status yoke_min(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    return measure(YOKE_MIN, field, NULL, type, count, values);
}

yoke_status yoke_max(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    return measure(YOKE_MAX, field, NULL, type, count, values);
}

yoke_status yoke_dot(yoke_field *a, yoke_field *b, double *product)
{
    yoke_engine *engine = a ? a->model->engine : NULL;
    COLLECTIVE(engine, b && product);
    return measure(YOKE_SUM, a, b, YOKE_DOUBLE, 1, product);
}

yoke_status yoke_norm(yoke_field *field, double *norm)
{
    YOKE_TRY(yoke_dot(field, field, norm));
    *norm = sqrt(*norm);
    return YOKE_OK;
}
