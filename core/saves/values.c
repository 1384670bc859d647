#include "core/saves/values.h"

#include "core/files/shared_file.h"
#include "core/ranks/home.h"
#include "core/saves/zyx.h"

static yoke_status fetch_and_write(struct ranks *ranks, int file, const struct save_entry *entry,
                                   struct span home, void *values)
{
    const struct save_item *item = entry->item;
    YOKE_TRY(item->fetch(item->context, values, ranks->error));
    if (item->domain || ranks->rank == 0)
        YOKE_TRY(h5_fill(file, &entry->values, home.first * item->dim, home.count * item->dim,
                         values, ranks->error));
    return entry->zyx.path ? save_zyx(ranks, file, entry, values) : YOKE_OK;
}

static yoke_status write_entry(struct ranks *ranks, int file, const struct save_entry *entry)
{
    const struct save_item *item = entry->item;
    const struct span home =
        item->domain ? home_block(ranks, item->domain->size) : (struct span){0, 1};
    void *values = allocate(home.count * item->dim, yoke_type_size(item->type), ranks->error);
    const yoke_status status =
        values ? fetch_and_write(ranks, file, entry, home, values) : YOKE_NO_MEMORY;
    free(values);
    return status;
}

static yoke_status write_elements(struct ranks *ranks, int file, const struct save_block *block)
{
    const struct span own = block->topology.own;
    int32_t *list;
    YOKE_TRY(ALLOCATE(list, own.count, ranks->error));
    yoke_status status = topology_list(ranks, block->domain, &block->topology, list);
    if (status == YOKE_OK)
        status = h5_fill(file, &block->elements, own.first, own.count, list, ranks->error);
    free(list);
    return status;
}

static yoke_status write_points(struct ranks *ranks, int file, const struct save_block *block)
{
    const struct save_domain *domain = block->domain;
    const struct span home = home_block(ranks, (int64_t)block->x.extent[0]);
    const int64_t axes = (int64_t)block->x.extent[1];
    double *line = NULL;
    /* XDMF has no points with fewer than two coordinates. */
    if (domain->kind == SAVE_PLAIN || domain->dim == 1)
        YOKE_TRY(ALLOCATE(line, home.count * axes, ranks->error));
    for (int64_t i = 0; line && i < home.count; i++)
        line[i * axes] = domain->kind == SAVE_PLAIN ? (double)(home.first + i) : domain->x[i];
    const yoke_status status = h5_fill(file, &block->x, home.first * axes, home.count * axes,
                                       line ? line : domain->x, ranks->error);
    free(line);
    return status;
}

static yoke_status write_all(int file, const void *context)
{
    const struct save_plan *plan = context;
    for (int i = 0; i < plan->entry_count; i++)
        YOKE_TRY(write_entry(plan->ranks, file, &plan->entries[i]));
    for (int i = 0; i < plan->block_count; i++) {
        const struct save_block *block = &plan->blocks[i];
        if (block->elements.path)
            YOKE_TRY(write_elements(plan->ranks, file, block));
        if (block->x.path && !block->x_owner)
            YOKE_TRY(write_points(plan->ranks, file, block));
    }
    return YOKE_OK;
}

yoke_status save_values(const char *path, const struct save_plan *plan)
{
    return shared_file_fill(plan->ranks, path, write_all, plan);
}
