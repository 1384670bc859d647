#include "core/plan/shadow.h"

#include "core/memory/host.h"
#include "core/memory/replica.h"
#include "core/plan/timeline.h"
#include "core/spread/totals.h"

enum {
    HOST = -1
};

/* Some of a store, on its way to a device. */
struct passage {
    const struct store *store;
    const struct area *area;
    int from, to;
};

static struct shadow_replica *replica_of(const struct shadow *shadow, const struct store *store,
                                         int device)
{
    return &shadow->replicas[store->number * shadow->devices + device];
}

static double bytes_of(const struct store *store, const struct area *area)
{
    return (double)area_count(area, store->set) * (double)store_element_size(store);
}

static const struct area *with(struct shadow *shadow, const struct area *area,
                               const struct area *other)
{
    shadow->has_failed |= area_add(&shadow->memory->areas, &area, other) != YOKE_OK;
    return area;
}

static const struct area *without(struct shadow *shadow, const struct area *area,
                                  const struct area *other)
{
    shadow->has_failed |= area_remove(&shadow->memory->areas, &area, other) != YOKE_OK;
    return area;
}

static const struct area *within(struct shadow *shadow, const struct area *area,
                                 const struct area *other)
{
    shadow->has_failed |= area_clip(&shadow->memory->areas, &area, other) != YOKE_OK;
    return area;
}

static const struct area *area_of(struct shadow *shadow, struct need *need)
{
    const bool is_found = memory_find_area(shadow->memory, need) == YOKE_OK;
    shadow->has_failed |= !is_found;
    return is_found ? need->area : AREA_NONE;
}

void shadow_free(struct shadow *shadow)
{
    clocks_free(&shadow->clocks);
    free(shadow->held);
    free(shadow->replicas);
    free(shadow->passages);
    shadow->held = NULL;
    shadow->replicas = NULL;
    shadow->passages = NULL;
    shadow->passage_capacity = 0;
}

yoke_status shadow_size(struct shadow *shadow, int stores, int tallied_loops)
{
    yoke_error *error = shadow->memory->error;
    shadow->devices = (int)shadow->memory->machine->devices.count;
    if (shadow->held && shadow->stores == stores &&
        shadow->tally_count == tallied_loops * shadow->devices)
        return YOKE_OK;
    shadow_free(shadow);
    shadow->stores = stores;
    shadow->tally_count = tallied_loops * shadow->devices;
    YOKE_TRY(clocks_create(shadow, &shadow->clocks));
    YOKE_TRY(ALLOCATE(shadow->replicas, (int64_t)stores * shadow->devices, error));
    return ALLOCATE(shadow->held, stores, error);
}

void shadow_load_store(struct shadow *shadow, const struct store *store)
{
    shadow->held[store->number] =
        (struct shadow_store){store->holdings.on_host, host_is_uniform(store),
                              store->holdings.origin, store->partials ? store->partials->count : 0};
    memset(replica_of(shadow, store, 0), 0, shadow->devices * sizeof *shadow->replicas);
    for (const struct replica *real = store->holdings.replicas; real; real = real->next)
        *replica_of(shadow, store, real->device->number) =
            (struct shadow_replica){real->valid, real->last_use};
}

void shadow_load(struct shadow *shadow)
{
    for (const struct store *store = shadow->memory->model->stores; store; store = store->next)
        shadow_load_store(shadow, store);
    for (int device = 0; device < shadow->devices; device++)
        shadow->used[device] = shadow->ledgers[device].device->used;
    shadow->uses = shadow->memory->uses;
    shadow->passage_count = 0;
    shadow->payer = NULL;
    shadow->has_failed = false;
    timeline_reset(shadow);
}

static void evict(struct shadow *shadow, const struct store *store, int device)
{
    struct shadow_store *held = &shadow->held[store->number];
    struct shadow_replica *replica = replica_of(shadow, store, device);
    const struct area *alone = without(shadow, replica->valid, held->on_host);
    *replica = (struct shadow_replica){0};
    for (int other = 0; other < shadow->devices; other++)
        alone = without(shadow, alone, replica_of(shadow, store, other)->valid);
    if (alone != AREA_NONE) {
        timeline_download(shadow, device, store, bytes_of(store, alone));
        held->on_host = with(shadow, held->on_host, alone);
        held->is_uniform = false;
    }
    shadow->clocks.host = fmax(shadow->clocks.host, times_of(shadow, store, device)->used);
    shadow->used[device] -= replica_bytes(store);
}

