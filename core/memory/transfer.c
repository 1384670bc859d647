#include "core/memory/transfer.h"

#include "core/data/area_runs.h"
#include "core/devices/regions.h"

enum {
    BATCH_BYTES = 64 << 20 /* past which sharing a wait saves nothing worth the memory */
};

/* Values on their way from one device to another, through the host. */
struct crossing {
    const struct store *store;
    const struct area *area;
    const struct replica *from;
    struct replica *to;
    void *packed;
};

static bool is_on_host(const struct replica *replica)
{
    return !replica || replica->device->info->has_host_memory;
}

/* A NULL replica stands for the host. */
static yoke_status record(const struct store *store, const struct replica *from,
                          const struct replica *to, int64_t elements)
{
    struct memory *memory = store->memory;
    if (is_on_host(from) && is_on_host(to))
        return YOKE_OK;
    const char *source = from ? from->device->name : "host",
               *target = to ? to->device->name : "host";
    yoke_transfer_report *row = NULL;
    for (int64_t i = 0; i < memory->transfers.count && !row; i++) {
        yoke_transfer_report *known = memory->transfers.items[i];
        row = strcmp(known->from, source) == 0 && strcmp(known->to, target) == 0 ? known : NULL;
    }
    if (!row) {
        YOKE_TRY(ARENA_ALLOCATE(&memory->model->arena, row, 1, memory->error));
        *row = (yoke_transfer_report){.from = source, .to = target};
        YOKE_TRY(registry_add(&memory->transfers, row, memory->error));
    }
    row->count++;
    row->bytes += (double)elements * (double)store_element_size(store);
    return YOKE_OK;
}

static double bytes_of(const struct store *store, const yoke_region *region)
{
    return (double)yoke_volume(region->count) * (double)store_element_size(store);
}

yoke_status transfer_within(const struct store *store, const struct device *device, yoke_copy *copy)
{
    if (copy->from != copy->to)
        YOKE_TRY(memory_clear_way(store, device, copy->from, false));
    YOKE_TRY(memory_clear_way(store, device, copy->to, true));
    YOKE_TRY(machine_turn_to(store->memory->machine, device));
    const double start = trace_clock(store->memory->trace);
    YOKE_TRY(device_copy(device, store_element_size(store), copy, store->memory->error));
    trace_slot(store->memory->trace, device, YOKE_COPY, 2 * bytes_of(store, copy->target), start);
    return YOKE_OK;
}

/* Values in the host's own memory come with no wait. */
static yoke_status turn_to_source(const struct store *store, const struct replica *from)
{
    return is_on_host(from) ? YOKE_OK : machine_turn_to(store->memory->machine, from->device);
}

static yoke_status pack(const struct store *store, const struct replica *from,
                        const yoke_region *region, void *packed)
{
    YOKE_TRY(memory_clear_way(store, from->device, from->buffer, false));
    yoke_error *error = store->memory->error;
    const double start = trace_clock(store->memory->trace);
    const struct device *device = from->device;
    YOKE_TRY(turn_to_source(store, from));
    YOKE_TRY_IN(device_pack(device, from->buffer, store_element_size(store), region, packed, error),
                error, "device '%s'", device->name);
    trace_slot(store->memory->trace, device, YOKE_DOWNLOAD, bytes_of(store, region), start);
    return YOKE_OK;
}

static yoke_status unpack_region(const struct store *store, const void *packed, struct replica *to,
                                 const yoke_region *region)
{
    YOKE_TRY(memory_clear_way(store, to->device, to->buffer, true));
    yoke_error *error = store->memory->error;
    const double start = trace_clock(store->memory->trace);
    const struct device *device = to->device;
    to->is_wrapped = false;
    YOKE_TRY_IN(device_unpack(device, to->buffer, store_element_size(store), region, packed, error),
                error, "device '%s'", device->name);
    trace_slot(store->memory->trace, device, YOKE_UPLOAD, bytes_of(store, region), start);
    return YOKE_OK;
}

static yoke_status unpack(const struct store *store, const void *packed, struct replica *to,
                          const struct area *area)
{
    struct memory *memory = store->memory;
    yoke_region region;
    YOKE_TRY(area_region(&memory->areas, area, store->set, &region));
    YOKE_TRY(unpack_region(store, packed, to, &region));
    return area_add(&memory->areas, &to->valid, area);
}

yoke_status transfer_unpack(const struct store *store, const void *packed, struct replica *to,
                            const yoke_region *region)
{
    YOKE_TRY(unpack_region(store, packed, to, region));
    return record(store, NULL, to, yoke_volume(region->count));
}

