#include "core/saves/plan.h"

int64_t save_grid_extent(const struct save_domain *grid, int axis)
{
    return axis < grid->dim ? grid->shape[axis] : 1;
}

static void list_array(struct save_plan *plan, struct h5_array *array)
{
    plan->arrays[plan->array_count++] = array;
    plan->room += h5_room(array);
}

/* Gives an array of known shape its path and its room. */
static yoke_status place_geometry(struct save_plan *plan, const struct save_domain *domain,
                                  const char *group, const char *name, struct h5_array *array,
                                  yoke_error *error)
{
    YOKE_TRY(arena_format(&plan->arena, &array->path, error, "/yoke-geometry/%s/%s%s", domain->name,
                          group, name));
    list_array(plan, array);
    return YOKE_OK;
}

static yoke_status plan_grid(struct save_plan *plan, struct save_block *block, yoke_error *error)
{
    const struct save_domain *grid = block->domain;
    block->origin = block->spacing = (struct h5_array){NULL, YOKE_DOUBLE, 1, .extent = {grid->dim}};
    YOKE_TRY(place_geometry(plan, grid, "", "origin", &block->origin, error));
    return place_geometry(plan, grid, "", "spacing", &block->spacing, error);
}

/* The cells, faces and boundary of a mesh all stand on the same nodes. */
static const struct save_block *find_x_owner(const struct save_plan *plan,
                                             const struct save_block *block)
{
    const struct save_domain *ours = block->domain;
    for (const struct save_block *other = plan->blocks; other < block; other++) {
        const struct save_domain *theirs = other->domain;
        if (ours->kind == SAVE_CELLS && theirs->kind == SAVE_CELLS && ours->x == theirs->x &&
            ours->points == theirs->points && ours->dim == theirs->dim)
            return other;
    }
    return NULL;
}

static yoke_status plan_elements(struct save_plan *plan, struct save_block *block,
                                 yoke_error *error)
{
    const struct save_domain *domain = block->domain;
    YOKE_TRY(topology_describe(plan->ranks, domain, &block->topology));
    const int corners = block->topology.corners;
    block->elements =
        corners ? (struct h5_array){NULL, YOKE_INT, 2, .extent = {domain->size, corners}}
                : (struct h5_array){NULL, YOKE_INT, 1, .extent = {block->topology.length}};
    const int64_t points = domain->kind == SAVE_CELLS ? domain->points : domain->size;
    const int axes = domain->kind != SAVE_PLAIN && domain->dim == 3 ? 3 : 2;
    block->x = (struct h5_array){NULL, YOKE_DOUBLE, 2, .extent = {points, axes}};
    block->x_owner = find_x_owner(plan, block);
    YOKE_TRY(place_geometry(plan, domain, "", "elements", &block->elements, error));
    return place_geometry(plan, domain, "", "x", &block->x, error);
}

static yoke_status find_block(struct save_plan *plan, struct save_entry *entry, yoke_error *error)
{
    const struct save_domain *domain = entry->item->domain;
    if (domain->kind == SAVE_NODES)
        domain = domain->cells;
    /* Viewers fail on an empty block, and node numbers have 32 bits. */
    if (domain->size == 0 || (domain->kind != SAVE_GRID && domain->size > INT32_MAX))
        return YOKE_OK;
    struct save_block *block = plan->blocks;
    while (block->domain && block->domain != domain)
        block++;
    entry->block = block;
    if (block->domain)
        return YOKE_OK;
    block->domain = domain;
    plan->block_count++;
    return (domain->kind == SAVE_GRID ? plan_grid : plan_elements)(plan, block, error);
}

static struct h5_array values_of(const struct save_item *item)
{
    const struct save_domain *domain = item->domain;
    struct h5_array array = {.type = item->type};
    if (domain && domain->kind == SAVE_GRID)
        for (int axis = 0; axis < domain->dim; axis++)
            array.extent[array.rank++] = domain->shape[axis];
    else if (domain)
        array.extent[array.rank++] = domain->size;
    if (!domain || item->dim > 1)
        array.extent[array.rank++] = item->dim;
    return array;
}

static struct h5_array zyx_of(const struct save_item *item)
{
    struct h5_array array = {.type = item->type, .rank = item->dim > 1 ? 4 : 3};
    for (int axis = 0; axis < 3; axis++)
        array.extent[2 - axis] = save_grid_extent(item->domain, axis);
    array.extent[3] = item->dim;
    return array;
}

static yoke_status plan_item(struct save_plan *plan, const struct save_item *item,
                             yoke_error *error)
{
    for (int i = 0; i < plan->entry_count; i++)
        if (strcmp(plan->entries[i].item->name, item->name) == 0)
            return YOKE_FAIL(error, YOKE_INVALID, "%s is listed twice", item->name);
    struct save_entry *entry = &plan->entries[plan->entry_count++];
    *entry = (struct save_entry){.item = item, .values = values_of(item)};
    YOKE_TRY(arena_format(&plan->arena, &entry->values.path, error, "/%s", item->name));
    list_array(plan, &entry->values);
    if (!item->domain)
        return YOKE_OK;
    YOKE_TRY(find_block(plan, entry, error));
    if (!entry->block || item->domain->kind != SAVE_GRID)
        return YOKE_OK;
    entry->zyx = zyx_of(item);
    return place_geometry(plan, item->domain, "zyx/", item->name, &entry->zyx, error);
}

yoke_status save_plan_make(struct ranks *ranks, int count, const struct save_item *items,
                           struct save_plan *plan)
{
    yoke_error *error = ranks->error;
    *plan = (struct save_plan){.ranks = ranks};
    YOKE_TRY(ARENA_ALLOCATE(&plan->arena, plan->arrays, 4L * count, error));
    YOKE_TRY(ARENA_ALLOCATE(&plan->arena, plan->blocks, count, error));
    YOKE_TRY(ARENA_ALLOCATE(&plan->arena, plan->entries, count, error));
    for (int i = 0; i < count; i++)
        YOKE_TRY(plan_item(plan, &items[i], error));
    return YOKE_OK;
}
