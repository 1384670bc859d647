#include "core/layout/deal.h"

#include "core/data/set.h"
#include "core/data/share.h"
#include "core/layout/ghosts.h"
#include "core/layout/layout.h"
#include "core/layout/partition.h"
#include "core/memory/host.h"
#include "core/memory/store.h"
#include "core/spread/values.h"

int64_t deal_margin(const struct set *grid, const struct registry *loops)
{
    int64_t margin = 0;
    for (int64_t i = 0; i < loops->count; i++) {
        const struct loop *loop = loops->items[i];
        for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
            const int reach = arg->map ? 1 : arg->form.radius;
            margin = arg->field && arg->data->set == grid && reach > margin ? reach : margin;
        }
    }
    return margin;
}

static bool lacks_margin(const struct set *grid, const struct registry *loops)
{
    const int64_t wanted = deal_margin(grid, loops), *margin = grid->share->cutting.margin;
    return margin[0] < wanted || margin[1] < wanted || margin[2] < wanted;
}

static void find_due(struct model *model, const struct registry *loops, struct links *links)
{
    for (int64_t i = 0; i < model->sets.count; i++) {
        const struct set *set = model->sets.items[i];
        set->share->is_due =
            !set->share->is_dealt || (set_is_grid(set) && lacks_margin(set, loops));
    }
    for (bool has_spread = true; has_spread;) {
        has_spread = false;
        for (int64_t i = 0; i < links->count; i++) {
            const struct map *map = links->items[i].map;
            bool *from = &map->from->share->is_due, *to = &map->to->share->is_due;
            if ((!map->entries || *from || *to) && !(*from && *to))
                has_spread = *from = *to = true;
        }
    }
    int64_t kept = 0;
    for (int64_t i = 0; i < links->count; i++)
        if (links->items[i].map->from->share->is_due)
            links->items[kept++] = links->items[i];
    links->count = kept;
}

static bool may_travel(const struct store *store)
{
    return store->set->share && store->set->share->is_due && !store->holdings.make;
}

/* While its set has no share, a store's array is that of the home block. */
static yoke_status send_home(struct model *model, struct store *store)
{
    int64_t varies = !host_is_uniform(store) || store->holdings.on_host != AREA_ALL;
    void *home;
    YOKE_TRY(ranks_max(model->ranks, &varies));
    if (!varies)
        return YOKE_OK;
    YOKE_TRY(values_fetch_home(store, &home));
    store_clear(store);
    host_adopt(store, home);
    return YOKE_OK;
}

static yoke_status bring_back(struct store *store)
{
    if (host_is_uniform(store))
        return YOKE_OK;
    void *home = store->holdings.values;
    store->holdings.values = NULL;
    const yoke_status status = values_write_home(store, home);
    free(home);
    return status;
}

static yoke_status undo_share(struct model *model, const struct registry *loops, struct set *set)
{
    YOKE_TRY(layout_vacate(model, set));
    free(set->position_of);
    free(set->element_at);
    set->position_of = set->element_at = NULL;
    set->follows = NULL;
    for (struct marker *marker = set->markers; marker; marker = marker->next) {
        marker->elements = NULL;
        marker->count = 0;
    }
    if (!set_is_grid(set))
        return YOKE_OK;
    set->share->cutting =
        cutting_choose(set, model->ranks->size, model->fractions, deal_margin(set, loops));
    return YOKE_OK;
}

static yoke_status note_corner(const struct set *set)
{
    const struct share *share = set->share;
    return store_write(share->corner,
                       set_is_grid(set) ? share->window.start : (int64_t[]){0, 0, share->first});
}

static yoke_status deal_due(struct model *model, const struct registry *loops, struct links *links)
{
    for (struct store *store = model->stores; store; store = store->next)
        if (may_travel(store))
            YOKE_TRY(send_home(model, store));
    for (int64_t i = 0; i < model->sets.count; i++) {
        struct set *set = model->sets.items[i];
        if (set->share->is_due)
            YOKE_TRY(undo_share(model, loops, set));
        set->share->is_dealt = true;
    }
    YOKE_TRY(partition_sets(model, links));
    YOKE_TRY(ghosts_find(model, links));
    for (struct store *store = model->stores; store; store = store->next)
        if (may_travel(store))
            YOKE_TRY(bring_back(store));
    for (int64_t i = 0; i < model->sets.count; i++)
        YOKE_TRY(note_corner(model->sets.items[i]));
    return YOKE_OK;
}

static yoke_status list_marked(struct model *model, const struct set *set, const bool *is_marked,
                               struct marker *marker)
{
    int32_t *elements;
    for (int64_t element = 0; element < set->share->owned; element++)
        marker->count += is_marked[element];
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, elements, marker->count, model->error));
    marker->elements = elements;
    for (int64_t element = 0; element < set->share->owned; element++)
        if (is_marked[element])
            *elements++ = (int32_t)element;
    return YOKE_OK;
}

static yoke_status deal_marker(struct model *model, const struct set *set, struct marker *marker)
{
    const struct span home = set_home(model, set);
    struct spans owned;
    bool *flags;
    YOKE_TRY(ALLOCATE(flags, home.count + set->share->owned, model->error));
    for (int64_t i = 0; i < marker->home_count; i++)
        flags[marker->home[i] - home.first] = true;
    yoke_status status = share_owned(set, &owned, model->error);
    if (status == YOKE_OK)
        status =
            home_pull(model->ranks, set->total, &owned, sizeof *flags, flags, flags + home.count);
    if (status == YOKE_OK)
        status = list_marked(model, set, flags + home.count, marker);
    free(owned.items);
    free(flags);
    return status;
}

static yoke_status deal_for_loop(struct model *model, const struct loop *loop)
{
    for (int i = 0; i < loop->over.marker_count; i++)
        if (!loop->over.markers[i]->elements)
            YOKE_TRY(deal_marker(model, loop->over.set, loop->over.markers[i]));
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (arg->field)
            YOKE_TRY(values_realise(arg->data));
        if (arg->weights)
            YOKE_TRY(values_realise(arg->weights));
    }
    return YOKE_OK;
}

yoke_status deal_sets(struct model *model, const struct registry *loops, struct links *links)
{
    find_due(model, loops, links);
    YOKE_TRY(deal_due(model, loops, links));
    for (int64_t i = 0; i < loops->count; i++)
        YOKE_TRY(deal_for_loop(model, loops->items[i]));
    return YOKE_OK;
}
