#include "core/memory/replica.h"

#include <math.h>

#include "core/memory/host.h"
#include "core/memory/transfer.h"

double replica_bytes(const struct store *store)
{
    return (double)store->set->space.span * (double)store_element_size(store);
}

double device_capacity(const struct device *device)
{
    return fmin(device->limit, device->used + (double)device_available(device));
}

static bool repeats_a_store(const struct need *needs, int64_t i)
{
    for (int64_t earlier = 0; earlier < i; earlier++)
        if (needs[earlier].store == needs[i].store)
            return true;
    return false;
}

double needs_bytes(const struct need *needs, int64_t count, const struct device *device)
{
    double bytes = 0;
    for (int64_t i = 0; i < count; i++)
        if (!replica_on(needs[i].store, device) && !repeats_a_store(needs, i))
            bytes += replica_bytes(needs[i].store);
    return bytes;
}

static void append_bytes(yoke_error *error, double bytes)
{
    yoke_error_append(error, "%.0f bytes", bytes);
    if (bytes >= 1e6)
        yoke_error_append(error, bytes < 1e9 ? " (%.4g MB)" : " (%.4g GB)",
                          bytes / (bytes < 1e9 ? 1e6 : 1e9));
}

yoke_status needs_refuse(const struct need *needs, int64_t count, const struct device *device,
                         double needed, double free_bytes, yoke_error *error)
{
    const struct store *largest = needs[0].store;
    for (int64_t i = 1; i < count; i++)
        if (replica_bytes(needs[i].store) > replica_bytes(largest))
            largest = needs[i].store;
    yoke_error_set(error, "too little memory on device '%s': the data needs ", device->name);
    append_bytes(error, needed);
    yoke_error_append(error, ", and ");
    append_bytes(error, free_bytes);
    yoke_error_append(error, " are free%s; the largest field is '%s' on '%s', with ",
                      free_bytes == device->limit ? " under its 'memory' key" : "", largest->name,
                      largest->set->name);
    append_bytes(error, replica_bytes(largest));
    return YOKE_NO_MEMORY;
}

void replica_release(struct store *store, struct replica *replica)
{
    struct replica **link = &store->holdings.replicas;
    while (*link && *link != replica)
        link = &(*link)->next;
    *link = replica->next;
    replica->device->table->release(replica->device->handle, replica->buffer);
    replica->device->used -= replica_bytes(store);
    free(replica);
}

yoke_status replica_evict(struct store *store, struct replica *replica)
{
    struct holdings *holdings = &store->holdings;
    struct areas *areas = &store->memory->areas;
    const struct area *alone = replica->valid;
    YOKE_TRY(area_remove(areas, &alone, holdings->on_host));
    for (const struct replica *other = holdings->replicas; other; other = other->next)
        if (other != replica)
            YOKE_TRY(area_remove(areas, &alone, other->valid));
    if (alone != AREA_NONE) {
        YOKE_TRY(host_materialise(store));
        YOKE_TRY(transfer_down(store, replica, holdings->values, alone));
        YOKE_TRY(area_add(areas, &holdings->on_host, alone));
    }
    YOKE_TRY(memory_clear_way(store, replica->device, replica->buffer, true));
    replica_release(store, replica);
    return YOKE_OK;
}

/* NULL if the present work uses all that the device holds. */
static struct store *least_recently_used(const struct memory *memory, const struct device *device)
{
    struct store *oldest = NULL;
    int64_t last_use = memory->uses;
    for (struct store *store = memory->model->stores; store; store = store->next) {
        const struct replica *replica = replica_on(store, device);
        if (replica && replica->last_use < last_use) {
            oldest = store;
            last_use = replica->last_use;
        }
    }
    return oldest;
}

static yoke_status allocate_buffer(struct memory *memory, struct device *device,
                                   const struct store *store, yoke_buffer **buffer)
{
    for (;;) {
        if (device->used + replica_bytes(store) <= device->limit) {
            const yoke_status status =
                device->table->allocate(device->handle, &store->array, buffer, memory->error);
            /* Evicting to the host can't make room in the host's own memory. */
            if (status != YOKE_NO_MEMORY || device->info->has_host_memory)
                return status;
        } else {
            yoke_error_set(memory->error, "its 'memory' key leaves too little");
        }
        struct store *oldest = least_recently_used(memory, device);
        if (!oldest)
            return YOKE_NO_MEMORY;
        YOKE_TRY_IN(replica_evict(oldest, replica_on(oldest, device)), memory->error,
                    "evicting '%s'", oldest->name);
    }
}

static yoke_status add_replica(struct memory *memory, struct device *device, struct store *store)
{
    struct replica *replica;
    YOKE_TRY(ALLOCATE(replica, 1, memory->error));
    const yoke_status status = allocate_buffer(memory, device, store, &replica->buffer);
    if (status != YOKE_OK) {
        free(replica);
        yoke_error_prefix(memory->error, "'%s' on device '%s'", store->name, device->name);
        return status;
    }
    replica->device = device;
    replica->last_use = memory->uses;
    replica->next = store->holdings.replicas;
    store->holdings.replicas = replica;
    device->used += replica_bytes(store);
    return YOKE_OK;
}

yoke_status memory_reserve(struct memory *memory, struct device *device, const struct need *needs,
                           int count)
{
    memory->uses++;
    return memory_reserve_more(memory, device, needs, count);
}

yoke_status memory_reserve_more(struct memory *memory, struct device *device,
                                const struct need *needs, int count)
{
    bool lacks_any = false;
    for (int i = 0; i < count; i++) {
        struct replica *replica = replica_on(needs[i].store, device);
        if (replica)
            replica->last_use = memory->uses;
        lacks_any |= !replica;
    }
    for (int i = 0; i < count && lacks_any; i++)
        if (!replica_on(needs[i].store, device))
            YOKE_TRY(add_replica(memory, device, needs[i].store));
    return YOKE_OK;
}
