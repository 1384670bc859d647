#include "core/layout/ghosts.h"

#include <inttypes.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/data/share.h"
#include "core/layout/partition.h"

struct home_owners {
    int64_t first;
    const int32_t *owners;
};

static int owner_of(const void *number, const void *context)
{
    const struct home_owners *home = context;
    return home->owners[*(const int64_t *)number - home->first];
}

/* Homes ascend with the ranks, so the numbers arrive in order. */
static yoke_status take_owned(struct model *model, struct set *plain)
{
    struct share *share = plain->share;
    const struct span home = set_home(model, plain);
    int64_t *numbers;
    struct parcels arrived;
    YOKE_TRY(ALLOCATE(numbers, home.count, model->error));
    for (int64_t i = 0; i < home.count; i++)
        numbers[i] = home.first + i;
    const struct mail mail = {numbers, home.count, sizeof *numbers, owner_of,
                              &(struct home_owners){home.first, share->owners}};
    const yoke_status status = trade(model->ranks, mail, &arrived);
    free(numbers);
    free(share->numbers);
    free(arrived.counts);
    share->numbers = arrived.records;
    share->owned = arrived.count;
    return status;
}

static yoke_status take_share(struct model *model, struct set *set)
{
    struct share *share = set->share;
    if (set_is_grid(set)) {
        grid_take_window(set, model->ranks->rank);
        return YOKE_OK;
    }
    const struct span block = partition_block(model, set->total, model->ranks->rank);
    share->first = block.first;
    share->owned = block.count;
    if (share->owners)
        YOKE_TRY(take_owned(model, set));
    share->inner = share->owned;
    share_resize(set, share->owned);
    return YOKE_OK;
}

/* Until they are renumbered, `entries` are the rows of the owned elements. */
static yoke_status take_rows(struct model *model, struct map *map)
{
    const size_t size = map->arity * yoke_type_size(map->type);
    struct spans owned;
    yoke_status status = share_owned(map->from, &owned, model->error);
    free(map->entries);
    map->entries = status == YOKE_OK ? allocate(owned.elements, size, model->error) : NULL;
    status = map->entries
                 ? home_pull(model->ranks, map->from->total, &owned, size, map->rows, map->entries)
                 : YOKE_NO_MEMORY;
    free(owned.items);
    return status;
}

static int64_t entry_count(const struct map *map)
{
    return map->from->share->owned * map->arity;
}

/* Finds a number among the owned ones in about one step. */
struct finder {
    const struct set *set;
    int shift;
    int64_t *starts; /* the first owned element in each stretch of 2^shift numbers */
};

static yoke_status finder_make(const struct set *set, struct finder *finder, yoke_error *error)
{
    const struct share *share = set->share;
    *finder = (struct finder){.set = set};
    while (set->total >> finder->shift > share->owned)
        finder->shift++;
    const int64_t stretches = (set->total >> finder->shift) + 1;
    YOKE_TRY(ALLOCATE(finder->starts, stretches + 1, error));
    for (int64_t stretch = 0, element = 0; stretch <= stretches; stretch++) {
        while (element < share->owned && share->numbers[element] >> finder->shift < stretch)
            element++;
        finder->starts[stretch] = element;
    }
    return YOKE_OK;
}

static int64_t search(const int64_t *numbers, int64_t low, int64_t high, int64_t number)
{
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (numbers[middle] == number)
            return middle;
        if (numbers[middle] < number)
            low = middle + 1;
        else
            high = middle;
    }
    return -1;
}

/* -1 if it is neither owned nor a ghost. */
static int64_t find(const struct finder *finder, int64_t number)
{
    const struct share *share = finder->set->share;
    const int64_t *start = &finder->starts[number >> finder->shift];
    const int64_t owned = search(share->numbers, start[0], start[1], number);
    return owned >= 0 ? owned : search(share->numbers, share->owned, finder->set->size, number);
}

static int ascending(const void *a, const void *b)
{
    return (*(const int64_t *)a > *(const int64_t *)b) -
           (*(const int64_t *)a < *(const int64_t *)b);
}

static yoke_status add_ghosts(const struct links *links, struct set *plain,
                              const struct finder *finder, yoke_error *error)
{
    struct share *share = plain->share;
    int64_t count = share->owned, capacity = count, size = count;
    for (const struct link *link = links->items; link < links->items + links->count; link++)
        for (int64_t i = 0; link->map->to == plain && i < entry_count(link->map); i++) {
            const int64_t number = map_value(link->map, link->map->entries, i);
            if (find(finder, number) >= 0)
                continue;
            YOKE_TRY(RESERVE(share->numbers, capacity, count + 1, error));
            share->numbers[count++] = number;
        }
    qsort(share->numbers + size, count - size, sizeof *share->numbers, ascending);
    for (int64_t i = size; i < count; i++)
        if (size == share->owned || share->numbers[i] != share->numbers[size - 1])
            share->numbers[size++] = share->numbers[i];
    share_resize(plain, size);
    return YOKE_OK;
}

