#include "core/saves/structure.h"

static yoke_status add_entry(hid_t file, struct save_entry *entry, yoke_error *error)
{
    const struct save_domain *domain = entry->item->domain;
    YOKE_TRY(h5_reserve(file, &entry->values, error));
    if (domain)
        YOKE_TRY(h5_set_text(file, entry->values.path, "set", domain->name, error));
    return entry->zyx.path ? h5_reserve(file, &entry->zyx, error) : YOKE_OK;
}

static yoke_status add_block(hid_t file, struct save_block *block, yoke_error *error)
{
    if (block->domain->kind == SAVE_GRID) {
        YOKE_TRY(h5_add(file, &block->origin, block->domain->origin, error));
        return h5_add(file, &block->spacing, block->domain->spacing, error);
    }
    YOKE_TRY(h5_reserve(file, &block->elements, error));
    if (!block->x_owner)
        return h5_reserve(file, &block->x, error);
    return h5_check(
        H5Lcreate_hard(file, block->x_owner->x.path, file, block->x.path, H5P_DEFAULT, H5P_DEFAULT),
        error);
}

static yoke_status add_contents(hid_t file, struct save_plan *plan, yoke_error *error)
{
    YOKE_TRY(h5_set_int(file, "/", "yoke_format", SAVE_FORMAT, error));
    for (int i = 0; i < plan->entry_count; i++)
        YOKE_TRY(add_entry(file, &plan->entries[i], error));
    for (int i = 0; i < plan->block_count; i++)
        YOKE_TRY(add_block(file, &plan->blocks[i], error));
    return YOKE_OK;
}

static yoke_status write_file(const char *path, struct save_plan *plan, yoke_error *error)
{
    hid_t file;
    YOKE_TRY(h5_create(path, plan->room, false, &file, error));
    return h5_close(file, path, add_contents(file, plan, error), error);
}

yoke_status save_structure(const char *path, struct save_plan *plan, yoke_error *error)
{
    yoke_status status;
    H5E_BEGIN_TRY
    status = write_file(path, plan, error);
    H5E_END_TRY
    return status;
}
