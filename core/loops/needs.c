#include "core/loops/needs.h"

#include "core/data/set.h"
#include "core/loops/footprint.h"

static void mark_own_elements(uint64_t *bits, const struct loop_needs *needs,
                              const int64_t reach[3])
{
    for (int64_t i = 0; i < needs->boxes.count; i++) {
        const struct slice slice = loop_slice(needs->loop, &needs->boxes.items[i]);
        slice_mark(&slice, needs->loop->over.set, reach, bits);
    }
}

static void mark_stencil(uint64_t *bits, const struct loop_needs *needs, const yoke_arg *stencil)
{
    const int64_t radius = stencil->radius;
    if (!stencil->is_star)
        mark_own_elements(bits, needs, (int64_t[]){radius, radius, radius});
    for (int axis = 0; axis < 3 && stencil->is_star; axis++) {
        int64_t reach[3] = {0};
        reach[axis] = radius;
        mark_own_elements(bits, needs, reach);
    }
}

struct marking {
    uint64_t *bits;
    const struct set *set;
    const struct cuts *cuts;
    int owner;
};

static void mark_target(const struct touch *touch, void *context)
{
    const struct marking *marking = context;
    const int64_t place = set_is_grid(marking->set) ? touch->target : touch->position;
    if (!marking->cuts || cuts_owner(marking->cuts, marking->set, touch->target) == marking->owner)
        area_mark(marking->bits, place, place + 1);
}

static void mark_targets(uint64_t *bits, const struct loop_needs *needs, const struct arg *arg)
{
    struct marking marking = {bits, arg->data->set,
                              loop_reduces_through_map(needs->loop, arg->data) ? needs->cuts : NULL,
                              needs->owner};
    for (int64_t i = 0; i < needs->boxes.count; i++)
        footprint_walk((struct footprint){needs->loop, arg, &needs->boxes.items[i]}, mark_target,
                       &marking);
}

static void mark(uint64_t *bits, const void *context)
{
    const struct need *need = context;
    const struct loop_needs *needs = need->context;
    const struct loop *loop = needs->loop;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->positions == need->store || arg->weights == need->store)
            mark_own_elements(bits, needs, (int64_t[3]){0});
        else if (arg->data == need->store &&
                 (arg->map || loop_reduces_through_map(loop, arg->data)))
            mark_targets(bits, needs, arg);
        else if (arg->data == need->store)
            mark_stencil(bits, needs, &arg->form); /* a direct argument is one of radius 0 */
}

static void add(struct loop_needs *needs, struct need added)
{
    struct need *need = needs->items;
    while (need < needs->items + needs->count && need->store != added.store)
        need++;
    if (!added.store)
        return;
    added.mark = mark;
    added.context = needs;
    added.is_whole |= need->is_whole;
    needs->count += need == needs->items + needs->count;
    *need = added;
}

yoke_status loop_needs_find(struct loop_needs *needs, yoke_error *error)
{
    const struct loop *loop = needs->loop;
    YOKE_TRY(ALLOCATE(needs->items, 3 * loop->arg_count, error));
    const bool runs_over_all = needs->boxes.elements == loop->over.set->size;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        const bool is_global = arg->form.access == YOKE_GLOBAL || arg->form.access == YOKE_INDEX;
        const bool is_own =
            !arg->map && !(needs->cuts && loop_reduces_through_map(loop, arg->data));
        add(needs, (struct need){.store = arg->data,
                                 .reads = arg_reads(&arg->form),
                                 .writes = arg->form.mode != YOKE_READ,
                                 .is_whole = is_global || (runs_over_all && is_own)});
        add(needs,
            (struct need){.store = arg->positions, .reads = true, .is_whole = runs_over_all});
        add(needs, (struct need){.store = arg->weights, .reads = true, .is_whole = runs_over_all});
    }
    return YOKE_OK;
}

void loop_needs_borrow(struct loop_needs *needs)
{
    const struct loop *loop = needs->loop;
    for (struct need *need = needs->items; need < needs->items + needs->count; need++)
        for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
            if (arg->data == need->store && !loop_reduces_through_map(loop, arg->data)) {
                need->reads &= !yoke_mode_reduces(arg->form.mode);
                need->writes = false;
            }
}

void loop_needs_free(struct loop_needs *needs)
{
    free(needs->boxes.items);
    free(needs->items);
    *needs = (struct loop_needs){0};
}
