/* Which memory is up to date with what, and what must move before some work can run. */
#include "core/memory/host.h"
#include "core/memory/replica.h"
#include "core/memory/transfer.h"

yoke_status memory_find_area(struct memory *memory, struct need *need)
{
    const struct set *set = need->store->set;
    if (need->is_whole)
        need->area = set->size ? AREA_ALL : AREA_NONE;
    else if (need->known != memory->areas.sweeps + 1)
        YOKE_TRY(area_make(&memory->areas, set, need->mark, need, &need->area));
    need->known = memory->areas.sweeps + 1;
    return YOKE_OK;
}

/* One value for all need not cross a link. */
static yoke_status fill_if_uniform(const struct store *store, struct replica *replica,
                                   yoke_error *error)
{
    static const double zeros[DIM_LIMIT];
    const struct holdings *holdings = &store->holdings;
    const struct device *device = replica->device;
    if (replica->valid != AREA_NONE || holdings->on_host == AREA_NONE || !host_is_uniform(store) ||
        !device->table->fill)
        return YOKE_OK;
    const yoke_region all = yoke_space_region(&store->set->space);
    YOKE_TRY(memory_clear_way(store, device, replica->buffer, true));
    YOKE_TRY(device->table->fill(device->handle, replica->buffer, &all,
                                 holdings->values ? holdings->values : zeros, error));
    replica->valid = holdings->on_host;
    replica->is_wrapped = false;
    return YOKE_OK;
}

static yoke_status fetch_from_devices(const struct store *store, struct replica *to,
                                      bool have_host_memory, const struct area **lacking)
{
    struct areas *areas = &store->memory->areas;
    for (struct replica *from = store->holdings.replicas; from; from = from->next) {
        const struct area *part = *lacking;
        if (from->device->info->has_host_memory != have_host_memory)
            continue;
        YOKE_TRY(area_clip(areas, &part, from->valid));
        if (part != AREA_NONE)
            YOKE_TRY(transfer_across(store, from, to, part));
        YOKE_TRY(area_remove(areas, lacking, part));
    }
    return YOKE_OK;
}

/* A device in the host's own memory takes all, so that one memory does not hold it twice. */
static yoke_status fetch_from_host(struct store *store, struct replica *to,
                                   const struct area **lacking)
{
    struct areas *areas = &store->memory->areas;
    const bool takes_all = to->device->info->has_host_memory;
    const struct area *part = *lacking;
    YOKE_TRY(area_clip(areas, &part, store->holdings.on_host));
    if (part == AREA_NONE)
        return YOKE_OK;
    if (takes_all)
        part = store->holdings.on_host;
    void *made;
    const void *values;
    YOKE_TRY(host_view(store, &values, &made));
    const yoke_status status = transfer_up(store, values, to, part);
    free(made);
    YOKE_TRY(status);
    if (takes_all && !made)
        host_drop(store);
    return area_remove(areas, lacking, part);
}

static yoke_status fetch(struct memory *memory, struct need *need, struct replica *replica)
{
    if (replica->valid == AREA_ALL || need->store->set->size == 0 ||
        (need->is_whole && !need->reads))
        return YOKE_OK;
    YOKE_TRY(fill_if_uniform(need->store, replica, memory->error));
    if (replica->valid == AREA_ALL || !need->reads)
        return YOKE_OK;
    YOKE_TRY(memory_find_area(memory, need));
    const struct area *lacking = need->area;
    YOKE_TRY(area_remove(&memory->areas, &lacking, replica->valid));
    if (lacking == AREA_NONE)
        return YOKE_OK;
    /* The nearest sources come first. */
    YOKE_TRY(fetch_from_devices(need->store, replica, true, &lacking));
    YOKE_TRY(fetch_from_host(need->store, replica, &lacking));
    return fetch_from_devices(need->store, replica, false, &lacking);
}

yoke_status memory_start_fetch(struct memory *memory, struct device *device, struct need *needs,
                               int count)
{
    if (memory->crossing_count == 0 && areas_are_many(&memory->areas))
        memory_sweep(memory);
    for (struct need *need = needs; need < needs + count; need++)
        YOKE_TRY_IN(fetch(memory, need, replica_on(need->store, device)), memory->error, "'%s'",
                    need->store->name);
    return YOKE_OK;
}

yoke_status memory_fetch(struct memory *memory, struct device *device, struct need *needs,
                         int count)
{
    return transfers_finish(memory, memory_start_fetch(memory, device, needs, count));
}

static bool is_only_holder(const struct store *store, const struct replica *replica)
{
    for (const struct replica *other = store->holdings.replicas; other; other = other->next)
        if (other != replica && other->valid != AREA_NONE)
            return false;
    return store->holdings.on_host == AREA_NONE;
}

static yoke_status claim(struct memory *memory, struct need *need, struct replica *replica)
{
    struct holdings *holdings = &need->store->holdings;
    replica->is_wrapped = false;
    /* With nobody to share with and no array on the host, it is not worth knowing which part
     * changes. */
    if (replica->valid == AREA_ALL && memory->machine->devices.count == 1 &&
        (replica->device->info->has_host_memory || host_is_uniform(need->store)))
        host_drop(need->store);
    if (replica->valid == AREA_ALL && is_only_holder(need->store, replica))
        return YOKE_OK;
    YOKE_TRY(memory_find_area(memory, need));
    YOKE_TRY(area_add(&memory->areas, &replica->valid, need->area));
    for (struct replica *other = holdings->replicas; other; other = other->next)
        if (other != replica)
            YOKE_TRY(area_remove(&memory->areas, &other->valid, need->area));
    YOKE_TRY(area_remove(&memory->areas, &holdings->on_host, need->area));
    if (holdings->on_host == AREA_NONE)
        host_drop(need->store);
    return YOKE_OK;
}

yoke_status memory_claim(struct memory *memory, struct device *device, struct need *needs,
                         int count)
{
    for (struct need *need = needs; need < needs + count; need++)
        if (need->writes)
            YOKE_TRY(claim(memory, need, replica_on(need->store, device)));
    return YOKE_OK;
}

yoke_status memory_held(struct memory *memory, const struct device *device, struct need *need,
                        int64_t *count)
{
    const struct replica *replica = replica_on(need->store, device);
    const struct area *held = replica ? replica->valid : AREA_NONE;
    YOKE_TRY(memory_find_area(memory, need));
    YOKE_TRY(area_clip(&memory->areas, &held, need->area));
    *count = area_count(held, need->store->set);
    return YOKE_OK;
}

void memory_sweep(struct memory *memory)
{
    for (const struct store *store = memory->model->stores; store; store = store->next) {
        area_spare(store->holdings.on_host);
        for (const struct replica *held = store->holdings.replicas; held; held = held->next)
            area_spare(held->valid);
    }
    areas_sweep(&memory->areas);
}

void memory_free(struct memory *memory)
{
    for (struct store *store = memory->model->stores; store; store = store->next)
        while (store->holdings.replicas)
            replica_release(store, store->holdings.replicas);
    areas_sweep(&memory->areas);
    free(memory->crossings);
    free(memory->transfers.items);
}