static void put(const struct map *map, void *entries, int64_t i, int64_t value)
{
    if (map->type == YOKE_INT)
        ((int32_t *)entries)[i] = (int32_t)value;
    else
        ((int64_t *)entries)[i] = value;
}

static yoke_status number_plain_targets(const struct links *links, struct set *plain,
                                        yoke_error *error)
{
    struct finder finder;
    YOKE_TRY(finder_make(plain, &finder, error));
    const yoke_status status = add_ghosts(links, plain, &finder, error);
    for (const struct link *link = links->items; link < links->items + links->count; link++)
        for (int64_t i = 0;
             status == YOKE_OK && link->map->to == plain && i < entry_count(link->map); i++)
            put(link->map, link->map->entries, i,
                find(&finder, map_value(link->map, link->map->entries, i)));
    free(finder.starts);
    return status;
}

static int64_t distance_from_block(const struct set *grid, int axis, int64_t at)
{
    const int64_t start = grid->share->block.start[axis],
                  end = start + grid->share->block.count[axis];
    return at < start ? start - at : at >= end ? at - end + 1 : 0;
}

/* On a periodic axis, the image of the node that is nearest to this rank's block. */
static void nearest_image(const struct set *grid, int64_t number, int64_t at[3])
{
    grid_node(grid, number, at);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t other =
            at[axis] + (at[axis] < grid->share->block.start[axis] ? 1 : -1) * grid->shape[axis];
        if (grid->periodic[axis] &&
            distance_from_block(grid, axis, other) < distance_from_block(grid, axis, at[axis]))
            at[axis] = other;
    }
}

static yoke_status widen_window(struct model *model, const struct links *links, struct set *grid)
{
    int64_t *margin = grid->share->cutting.margin, at[3];
    for (const struct link *link = links->items; link < links->items + links->count; link++)
        for (int64_t i = 0; link->map->to == grid && i < entry_count(link->map); i++) {
            nearest_image(grid, map_value(link->map, link->map->entries, i), at);
            for (int axis = 0; axis < 3; axis++) {
                const int64_t distance = distance_from_block(grid, axis, at[axis]);
                margin[axis] = distance > margin[axis] ? distance : margin[axis];
            }
        }
    for (int axis = 0; axis < 3; axis++)
        YOKE_TRY(ranks_max(model->ranks, &margin[axis]));
    grid_take_window(grid, model->ranks->rank);
    return YOKE_OK;
}

static yoke_status number_grid_targets(struct model *model, const struct links *links,
                                       struct set *grid)
{
    YOKE_TRY(widen_window(model, links, grid));
    for (const struct link *link = links->items; link < links->items + links->count; link++)
        for (int64_t i = 0, at[3]; link->map->to == grid && i < entry_count(link->map); i++) {
            nearest_image(grid, map_value(link->map, link->map->entries, i), at);
            for (int axis = 0; axis < 3; axis++)
                at[axis] -= grid->share->window.start[axis];
            put(link->map, link->map->entries, i, set_element(grid, at));
        }
    return YOKE_OK;
}

/* Ghosts never run, so their rows only need to be harmless. */
static yoke_status add_ghost_rows(struct map *map, yoke_error *error)
{
    const size_t size = map->arity * yoke_type_size(map->type);
    if (map->to->size > INT32_MAX && (map->type == YOKE_INT || !set_is_grid(map->to)))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "map '%s' leads into %" PRId64
                         " elements of '%s' on one rank, and the limit is 2^31 - 1; use more ranks",
                         map->name, map->to->size, map->to->name);
    char *entries = allocate(map->from->size, size, error);
    if (!entries)
        return YOKE_NO_MEMORY;
    for (int64_t i = 0; map->from == map->to && i < map->from->size * map->arity; i++)
        put(map, entries, i, i / map->arity);
    for (int64_t n = 0; n < map->from->share->owned; n++)
        memcpy(entries + share_element(map->from, n) * size, (char *)map->entries + n * size, size);
    free(map->entries);
    map->entries = entries;
    return YOKE_OK;
}

yoke_status ghosts_find(struct model *model, const struct links *links)
{
    for (int64_t i = 0; i < model->sets.count; i++) {
        struct set *set = model->sets.items[i];
        if (set->share->is_due)
            YOKE_TRY(take_share(model, set));
    }
    for (int64_t i = 0; i < links->count; i++)
        YOKE_TRY(take_rows(model, links->items[i].map));
    for (int64_t i = 0; i < model->sets.count; i++) {
        struct set *set = model->sets.items[i];
        if (links_touch(links, set))
            YOKE_TRY(set_is_grid(set) ? number_grid_targets(model, links, set)
                                      : number_plain_targets(links, set, model->error));
    }
    for (int64_t i = 0; i < links->count; i++)
        YOKE_TRY(add_ghost_rows(links->items[i].map, model->error));
    return YOKE_OK;
}
