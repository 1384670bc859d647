#include "core/loops/footprint.h"

#include <math.h>

#include "core/base/prefetch.h"
#include "core/data/map.h"
#include "core/data/set.h"

/* In the user's numbering a walk jumps about, so it asks early for rows, then for their targets. */
PREFETCHER fetch_ahead(const struct map *map, int64_t position)
{
    enum {
        AHEAD = 16
    };
    const int32_t *element_at = map->from->element_at;
    if (!element_at || !map->to->position_of || position + 2L * AHEAD >= map->from->size)
        return;
    __builtin_prefetch((const int32_t *)map->entries +
                       (int64_t)element_at[position + 2L * AHEAD] * map->arity);
    for (int slot = 0; slot < map->arity; slot++)
        __builtin_prefetch(
            &map->to->position_of[map_target(map, element_at[position + AHEAD], slot)]);
}

static void walk_element(const struct footprint *footprint, const int64_t at[3],
                         void (*visit)(const struct touch *, void *), void *context)
{
    const struct set *set = footprint->loop->over.set;
    const struct arg *arg = footprint->arg;
    const int64_t element = set_element(set, at);
    if (!arg->map) {
        visit(&(struct touch){element, element, yoke_position(&set->space, at)}, context);
        return;
    }
    fetch_ahead(arg->map, at[2]);
    for (int slot = 0; slot < arg->form.slots; slot++) {
        const int64_t target = map_target(arg->map, element, arg->form.first_slot + slot);
        visit(&(struct touch){element, target, set_position(arg->map->to, target)}, context);
    }
}

void footprint_walk(struct footprint footprint, void (*visit)(const struct touch *, void *context),
                    void *context)
{
    const int64_t *start = footprint.box->start, *count = footprint.box->count;
    const int64_t *step = footprint.loop->signature.step;
    for (int64_t i = 0; i < count[0]; i++)
        for (int64_t j = 0; j < count[1]; j++)
            for (int64_t k = 0; k < count[2]; k++) {
                const int64_t at[] = {start[0] + i * step[0], start[1] + j * step[1],
                                      start[2] + k * step[2]};
                walk_element(&footprint, at, visit, context);
            }
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* How many nodes of an axis lie within the radius of the slice's. */
static int64_t reach_along(const struct set *grid, const struct slice *slice, int axis,
                           int64_t radius)
{
    const int64_t gaps = slice->count[axis] - 1, first = slice->start[axis];
    const int64_t after = grid->space.shape[axis] - 1 - (first + gaps * slice->step[axis]);
    const int64_t ends = grid->wraps[axis] ? least(first + after, 2 * radius)
                                           : least(first, radius) + least(after, radius);
    return 1 + gaps * least(slice->step[axis], 2 * radius + 1) + ends;
}

static double stencil_reach(const struct loop *loop, const struct boxes *boxes,
                            const yoke_arg *stencil)
{
    double all = 0;
    for (int64_t i = 0; i < boxes->count; i++) {
        const struct slice own = loop_slice(loop, &boxes->items[i]);
        const double centres = (double)yoke_volume(own.count);
        double nodes = centres;
        for (int axis = 0; axis < 3; axis++) {
            const double growth = (double)reach_along(loop->over.set, &own, axis, stencil->radius) /
                                  (double)own.count[axis];
            nodes = stencil->is_star ? nodes + centres * (growth - 1) : nodes * growth;
        }
        all += round(nodes);
    }
    return all;
}

struct tally {
    bool *is_seen;
    int64_t count;
};

static void count_once(const struct touch *touch, void *context)
{
    struct tally *tally = context;
    tally->count += !tally->is_seen[touch->position];
    tally->is_seen[touch->position] = true;
}

static yoke_status mapped_reach(const struct loop *loop, const yoke_field *field,
                                const struct boxes *boxes, double *reach, yoke_error *error)
{
    struct tally tally = {0};
    YOKE_TRY(ALLOCATE(tally.is_seen, field->store->set->space.span, error));
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        for (int64_t i = 0; arg->field == field && i < boxes->count; i++)
            footprint_walk((struct footprint){loop, arg, &boxes->items[i]}, count_once, &tally);
    free(tally.is_seen);
    *reach = fmax(*reach, (double)tally.count);
    return YOKE_OK;
}

/* The elements of `first`'s field that any of the loop's arguments reaches. */
static yoke_status field_reach(const struct loop *loop, const struct arg *first,
                               const struct boxes *boxes, double *reach, yoke_error *error)
{
    bool is_mapped = false;
    *reach = 0;
    for (const struct arg *arg = first; arg < loop->args + loop->arg_count; arg++) {
        if (arg->field != first->field)
            continue;
        is_mapped |= arg->map != NULL;
        *reach =
            fmax(*reach, arg->form.access == YOKE_GLOBAL    ? 1
                         : arg->form.access == YOKE_DIRECT  ? (double)boxes->elements
                         : arg->form.access == YOKE_STENCIL ? stencil_reach(loop, boxes, &arg->form)
                                                            : 0);
    }
    return is_mapped ? mapped_reach(loop, first->field, boxes, reach, error) : YOKE_OK;
}

/* What one row of `first`'s map costs, in the slots that any argument uses. */
static double row_bytes(const struct loop *loop, const struct arg *first)
{
    int used = 0;
    for (int slot = 0; slot < first->map->arity; slot++) {
        bool is_used = false;
        for (const struct arg *arg = first; arg < loop->args + loop->arg_count; arg++)
            is_used |= arg->map == first->map && slot >= arg->form.first_slot &&
                       slot < arg->form.first_slot + arg->form.slots;
        used += is_used;
    }
    return used *
           (double)(yoke_type_size(first->form.map->type) + (first->weights ? sizeof(double) : 0));
}

static bool is_alone_on_field(const struct loop *loop, const struct arg *arg)
{
    int count = 0;
    for (int i = 0; i < loop->arg_count; i++)
        count += loop->args[i].field == arg->field;
    return count == 1;
}

/* A walk takes long, so fields that go the same way through a map share one. */
static int first_with_same_reach(const struct loop *loop, int number)
{
    const struct arg *arg = &loop->args[number];
    const int first = arg->map ? loop_first_with_targets(loop, arg) : number;
    return is_alone_on_field(loop, arg) && is_alone_on_field(loop, &loop->args[first]) ? first
                                                                                       : number;
}

yoke_status footprint_bytes(const struct loop *loop, const struct boxes *boxes, double *bytes,
                            yoke_error *error)
{
    double reaches[ARG_LIMIT];
    *bytes = 0;
    for (int i = 0; i < loop->arg_count; i++) {
        const struct arg *arg = &loop->args[i];
        if (arg->map && arg->form.same_map == i)
            *bytes += (double)boxes->elements * row_bytes(loop, arg);
        if (!arg->field || arg->form.same_data != i)
            continue;
        const int first = first_with_same_reach(loop, i);
        if (first == i)
            YOKE_TRY(field_reach(loop, arg, boxes, &reaches[i], error));
        *bytes += reaches[first] * (double)store_element_size(arg->data) *
                  (arg_reads(&arg->form) && arg->form.mode != YOKE_READ ? 2 : 1);
    }
    return YOKE_OK;
}