/* NULL if there is none to evict. The CPU evicts only to keep to its `memory` key. */
static const struct store *least_recently_used(const struct shadow *shadow, int device)
{
    const struct store *oldest = NULL;
    int64_t last_use = shadow->uses;
    if (is_host(shadow, device) && shadow->capacity[device] < shadow->ledgers[device].device->limit)
        return NULL;
    for (const struct store *store = shadow->memory->model->stores; store; store = store->next) {
        const int64_t own = replica_of(shadow, store, device)->last_use;
        if (own > 0 && own < last_use) {
            oldest = store;
            last_use = own;
        }
    }
    return oldest;
}

void shadow_reserve(struct shadow *shadow, int device, const struct need *needs, int count)
{
    for (const struct need *need = needs; need < needs + count; need++) {
        struct shadow_replica *replica = replica_of(shadow, need->store, device);
        shadow->used[device] += replica->last_use ? 0 : replica_bytes(need->store);
        replica->last_use = shadow->uses;
    }
    while (shadow->used[device] > shadow->capacity[device] && !shadow->has_failed) {
        const struct store *oldest = least_recently_used(shadow, device);
        shadow->has_failed = !oldest;
        if (oldest)
            evict(shadow, oldest, device);
    }
}

static void add_passage(struct shadow *shadow, struct passage passage, const struct area **lacking)
{
    if (passage.area == AREA_NONE)
        return;
    *lacking = without(shadow, *lacking, passage.area);
    if (RESERVE(shadow->passages, shadow->passage_capacity, shadow->passage_count + 1,
                shadow->memory->error) == YOKE_OK)
        shadow->passages[shadow->passage_count++] = passage;
    else
        shadow->has_failed = true;
}

/* What the device holds once a field of one value has been filled in place. */
static const struct area *valid_after_fill(const struct shadow *shadow, const struct store *store,
                                           int device)
{
    const struct shadow_store *held = &shadow->held[store->number];
    const struct area *valid = replica_of(shadow, store, device)->valid;
    return valid == AREA_NONE && held->is_uniform && shadow->ledgers[device].device->table->fill
               ? held->on_host
               : valid;
}

/* Adds the passages that a need takes, from the nearest sources first. */
static void find_passages(struct shadow *shadow, int device, struct need *need)
{
    const struct store *store = need->store;
    const struct area *valid = valid_after_fill(shadow, store, device);
    if (valid == AREA_ALL || !need->reads)
        return;
    const struct area *lacking = without(shadow, area_of(shadow, need), valid);
    for (int is_near = 1; is_near >= 0 && lacking != AREA_NONE; is_near--) {
        for (int from = 0; from < shadow->devices; from++)
            if (is_host(shadow, from) == is_near)
                add_passage(shadow,
                            (struct passage){
                                store,
                                within(shadow, lacking, replica_of(shadow, store, from)->valid),
                                from, device},
                            &lacking);
        if (is_near)
            add_passage(shadow,
                        (struct passage){
                            store, within(shadow, lacking, shadow->held[store->number].on_host),
                            HOST, device},
                        &lacking);
    }
}

static void arrive(struct shadow *shadow, const struct passage *passage)
{
    struct shadow_replica *replica = replica_of(shadow, passage->store, passage->to);
    const double bytes = bytes_of(passage->store, passage->area);
    timeline_upload(shadow, passage->to, passage->store, bytes);
    replica->valid = with(shadow, replica->valid, passage->area);
    if (shadow->payer && (!is_host(shadow, passage->to) ||
                          (passage->from != HOST && !is_host(shadow, passage->from))))
        shadow->payer[passage->to].moved_bytes += bytes;
}

