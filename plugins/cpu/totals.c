#include "plugins/cpu/totals.h"

#include "plugins/cpu/values.h"

/* A sum of nothing is +0. */
static union total identity(const struct reduction *reduction)
{
    return reduction->mode == YOKE_MIN || reduction->mode == YOKE_MAX
               ? value_identity(reduction->type, reduction->mode)
               : (union total){0};
}

static union total combine(const struct reduction *reduction, union total a, union total b)
{
    return value_combine(reduction->type, reduction->mode, a, b);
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
            char *at = value_address(global, 0, c);
            value_store(type, at,
                        is_fresh ? total : combine(reduction, value_load(type, at), total));
        }
    }
}
