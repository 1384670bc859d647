#include "core/memory/store.h"

#include "core/data/set.h"
#include "core/memory/region.h"

/* A renumbered set passes through a staging area of this many bytes, which stays in cache. */
enum {
    STAGING_SIZE = 1 << 18
};

double store_bytes(const struct store *store)
{
    return (double)store->set->space.span * (double)store_element_size(store);
}

/* The next run of positions that fits the staging area. */
static yoke_region staged_run(const struct store *store, int64_t first)
{
    const int64_t room = STAGING_SIZE / (int64_t)store_element_size(store);
    const int64_t left = store->set->size - first;
    return (yoke_region){first, {1, 1, left < room ? left : room}, {0, 0, 1}};
}

static yoke_status download_renumbered(const struct store *store, char *values, char *staging,
                                       yoke_error *error)
{
    const size_t size = store_element_size(store);
    for (yoke_region run = staged_run(store, 0); run.count[2] > 0;
         run = staged_run(store, run.first + run.count[2])) {
        YOKE_TRY(region_read(store, &run, staging, error));
        for (int64_t i = 0; i < run.count[2]; i++)
            memcpy(values + store->set->element_at[run.first + i] * size, staging + i * size, size);
    }
    return YOKE_OK;
}

static yoke_status upload_renumbered(struct store *store, const char *values, char *staging,
                                     yoke_error *error)
{
    const size_t size = store_element_size(store);
    for (yoke_region run = staged_run(store, 0); run.count[2] > 0;
         run = staged_run(store, run.first + run.count[2])) {
        for (int64_t i = 0; i < run.count[2]; i++)
            memcpy(staging + i * size, values + store->set->element_at[run.first + i] * size, size);
        YOKE_TRY(region_write(store, &run, staging, error));
    }
    return YOKE_OK;
}

static yoke_status download(const struct store *store, void *values, yoke_error *error)
{
    const yoke_region all = set_region(store->set);
    if (!store->set->element_at)
        return region_read(store, &all, values, error);
    char *staging;
    YOKE_TRY(ALLOCATE(staging, STAGING_SIZE, error));
    const yoke_status status = download_renumbered(store, values, staging, error);
    free(staging);
    return status;
}

static yoke_status upload(struct store *store, const void *values, yoke_error *error)
{
    const yoke_region all = set_region(store->set);
    if (!store->set->element_at)
        return region_write(store, &all, values, error);
    char *staging;
    YOKE_TRY(ALLOCATE(staging, STAGING_SIZE, error));
    const yoke_status status = upload_renumbered(store, values, staging, error);
    free(staging);
    return status;
}

yoke_status store_read(const struct store *store, void *values, yoke_error *error)
{
    const size_t size = store_element_size(store);
    if (store->set->size == 0)
        return YOKE_OK;
    if (store->buffer)
        return download(store, values, error);
    if (!store->values && store->make)
        return store->make(store->context, values, error);
    if (!store->values)
        memset(values, 0, store->set->size * size);
    else if (!store->is_uniform)
        memcpy(values, store->values, store->set->size * size);
    else
        for (int64_t element = 0; element < store->set->size; element++)
            memcpy((char *)values + element * size, store->values, size);
    return YOKE_OK;
}

yoke_status store_fetch(const struct store *store, void **values, yoke_error *error)
{
    *values = allocate(store->set->size, store_element_size(store), error);
    const yoke_status status = *values ? store_read(store, *values, error) : YOKE_NO_MEMORY;
    if (status != YOKE_OK) {
        free(*values);
        *values = NULL;
    }
    return status;
}

static yoke_status keep_on_host(struct store *store, const void *values, bool is_uniform,
                                yoke_error *error)
{
    const int64_t size = (is_uniform ? 1 : store->set->size) * (int64_t)store_element_size(store);
    char *copy;
    YOKE_TRY(ALLOCATE(copy, size, error));
    free(store->values);
    store->values = size ? memcpy(copy, values, size) : copy;
    store->is_uniform = is_uniform;
    return YOKE_OK;
}

yoke_status store_write(struct store *store, const void *values, yoke_error *error)
{
    return store->buffer ? upload(store, values, error) : keep_on_host(store, values, false, error);
}

yoke_status store_fill(struct store *store, const void *element, yoke_error *error)
{
    const yoke_region all = set_region(store->set);
    return store->buffer ? region_fill(store, &all, element, error)
                         : keep_on_host(store, element, true, error);
}

static yoke_status upload_start(struct store *store, yoke_error *error)
{
    const yoke_region all = set_region(store->set);
    if (store->values && store->is_uniform)
        return region_fill(store, &all, store->values, error);
    if (store->values)
        return upload(store, store->values, error);
    if (!store->make)
        return YOKE_OK;
    char *values;
    YOKE_TRY(ALLOCATE(values, store->set->size * (int64_t)store_element_size(store), error));
    yoke_status status = store->make(store->context, values, error);
    if (status == YOKE_OK)
        status = upload(store, values, error);
    free(values);
    return status;
}

yoke_status store_place(struct store *store, struct device *device, yoke_error *error)
{
    if (store->buffer)
        return YOKE_OK;
    yoke_buffer *buffer;
    YOKE_TRY_IN(device->table->allocate(device->handle, &store->array, &buffer, error), error,
                "'%s' on device '%s'", store->name, device->name);
    store->device = device;
    store->buffer = buffer;
    store->halo_is_fresh = false;
    const yoke_status status = upload_start(store, error);
    if (status != YOKE_OK) {
        store_release(store);
        yoke_error_prefix(error, "'%s'", store->name);
        return status;
    }
    free(store->values);
    store->values = NULL;
    return YOKE_OK;
}

yoke_status store_evict(struct store *store, yoke_error *error)
{
    if (store->buffer && !store->is_derived) {
        YOKE_TRY(store_fetch(store, &store->values, error));
        store->is_uniform = false;
    }
    store_release(store);
    return YOKE_OK;
}

void store_release(struct store *store)
{
    if (store->buffer)
        store->device->table->release(store->device->handle, store->buffer);
    store->buffer = NULL;
    store->device = NULL;
}

void store_swap(struct store *a, struct store *b)
{
    const struct store first = *a;
    a->device = b->device;
    a->buffer = b->buffer;
    a->halo_is_fresh = b->halo_is_fresh;
    b->device = first.device;
    b->buffer = first.buffer;
    b->halo_is_fresh = first.halo_is_fresh;
}
