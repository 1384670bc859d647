#include "core/layout/layout.h"

#include "core/data/set.h"
#include "core/data/share.h"
#include "core/layout/deal.h"
#include "core/layout/ghosts.h"
#include "core/layout/order.h"
#include "core/memory/memory.h"
#include "core/memory/store.h"
#include "core/spread/halo.h"

yoke_status layout_vacate(struct model *model, const struct set *set)
{
    model->layout++;
    halos_free(set);
    for (struct store *store = model->stores; store; store = store->next) {
        if (store->set == set || store->target == set)
            YOKE_TRY(store_evict(store));
        if (store->set == set)
            store->holdings.fresh_halos = 0;
    }
    memory_sweep(model->memory);
    return YOKE_OK;
}

static yoke_status pad_for(struct model *model, const struct loop *loop)
{
    struct set *grid = loop->over.set;
    int halo = grid->halo, alignment = grid->alignment;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (!arg->field || arg->data->set != grid)
            continue;
        const int wanted = model->row_alignment / (int)yoke_type_size(arg->data->array.type);
        halo = arg->form.radius > halo ? arg->form.radius : halo;
        alignment = wanted > alignment ? wanted : alignment;
    }
    if (set_is_grid(grid) && (halo > grid->halo || alignment > grid->alignment)) {
        YOKE_TRY(layout_vacate(model, grid));
        grid_pad(grid, halo, alignment);
    }
    return YOKE_OK;
}

/* Takes over `element_at`. */
static yoke_status renumber(struct model *model, struct set *set, int32_t *element_at)
{
    yoke_status status = layout_vacate(model, set);
    if (status == YOKE_OK)
        status = ALLOCATE(set->position_of, set->size, model->error);
    if (status != YOKE_OK) {
        free(element_at);
        return status;
    }
    set->element_at = element_at;
    for (int32_t position = 0; position < set->size; position++)
        set->position_of[element_at[position]] = position;
    return YOKE_OK;
}

static bool can_be_ordered(const struct set *set)
{
    return set->size > 0 && (set_is_grid(set) || set->size <= INT32_MAX);
}

static bool is_ordered(const struct set *set)
{
    return set_is_grid(set) || set->element_at;
}

/* One set is put in breadth-first order, and the others follow it along the maps. Every loop then
 * sweeps all its fields in a narrow band. */
static yoke_status order_sets(struct model *model, struct links *links)
{
    for (struct link *link = links->items; link < links->items + links->count; link++)
        link->is_set_aside = !can_be_ordered(link->map->from) || !can_be_ordered(link->map->to);
    for (;;) {
        const struct link *link = links_next_to_follow(links, is_ordered);
        const struct map *map = link ? link->map : NULL;
        struct set *set = !map                  ? links_busiest_target(links, is_ordered)
                          : is_ordered(map->to) ? map->from
                                                : map->to;
        if (!set)
            return YOKE_OK;
        int32_t *order;
        YOKE_TRY(ALLOCATE(order, set->size, model->error));
        const yoke_status status = !map ? order_breadth_first(set, links, order, model->error)
                                   : set == map->from
                                       ? order_by_last_target(map, order, model->error)
                                       : order_by_first_use(map, order, model->error);
        if (status != YOKE_OK) {
            free(order);
            return status;
        }
        YOKE_TRY(renumber(model, set, order));
        set->follows = map && set == map->from ? map : NULL;
    }
}

static yoke_status lay_out(struct model *model, const struct registry *loops, struct links *links)
{
    const bool is_spread = model->ranks->size > 1;
    YOKE_TRY(links_find(loops, links, model->error));
    if (is_spread)
        YOKE_TRY(deal_sets(model, loops, links));
    for (int64_t i = 0; i < loops->count; i++)
        YOKE_TRY(pad_for(model, loops->items[i]));
    YOKE_TRY(order_sets(model, links));
    for (int64_t i = 0; is_spread && i < model->sets.count; i++) {
        struct set *set = model->sets.items[i];
        if (!set_is_grid(set) && links_touch(links, set))
            YOKE_TRY(rim_order(model, links, set));
    }
    return YOKE_OK;
}

yoke_status layout_commit(struct model *model, const struct registry *loops)
{
    struct links links = {0};
    /* After this no message is under way that uses the old layout. */
    YOKE_TRY(ranks_agree(model->ranks, YOKE_OK));
    model->ranks->is_torn = true;
    const yoke_status status = lay_out(model, loops, &links);
    model->ranks->is_torn = status != YOKE_OK;
    free(links.items);
    for (int64_t i = 0; i < loops->count; i++)
        loop_follow_layout(loops->items[i]);
    return status;
}
