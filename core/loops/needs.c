#include "core/loops/needs.h"

#include "core/data/set.h"
#include "core/loops/footprint.h"

static void mark_own_elements(uint64_t *bits, const struct loop_needs *needs,
                              const int64_t reach[3])
{
    for (int64_t i = 0; i < needs->boxes.count; i++) {
        struct slice slice;
        memcpy(slice.start, needs->boxes.items[i].start, sizeof slice.start);
        memcpy(slice.count, needs->boxes.items[i].count, sizeof slice.count);
        memcpy(slice.step, needs->loop->signature.step, sizeof slice.step);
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
    bool is_grid;
};

static void mark_target(const struct touch *touch, void *context)
{
    const struct marking *marking = context;
    const int64_t place = marking->is_grid ? touch->target : touch->position;
    area_mark(marking->bits, place, place + 1);
}

static void mark_targets(uint64_t *bits, const struct loop_needs *needs, const struct arg *arg)
{
    struct marking marking = {bits, set_is_grid(arg->map->to)};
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
        else if (arg->data == need->store && arg->map)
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

yoke_status loop_needs_find(const struct loop *loop, struct loop_needs *needs, yoke_error *error)
{
    *needs = (struct loop_needs){.loop = loop};
    YOKE_TRY(selection_boxes(&loop->over, &needs->boxes, error));
    YOKE_TRY(ALLOCATE(needs->items, 3 * loop->arg_count, error));
    const bool runs_over_all = needs->boxes.elements == loop->over.set->size;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        const bool is_global = arg->form.access == YOKE_GLOBAL || arg->form.access == YOKE_INDEX;
        add(needs, (struct need){.store = arg->data,
                                 .reads = arg_reads(&arg->form),
                                 .writes = arg->form.mode != YOKE_READ,
                                 .is_whole = is_global || (runs_over_all && !arg->map)});
        add(needs,
            (struct need){.store = arg->positions, .reads = true, .is_whole = runs_over_all});
        add(needs, (struct need){.store = arg->weights, .reads = true, .is_whole = runs_over_all});
    }
    return YOKE_OK;
}

void loop_needs_free(struct loop_needs *needs)
{
    free(needs->boxes.items);
    free(needs->items);
    *needs = (struct loop_needs){0};
}