yoke_status transfer_pack(const struct store *store, const struct replica *from,
                          const yoke_region *region, void *packed)
{
    YOKE_TRY(pack(store, from, region, packed));
    return record(store, from, NULL, yoke_volume(region->count));
}

yoke_status transfer_collect(const struct device *device, yoke_status status, yoke_error *error)
{
    if (status == YOKE_OK)
        return device_collect(device, error);
    yoke_error later;
    device_collect(device, &later);
    return status;
}

static bool is_in_users_order(const struct store *store, const struct area *area)
{
    return area == AREA_ALL && !store->set->element_at;
}

static yoke_status allocate_packed(const struct store *store, const struct area *area,
                                   char **packed)
{
    return ALLOCATE(*packed, area_count(area, store->set) * (int64_t)store_element_size(store),
                    store->memory->error);
}

static void reorder(const struct store *store, const struct area *area, char *values, char *packed,
                    bool packs)
{
    const int32_t *element_at = store->set->element_at;
    const int64_t size = (int64_t)store_element_size(store);
    for (struct run run = {0}; area_next_run(area, store->set, &run);) {
        const int64_t length = element_at ? 1 : run.end - run.start;
        for (int64_t place = run.start; place < run.end; place += length, packed += length * size) {
            char *own = values + (element_at ? element_at[place] : place) * size;
            memcpy(packs ? packed : own, packs ? own : packed, length * size);
        }
    }
}

yoke_status transfer_up(const struct store *store, const void *values, struct replica *to,
                        const struct area *area)
{
    char *packed = NULL;
    if (!is_in_users_order(store, area)) {
        YOKE_TRY(allocate_packed(store, area, &packed));
        reorder(store, area, (char *)values, packed, true);
    }
    const yoke_status status = unpack(store, packed ? packed : values, to, area);
    free(packed);
    YOKE_TRY(status);
    return record(store, NULL, to, area_count(area, store->set));
}

yoke_status transfer_region(const struct store *store, const struct replica *from,
                            const yoke_region *region, void *packed)
{
    return transfer_collect(from->device, transfer_pack(store, from, region, packed),
                            store->memory->error);
}

yoke_status transfer_down(const struct store *store, const struct replica *from, void *values,
                          const struct area *area)
{
    yoke_region region;
    YOKE_TRY(area_region(&store->memory->areas, area, store->set, &region));
    if (is_in_users_order(store, area))
        return transfer_region(store, from, &region, values);
    char *packed;
    YOKE_TRY(allocate_packed(store, area, &packed));
    const yoke_status status = transfer_region(store, from, &region, packed);
    if (status == YOKE_OK)
        reorder(store, area, values, packed, false);
    free(packed);
    return status;
}

yoke_status transfer_across(const struct store *store, const struct replica *from,
                            struct replica *to, const struct area *area)
{
    struct memory *memory = store->memory;
    yoke_region region;
    char *packed;
    if (memory->crossing_bytes > BATCH_BYTES)
        YOKE_TRY(transfers_finish(memory, YOKE_OK));
    YOKE_TRY(area_region(&memory->areas, area, store->set, &region));
    YOKE_TRY(RESERVE(memory->crossings, memory->crossing_capacity, memory->crossing_count + 1,
                     memory->error));
    YOKE_TRY(allocate_packed(store, area, &packed));
    memory->crossings[memory->crossing_count++] = (struct crossing){store, area, from, to, packed};
    memory->crossing_bytes += yoke_volume(region.count) * (int64_t)store_element_size(store);
    return pack(store, from, &region, packed);
}

static yoke_status arrive(const struct crossing *crossing)
{
    YOKE_TRY(unpack(crossing->store, crossing->packed, crossing->to, crossing->area));
    return record(crossing->store, crossing->from, crossing->to,
                  area_count(crossing->area, crossing->store->set));
}

yoke_status transfers_finish(struct memory *memory, yoke_status status)
{
    for (int64_t i = 0; i < memory->crossing_count; i++) {
        const struct crossing *crossing = &memory->crossings[i];
        if (status == YOKE_OK)
            status = turn_to_source(crossing->store, crossing->from);
        status = transfer_collect(crossing->from->device, status, memory->error);
        if (status == YOKE_OK)
            status = arrive(crossing);
        free(crossing->packed);
    }
    memory->crossing_count = memory->crossing_bytes = 0;
    return status;
}
