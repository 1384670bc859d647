#include "core/memory/store.h"

#include "core/memory/host.h"
#include "core/memory/replica.h"
#include "core/memory/transfer.h"

static struct replica *replica_in_host_memory(const struct store *store)
{
    struct replica *replica = store->holdings.replicas;
    while (replica && !replica->device->info->has_host_memory)
        replica = replica->next;
    return replica;
}

static yoke_status read_part(const struct store *store, const struct replica *replica, void *values,
                             const struct area **lacking)
{
    const struct area *part = *lacking;
    YOKE_TRY(area_clip(&store->memory->areas, &part, replica->valid));
    if (part != AREA_NONE)
        YOKE_TRY(transfer_down(store, replica, values, part));
    return area_remove(&store->memory->areas, lacking, part);
}

/* Brings at least this area of the whole array up to date. */
static yoke_status read_area(const struct store *store, const struct area *lacking, void *values)
{
    const struct replica *near = replica_in_host_memory(store);
    if (!near || near->valid != AREA_ALL) {
        YOKE_TRY(host_expand(store, values));
        YOKE_TRY(area_remove(&store->memory->areas, &lacking, store->holdings.on_host));
    }
    if (near)
        YOKE_TRY(read_part(store, near, values, &lacking));
    for (const struct replica *far = store->holdings.replicas; far; far = far->next)
        YOKE_TRY(read_part(store, far, values, &lacking));
    return YOKE_OK;
}

yoke_status store_read(const struct store *store, void *values)
{
    return read_area(store, store->set->size ? AREA_ALL : AREA_NONE, values);
}

yoke_status store_fetch(const struct store *store, void **values)
{
    *values = allocate(store->set->size, store_element_size(store), store->memory->error);
    const yoke_status status = *values ? store_read(store, *values) : YOKE_NO_MEMORY;
    if (status != YOKE_OK) {
        free(*values);
        *values = NULL;
    }
    return status;
}

static void pick_slice(const struct store *store, const char *values, const struct slice *slice,
                       char *packed)
{
    const int64_t *shape = store->set->space.shape;
    const yoke_region part =
        slice_region(slice, &(struct set){.space.stride = {shape[1] * shape[2], shape[2], 1}});
    const int64_t size = (int64_t)store_element_size(store);
    for (int64_t i = 0; i < part.count[0]; i++)
        for (int64_t j = 0; j < part.count[1]; j++)
            for (int64_t k = 0; k < part.count[2]; k++, packed += size) {
                const int64_t place =
                    part.first + i * part.stride[0] + j * part.stride[1] + k * part.stride[2];
                memcpy(packed, values + place * size, size);
            }
}

static void mark_slice(uint64_t *bits, const void *context)
{
    const struct need *need = context;
    const struct slice ascending = slice_ascending(*(const struct slice *)need->context);
    slice_mark(&ascending, need->store->set, (int64_t[3]){0}, bits);
}

struct need store_slice_need(struct store *store, const struct slice *slice)
{
    return (struct need){.store = store,
                         .is_whole = yoke_volume(slice->count) == store->set->size,
                         .mark = mark_slice,
                         .context = slice};
}

yoke_status store_read_slice(struct store *store, const struct slice *slice, void *packed)
{
    struct areas *areas = &store->memory->areas;
    const yoke_region region = slice_region(slice, store->set);
    const struct need need = store_slice_need(store, slice);
    const struct area *wanted;
    YOKE_TRY(area_make(areas, store->set, need.mark, &need, &wanted));
    if (wanted == AREA_NONE)
        return YOKE_OK;
    for (const struct replica *replica = store->holdings.replicas; replica;
         replica = replica->next) {
        const struct area *lacking = wanted;
        YOKE_TRY(area_remove(areas, &lacking, replica->valid));
        if (lacking == AREA_NONE)
            return transfer_region(store, replica, &region, packed);
    }
    if (store->holdings.on_host == AREA_ALL && store->holdings.values &&
        !store->holdings.is_uniform) {
        pick_slice(store, store->holdings.values, slice, packed);
        return YOKE_OK;
    }
    char *values = allocate(store->set->size, store_element_size(store), store->memory->error);
    const yoke_status status = values ? read_area(store, wanted, values) : YOKE_NO_MEMORY;
    if (status == YOKE_OK)
        pick_slice(store, values, slice, packed);
    free(values);
    return status;
}

static void outdate_replicas(const struct store *store, const struct replica *spared)
{
    for (struct replica *replica = store->holdings.replicas; replica; replica = replica->next)
        if (replica != spared)
            replica->valid = AREA_NONE;
}

yoke_status store_write(struct store *store, const void *values)
{
    struct replica *near = store->set->size ? replica_in_host_memory(store) : NULL;
    YOKE_TRY(near ? transfer_up(store, values, near, AREA_ALL) : host_keep(store, values, false));
    if (near)
        host_drop(store);
    outdate_replicas(store, near);
    return YOKE_OK;
}

yoke_status store_adopt(struct store *store, void *values)
{
    if (replica_in_host_memory(store)) {
        const yoke_status status = store_write(store, values);
        free(values);
        return status;
    }
    host_adopt(store, values);
    outdate_replicas(store, NULL);
    return YOKE_OK;
}

yoke_status store_fill(struct store *store, const void *element)
{
    YOKE_TRY(host_keep(store, element, true));
    outdate_replicas(store, NULL);
    return YOKE_OK;
}

yoke_status store_evict(struct store *store)
{
    while (store->holdings.replicas)
        YOKE_TRY(replica_evict(store, store->holdings.replicas));
    return YOKE_OK;
}

void store_clear(struct store *store)
{
    while (store->holdings.replicas)
        replica_release(store, store->holdings.replicas);
    free(store->holdings.values);
    store->holdings = (struct holdings){.on_host = AREA_ALL, .origin = store->holdings.origin};
}

void store_swap(struct store *a, struct store *b)
{
    const struct holdings first = a->holdings;
    a->holdings = b->holdings;
    b->holdings = first;
}