void shadow_start_fetch(struct shadow *shadow, int device, struct need *needs, int count)
{
    for (struct need *need = needs; need < needs + count; need++) {
        struct shadow_replica *replica = replica_of(shadow, need->store, device);
        const int64_t first = shadow->passage_count;
        if (replica->valid == AREA_ALL || (need->is_whole && !need->reads))
            continue;
        replica->valid = valid_after_fill(shadow, need->store, device);
        find_passages(shadow, device, need);
        for (int64_t i = first; i < shadow->passage_count; i++) {
            const struct passage *passage = &shadow->passages[i];
            if (passage->from == HOST)
                arrive(shadow, passage);
            else
                timeline_download(shadow, passage->from, need->store,
                                  bytes_of(need->store, passage->area));
        }
    }
}

void shadow_finish_fetch(struct shadow *shadow)
{
    for (int64_t i = 0; i < shadow->passage_count; i++)
        if (shadow->passages[i].from != HOST) {
            timeline_collect(shadow, shadow->passages[i].from);
            arrive(shadow, &shadow->passages[i]);
        }
    shadow->passage_count = 0;
}

double shadow_fetch_seconds(struct shadow *shadow, int device, struct need *needs, int count)
{
    double seconds = 0;
    for (struct need *need = needs; need < needs + count; need++)
        find_passages(shadow, device, need);
    for (; shadow->passage_count > 0; shadow->passage_count--) {
        const struct passage *passage = &shadow->passages[shadow->passage_count - 1];
        const double bytes = bytes_of(passage->store, passage->area);
        seconds += cost_seconds(&shadow->ledgers[device].upload, bytes);
        seconds += passage->from == HOST
                       ? 0
                       : cost_seconds(&shadow->ledgers[passage->from].download, bytes);
    }
    return seconds;
}

void shadow_claim(struct shadow *shadow, int device, struct need *needs, int count)
{
    for (struct need *need = needs; need < needs + count; need++) {
        if (!need->writes)
            continue;
        const struct area *area = area_of(shadow, need);
        struct shadow_store *held = &shadow->held[need->store->number];
        held->on_host = without(shadow, held->on_host, area);
        for (int each = 0; each < shadow->devices; each++) {
            struct shadow_replica *replica = replica_of(shadow, need->store, each);
            replica->valid = (each == device ? with : without)(shadow, replica->valid, area);
        }
    }
}

int64_t shadow_held(struct shadow *shadow, int device, struct need *need)
{
    return area_count(
        within(shadow, replica_of(shadow, need->store, device)->valid, area_of(shadow, need)),
        need->store->set);
}

void shadow_read(struct shadow *shadow, const struct store *store, double fraction)
{
    const struct area *lacking = without(shadow, AREA_ALL, shadow->held[store->number].on_host);
    for (int is_near = 1; is_near >= 0; is_near--)
        for (int from = 0; from < shadow->devices; from++) {
            const struct area *part =
                within(shadow, lacking, replica_of(shadow, store, from)->valid);
            if (part == AREA_NONE || is_host(shadow, from) != is_near)
                continue;
            timeline_download(shadow, from, store, fraction * bytes_of(store, part));
            timeline_collect(shadow, from);
            lacking = without(shadow, lacking, part);
        }
}

void shadow_write(struct shadow *shadow, const struct store *store)
{
    struct shadow_store *held = &shadow->held[store->number];
    *held = (struct shadow_store){AREA_ALL, .origin = held->origin};
    for (int device = 0; device < shadow->devices; device++)
        replica_of(shadow, store, device)->valid = AREA_NONE;
}

#define SWAP(type, a, b)       \
    do {                       \
        const type kept = (a); \
        (a) = (b);             \
        (b) = kept;            \
    } while (0)

void shadow_swap(struct shadow *shadow, const struct store *a, const struct store *b)
{
    SWAP(struct shadow_store, shadow->held[a->number], shadow->held[b->number]);
    for (int device = 0; device < shadow->devices; device++) {
        SWAP(struct shadow_replica, *replica_of(shadow, a, device), *replica_of(shadow, b, device));
        SWAP(struct buffer_times, *times_of(shadow, a, device), *times_of(shadow, b, device));
    }
}
