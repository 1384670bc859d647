#include "core/layout/partition.h"

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/data/share.h"
#include "core/layout/graph.h"

#define OVERLOAD 1.25

enum {
    FEWEST_VERTICES = 16, /* for each rank, below which there is nothing for Scotch to gain */
    UNOWNED = -1
};

struct span partition_block(const struct model *model, int64_t total, int rank)
{
    if (!model->fractions)
        return home_block(&(struct ranks){.rank = rank, .size = model->ranks->size}, total);
    const int64_t first = llround((double)total * model->fractions[rank]);
    return (struct span){first, llround((double)total * model->fractions[rank + 1]) - first};
}

static void give_unowned_by_blocks(const struct model *model, const struct set *set,
                                   int32_t *owners)
{
    const struct span home = set_home(model, set);
    struct span block = {0};
    for (int64_t i = 0, rank = -1; i < home.count; i++) {
        while (home.first + i >= block.first + block.count)
            block = partition_block(model, set->total, (int)++rank);
        owners[i] = owners[i] == UNOWNED ? (int32_t)rank : owners[i];
    }
}

static yoke_status lead(struct model *model, const struct links *links, const struct set *set,
                        int32_t *owners)
{
    struct graph graph = {0};
    int64_t arcs = 0;
    yoke_status status = YOKE_OK;
    if (set->total >= (int64_t)FEWEST_VERTICES * model->ranks->size && set->total <= INT32_MAX)
        status = graph_build(model, links, set, &graph, &arcs);
    if (status == YOKE_OK && (set->total > INT32_MAX || arcs > INT32_MAX))
        warn_user(
            model->warnings,
            "'%s' is too large for Scotch's 32 bits, so it is cut in the order of its numbers",
            set->name);
    else if (status == YOKE_OK && arcs > 0)
        status = scotch_partition(model->ranks, &graph, model->fractions, owners);
    graph_free(&graph);
    return status;
}

static yoke_status list_targets(const struct map *map, int slot, struct spans *targets,
                                yoke_error *error)
{
    *targets = (struct spans){0};
    for (int64_t row = 0; row < map->row_count; row++)
        YOKE_TRY(spans_add(targets, map_entry(map, map->rows, row, slot), 1, error));
    return YOKE_OK;
}

static int32_t owner_of_node(const struct set *grid, int64_t number)
{
    int64_t node[3];
    grid_node(grid, number, node);
    return grid_owner(grid, node);
}

static yoke_status find_overload(struct model *model, const struct map *map, const int32_t *owners,
                                 bool *is_overloaded)
{
    struct term *loads;
    YOKE_TRY(ALLOCATE(loads, model->ranks->size, model->error));
    for (int64_t row = 0; row < map->row_count; row++)
        loads[owners[row]].whole++;
    const yoke_status status = ranks_reduce(model->ranks, loads, model->ranks->size);
    for (int rank = 0; rank < model->ranks->size; rank++)
        *is_overloaded |=
            (double)loads[rank].whole >
            OVERLOAD * (double)partition_block(model, map->from->total, rank).count + 1;
    free(loads);
    return status;
}

/* Each element goes with its first target, unless a large set would so crowd onto a few ranks. */
static yoke_status follow_targets(struct model *model, struct link *link, int32_t *owners)
{
    const struct map *map = link->map;
    if (set_is_grid(map->to)) {
        for (int64_t row = 0; row < map->row_count; row++)
            owners[row] = owner_of_node(map->to, map_entry(map, map->rows, row, 0));
    } else {
        struct spans targets;
        yoke_status status = list_targets(map, 0, &targets, model->error);
        if (status == YOKE_OK)
            status = home_pull(model->ranks, map->to->total, &targets, sizeof *owners,
                               map->to->share->owners, owners);
        free(targets.items);
        YOKE_TRY(status);
    }
    if (map == map->from->corners || map->from->total <= map->to->total)
        return YOKE_OK;
    return find_overload(model, map, owners, &link->is_set_aside);
}

static yoke_status push_owners(struct model *model, const struct map *map, const int32_t *sources,
                               int32_t *owners)
{
    yoke_status status = YOKE_OK;
    for (int slot = 0; slot < map->arity && status == YOKE_OK; slot++) {
        struct spans targets;
        status = list_targets(map, slot, &targets, model->error);
        if (status == YOKE_OK)
            status =
                home_push(model->ranks, map->to->total, &targets, sizeof *owners, sources, owners);
        free(targets.items);
    }
    return status;
}

/* Each target goes with an element that reaches it, unless most are not reached at all. */
static yoke_status follow_sources(struct model *model, struct link *link, int32_t *owners)
{
    const struct map *map = link->map;
    int32_t *of_nodes = NULL;
    if (set_is_grid(map->from))
        YOKE_TRY(ALLOCATE(of_nodes, map->row_count, model->error));
    for (int64_t row = 0; of_nodes && row < map->row_count; row++)
        of_nodes[row] = owner_of_node(map->from, map->first_row + row);
    const yoke_status status =
        push_owners(model, map, of_nodes ? of_nodes : map->from->share->owners, owners);
    free(of_nodes);
    YOKE_TRY(status);
    int64_t reached = 0;
    for (int64_t i = 0, count = set_home(model, map->to).count; i < count; i++)
        reached += owners[i] != UNOWNED;
    YOKE_TRY(ranks_sum(model->ranks, &reached));
    link->is_set_aside = 2 * reached < map->to->total;
    return YOKE_OK;
}

/* Without a link the set leads. A link that turns out to be a poor guide is set aside. */
static yoke_status partition(struct model *model, const struct links *links, struct link *link,
                             struct set *set)
{
    const int64_t count = set_home(model, set).count;
    int32_t *owners;
    YOKE_TRY(ALLOCATE(owners, count, model->error));
    for (int64_t i = 0; i < count; i++)
        owners[i] = UNOWNED;
    const yoke_status status = !link                    ? lead(model, links, set, owners)
                               : set == link->map->from ? follow_targets(model, link, owners)
                                                        : follow_sources(model, link, owners);
    if (status != YOKE_OK || (link && link->is_set_aside)) {
        free(owners);
        return status;
    }
    give_unowned_by_blocks(model, set, owners);
    set->share->owners = owners;
    return YOKE_OK;
}

static bool is_partitioned(const struct set *set)
{
    return set_is_grid(set) || set->share->owners;
}

static struct set *open_end(const struct link *link)
{
    return is_partitioned(link->map->to) ? link->map->from : link->map->to;
}

yoke_status partition_sets(struct model *model, struct links *links)
{
    for (;;) {
        struct link *link = links_next_to_follow(links, is_partitioned);
        struct set *set = link ? open_end(link) : links_busiest_target(links, is_partitioned);
        for (int64_t i = 0; !set && i < links->count; i++)
            if (!is_partitioned(open_end(&links->items[i])))
                set = open_end(&links->items[i]);
        if (!set)
            return YOKE_OK;
        YOKE_TRY_IN(partition(model, links, link, set), model->error, "partitioning '%s'",
                    set->name);
    }
}
