#include "core/layout/layout.h"

#include "core/data/set.h"
#include "core/layout/order.h"
#include "core/memory/memory.h"
#include "core/memory/store.h"

/* Takes all that depends on the set's layout off the devices. */
static yoke_status vacate(struct model *model, const struct set *set)
{
    model->layout++;
    for (struct store *store = model->stores; store; store = store->next)
        if (store->set == set || store->target == set)
            YOKE_TRY(store_evict(store));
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
        YOKE_TRY(vacate(model, grid));
        grid_pad(grid, halo, alignment);
    }
    return YOKE_OK;
}

/* Takes over `element_at`. */
static yoke_status renumber(struct model *model, struct set *set, int32_t *element_at)
{
    yoke_status status = vacate(model, set);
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

/* The maps that loops use, each with the bytes that pass through it. */
struct links {
    struct link *items;
    int64_t count, capacity;
};

static bool can_be_ordered(const struct set *set)
{
    return set_is_grid(set) || set->size <= INT32_MAX;
}

static bool is_ordered(const struct set *set)
{
    return set_is_grid(set) || set->element_at;
}

static yoke_status add_traffic(struct links *links, const struct arg *arg, yoke_error *error)
{
    int64_t i = 0;
    while (i < links->count && links->items[i].map != arg->map)
        i++;
    if (i == links->count) {
        YOKE_TRY(RESERVE(links->items, links->capacity, i + 1, error));
        links->items[links->count++] = (struct link){arg->map, 0};
    }
    links->items[i].traffic += (double)arg->map->from->size * arg->form.slots *
                               (double)store_element_size(arg->data) *
                               (arg->form.mode == YOKE_READ ? 1 : 2);
    return YOKE_OK;
}

/* The busiest link with just one end in order. */
static const struct map *next_to_follow(const struct links *links)
{
    const struct link *best = NULL;
    for (int64_t i = 0; i < links->count; i++) {
        const struct link *link = &links->items[i];
        if (is_ordered(link->map->from) != is_ordered(link->map->to) &&
            (!best || link->traffic > best->traffic))
            best = link;
    }
    return best ? best->map : NULL;
}

/* Of the sets not yet in order, the one that most bytes reach through maps. */
static struct set *busiest_target(const struct links *links)
{
    struct set *best = NULL;
    double most = -1;
    for (int64_t i = 0; i < links->count; i++) {
        struct set *set = links->items[i].map->to;
        double traffic = 0;
        for (int64_t j = 0; j < links->count; j++)
            traffic += links->items[j].map->to == set ? links->items[j].traffic : 0;
        if (!is_ordered(set) && traffic > most) {
            best = set;
            most = traffic;
        }
    }
    return best;
}

/* One set is put in breadth-first order, and the others follow it along the maps. Every loop then
 * sweeps all its fields in a narrow band. */
static yoke_status order_sets(struct model *model, const struct links *links)
{
    for (;;) {
        const struct map *map = next_to_follow(links);
        struct set *set = !map ? busiest_target(links) : is_ordered(map->to) ? map->from : map->to;
        if (!set)
            return YOKE_OK;
        int32_t *order;
        YOKE_TRY(ALLOCATE(order, set->size, model->error));
        const yoke_status status =
            !map ? order_breadth_first(set, links->items, links->count, order, model->error)
            : set == map->from ? order_by_last_target(map, order, model->error)
                               : order_by_first_use(map, order, model->error);
        if (status != YOKE_OK) {
            free(order);
            return status;
        }
        YOKE_TRY(renumber(model, set, order));
    }
}

static yoke_status lay_out(struct model *model, const struct registry *loops, struct links *links)
{
    for (int64_t i = 0; i < loops->count; i++) {
        const struct loop *loop = loops->items[i];
        YOKE_TRY(pad_for(model, loop));
        for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
            if (arg->map && can_be_ordered(arg->map->from) && can_be_ordered(arg->map->to))
                YOKE_TRY(add_traffic(links, arg, model->error));
    }
    return order_sets(model, links);
}

yoke_status layout_commit(struct model *model, const struct registry *loops)
{
    struct links links = {0};
    const yoke_status status = lay_out(model, loops, &links);
    free(links.items);
    for (int64_t i = 0; i < loops->count; i++)
        loop_follow_layout(loops->items[i]);
    return status;
}
