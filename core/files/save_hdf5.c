#include "core/files/save_hdf5.h"

enum {
    SLAB_LAYERS = 16,    /* enough to use each cache line that is read, whole */
    SLAB_BYTES = 1 << 18 /* enough to be worth a write */
};

/* A grid's field as [nx][ny][layers]; on fewer than three axes ny is 1 and y gives the layers. */
struct layered_field {
    const char *values;
    int64_t nx, ny, layers;
    size_t node_size;
};

static void transpose(const struct layered_field *field, int64_t first, int64_t count, char *slab)
{
    const size_t size = field->node_size;
    for (int64_t j = 0; j < field->ny; j++)
        for (int64_t i = 0; i < field->nx; i++) {
            const char *from = field->values + ((i * field->ny + j) * field->layers + first) * size;
            for (int64_t k = 0; k < count; k++)
                memcpy(slab + ((k * field->ny + j) * field->nx + i) * size, from + k * size, size);
        }
}

/* A few layers at a time, so that no second copy of a large field is ever in memory. */
static yoke_status write_zyx(hid_t file, const struct save_entry *entry, const void *values,
                             yoke_error *error)
{
    const struct h5_array *zyx = &entry->zyx;
    const int axis = zyx->extent[0] > 1 ? 0 : 1;
    const struct layered_field field = {values, zyx->extent[2], axis == 0 ? zyx->extent[1] : 1,
                                        zyx->extent[axis],
                                        entry->item->dim * yoke_type_size(zyx->type)};
    const int64_t layer_size = field.nx * field.ny * field.node_size;
    const int64_t step = SLAB_LAYERS * (1 + SLAB_BYTES / (SLAB_LAYERS * layer_size));
    char *slab = allocate(step < field.layers ? step : field.layers, layer_size, error);
    yoke_status status = slab ? h5_add(file, zyx, NULL, error) : YOKE_NO_MEMORY;
    for (int64_t first = 0; status == YOKE_OK && first < field.layers; first += step) {
        const int64_t count = first + step < field.layers ? step : field.layers - first;
        transpose(&field, first, count, slab);
        status = h5_write_slab(file, zyx, axis, first, count, slab, error);
    }
    free(slab);
    return status;
}

static yoke_status fetch_and_write(hid_t file, const struct save_entry *entry, void *values,
                                   yoke_error *error)
{
    const struct save_item *item = entry->item;
    YOKE_TRY(item->fetch(item->context, values, error));
    YOKE_TRY(h5_add(file, &entry->values, values, error));
    if (item->domain)
        YOKE_TRY(h5_set_text(file, entry->values.path, "set", item->domain->name, error));
    return entry->zyx.path ? write_zyx(file, entry, values, error) : YOKE_OK;
}

static yoke_status write_entry(hid_t file, const struct save_entry *entry, yoke_error *error)
{
    void *values = allocate(h5_count(&entry->values), yoke_type_size(entry->values.type), error);
    const yoke_status status =
        values ? fetch_and_write(file, entry, values, error) : YOKE_NO_MEMORY;
    free(values);
    return status;
}

static yoke_status write_elements(hid_t file, const struct save_block *block, yoke_error *error)
{
    int32_t *list;
    YOKE_TRY(ALLOCATE(list, block->topology.length, error));
    topology_list(block->domain, &block->topology, list);
    const yoke_status status = h5_add(file, &block->elements, list, error);
    free(list);
    return status;
}

/* XDMF has no points with fewer than two coordinates. */
static yoke_status write_line(hid_t file, const struct save_block *block, yoke_error *error)
{
    double *x;
    YOKE_TRY(ALLOCATE(x, h5_count(&block->x), error));
    for (hsize_t i = 0; i < block->x.extent[0]; i++)
        x[2 * i] = block->domain->kind == SAVE_PLAIN ? (double)i : block->domain->x[i];
    const yoke_status status = h5_add(file, &block->x, x, error);
    free(x);
    return status;
}

static yoke_status write_points(hid_t file, const struct save_block *block, yoke_error *error)
{
    if (block->x_owner)
        return h5_check(H5Lcreate_hard(file, block->x_owner->x.path, file, block->x.path,
                                       H5P_DEFAULT, H5P_DEFAULT),
                        error);
    if (block->domain->kind == SAVE_PLAIN || block->domain->dim == 1)
        return write_line(file, block, error);
    return h5_add(file, &block->x, block->domain->x, error);
}

static yoke_status write_block(hid_t file, const struct save_block *block, yoke_error *error)
{
    if (block->domain->kind == SAVE_GRID) {
        YOKE_TRY(h5_add(file, &block->origin, block->domain->origin, error));
        return h5_add(file, &block->spacing, block->domain->spacing, error);
    }
    YOKE_TRY(write_elements(file, block, error));
    return write_points(file, block, error);
}

static yoke_status write_contents(hid_t file, const struct save_plan *plan, yoke_error *error)
{
    YOKE_TRY(h5_set_int(file, "/", "yoke_format", SAVE_FORMAT, error));
    for (int i = 0; i < plan->entry_count; i++)
        YOKE_TRY(write_entry(file, &plan->entries[i], error));
    for (int i = 0; i < plan->block_count; i++)
        YOKE_TRY(write_block(file, &plan->blocks[i], error));
    return YOKE_OK;
}

static yoke_status write_file(const char *path, const struct save_plan *plan, yoke_error *error)
{
    hid_t file;
    YOKE_TRY(h5_create(path, plan->room, &file, error));
    const yoke_status status = write_contents(file, plan, error);
    const herr_t closed = H5Fclose(file);
    return status == YOKE_OK ? h5_check(closed, error) : status;
}

yoke_status save_hdf5(const char *path, const struct save_plan *plan, yoke_error *error)
{
    yoke_status status;
    H5E_BEGIN_TRY
    status = write_file(path, plan, error);
    H5E_END_TRY
    return status;
}
