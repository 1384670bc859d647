#include "api/entry.h"
#include "core/steps/measure.h"

static yoke_status measure(struct measure wanted, yoke_type type, int64_t count, void *values)
{
    yoke_engine *engine = wanted.field ? wanted.field->model->engine : NULL;
    COLLECTIVE(engine, values);
    yoke_field *result;
    const yoke_status status = measure_run(wanted, &result);
    return status == YOKE_OK ? yoke_read(result, type, count, values) : CONCLUDE(engine, status);
}

yoke_status yoke_sum(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    return measure((struct measure){YOKE_SUM, .field = field}, type, count, values);
}

yoke_status yoke_min(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    return measure((struct measure){YOKE_MIN, .field = field}, type, count, values);
}

yoke_status yoke_max(yoke_field *field, yoke_type type, int64_t count, void *values)
{
    return measure((struct measure){YOKE_MAX, .field = field}, type, count, values);
}

yoke_status yoke_dot(yoke_field *a, yoke_field *b, double *product)
{
    yoke_engine *engine = a ? a->model->engine : NULL;
    COLLECTIVE(engine, b && product);
    return measure((struct measure){YOKE_SUM, .field = a, .other = b}, YOKE_DOUBLE, 1, product);
}

/* Where squares of doubles overflow or are lost, they are summed again at a scale where none that
 * matters can be. Those of the other types always fit. */
yoke_status yoke_norm(yoke_field *field, double *norm)
{
    enum {
        RESCALING = 600
    };
    YOKE_TRY(yoke_dot(field, field, norm));
    const int exponent = yoke_field_type(field) != YOKE_DOUBLE ? 0
                         : isinf(*norm)                        ? -RESCALING
                         : *norm < 0x1p-900                    ? RESCALING
                                                               : 0;
    if (exponent)
        YOKE_TRY(measure((struct measure){YOKE_SUM, field, field, .exponent = exponent},
                         YOKE_DOUBLE, 1, norm));
    *norm = ldexp(sqrt(*norm), -exponent);
    return YOKE_OK;
}
