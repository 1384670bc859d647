#include "core/chains/wraps.h"

static bool needs_wrap(const struct arg *arg)
{
    const bool *wraps = arg->form.access == YOKE_STENCIL ? arg->data->set->wraps : NULL;
    return wraps && (wraps[0] || wraps[1] || wraps[2]);
}

/* Goes back to where the store's values were last changed or wrapped. NULL if that was a wrap, or
 * if no loop has used them since. */
static const struct visit *find_awaited(const struct visit *first, const struct visit *visit,
                                        const struct store *store)
{
    const struct visit *latest = NULL;
    while (visit > first) {
        visit--;
        const struct loop *loop = visit_is_loop(visit) ? visit_loop(visit) : NULL;
        store = store_before(visit, store);
        if (visit->step->kind == STEP_COPY && visit->step->fields[0]->store == store)
            return latest;
        for (int i = 0; loop && i < loop->arg_count; i++) {
            if (loop->args[i].data != store)
                continue;
            if (needs_wrap(&loop->args[i]))
                return NULL;
            latest = latest ? latest : visit;
            if (loop->args[i].form.mode != YOKE_READ)
                return latest;
        }
    }
    return latest;
}

void wraps_foresee(const struct visit *first, struct visit *visit)
{
    const struct loop *loop = visit_loop(visit);
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        const struct visit *awaited =
            needs_wrap(arg) ? find_awaited(first, visit, arg->data) : NULL;
        if (awaited && !wrap_parts(awaited, visit)) {
            visit->wraps = arg->data;
            visit->wrap_awaits = awaited;
        }
    }
}
