#include "plugins/cpu/totals.h"

#include <math.h>

static union total identity(const struct reduction *reduction)
{
    const bool is_min = reduction->mode == YOKE_MIN, is_max = reduction->mode == YOKE_MAX;
    if (yoke_type_is_real(reduction->type))
        return (union total){.real = is_min ? INFINITY : is_max ? -INFINITY : 0};
    const int64_t greatest = reduction->type == YOKE_INT ? INT32_MAX : INT64_MAX;
    return (union total){.whole = is_min ? greatest : is_max ? -greatest - 1 : 0};
}

static union total combine(const struct reduction *reduction, union total a, union total b)
{
    const bool is_real = yoke_type_is_real(reduction->type);
    if (reduction->mode == YOKE_MIN)
        return (is_real ? b.real < a.real || isnan(b.real) : b.whole < a.whole) ? b : a;
    if (reduction->mode == YOKE_MAX)
        return (is_real ? b.real > a.real || isnan(b.real) : b.whole > a.whole) ? b : a;
    return is_real ? (union total){.real = a.real + b.real}
                   : (union total){.whole = (int64_t)((uint64_t)a.whole + (uint64_t)b.whole)};
}

static union total load(yoke_type type, const void *values, int i)
{
    if (yoke_type_is_real(type))
        return (union total){.real = type == YOKE_FLOAT ? ((const float *)values)[i]
                                                        : ((const double *)values)[i]};
    return (union total){.whole = type == YOKE_INT ? ((const int32_t *)values)[i]
                                                   : ((const int64_t *)values)[i]};
}

static void store(yoke_type type, void *values, int i, union total total)
{
    if (type == YOKE_DOUBLE)
        ((double *)values)[i] = total.real;
    else if (type == YOKE_FLOAT)
        ((float *)values)[i] = (float)total.real;
    else if (type == YOKE_INT)
        ((int32_t *)values)[i] = (int32_t)total.whole;
    else
        ((int64_t *)values)[i] = total.whole;
}

void totals_begin(const yoke_kernel *kernel, union total *totals)
{
    for (int r = 0; r < kernel->reduction_count; r++) {
        const struct reduction reduction = kernel->reductions[r];
        const union total start = identity(&reduction);
        for (int i = 0; i < reduction.dim * reduction.lanes; i++)
            totals[reduction.offset + i] = start;
    }
}

void totals_fold(const yoke_kernel *kernel, union total *totals)
{
    for (int r = 0; r < kernel->reduction_count; r++) {
        const struct reduction reduction = kernel->reductions[r];
        for (int c = 0; c < reduction.dim; c++) {
            union total *lanes = totals + reduction.offset + c * reduction.lanes;
            for (int half = reduction.lanes / 2; half > 0; half /= 2)
                for (int lane = 0; lane < half; lane++)
                    lanes[lane] = combine(&reduction, lanes[lane], lanes[half + lane]);
        }
    }
}

/* A global may stand in a loop twice, and then only the first of them starts it afresh. */
static bool starts_afresh(const yoke_launch *launch, const struct reduction *reduction)
{
    for (const struct reduction *earlier = launch->work->kernel->reductions; earlier < reduction;
         earlier++)
        if (launch->bindings[earlier->arg].data == launch->bindings[reduction->arg].data)
            return false;
    return reduction->mode != YOKE_INC;
}

void totals_finish(const yoke_launch *launch, const union total *totals, int64_t stride,
                   int workers)
{
    for (int r = 0; r < launch->work->kernel->reduction_count; r++) {
        const struct reduction *reduction = &launch->work->kernel->reductions[r];
        const yoke_buffer *global = launch->bindings[reduction->arg].data;
        /* Asked of the buffer, since loops that differ only in this share a kernel. */
        const bool is_widened = reduction->type == YOKE_FLOAT && global->value_size > sizeof(float);
        const yoke_type type = is_widened ? YOKE_DOUBLE : reduction->type;
        const bool is_fresh = starts_afresh(launch, reduction);
        for (int c = 0; c < reduction->dim; c++) {
            const union total *folded = totals + reduction->offset + c * reduction->lanes;
            union total total = folded[0];
            for (int worker = 1; worker < workers; worker++)
                total = combine(reduction, total, folded[worker * stride]);
            store(type, global->values, c,
                  is_fresh ? total : combine(reduction, load(type, global->values, c), total));
        }
    }
}
