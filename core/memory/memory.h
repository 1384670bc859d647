/* Where each store's values are. The host and any device may hold some of them up to date, and
 * together they hold all. */
#ifndef CORE_MEMORY_MEMORY_H
#define CORE_MEMORY_MEMORY_H

#include "core/data/model.h"
#include "core/devices/machine.h"
#include "core/devices/trace.h"

/* A store's buffer on one device. */
struct replica {
    struct device *device;
    yoke_buffer *buffer;
    const struct area *valid;
    bool is_wrapped; /* the far sides of periodic axes are copied in */
    int64_t last_use;
    struct replica *next;
};

/* What is about to be done to a buffer, other than by a launch. */
struct buffer_use {
    const struct store *store;
    const struct device *device;
    const yoke_buffer *buffer;
    bool changes;
};

struct memory {
    struct model *model;
    struct machine *machine;
    struct trace *trace;
    struct areas areas;
    int64_t uses; /* replicas of the latest may not be evicted */

    /* Transfers whose values have yet to arrive on the host. */
    struct crossing *crossings;
    int64_t crossing_count, crossing_capacity, crossing_bytes;

    /* Launches may be held back. This sees to it that each buffer gets its work in order. */
    yoke_status (*clear_way)(void *context, const struct buffer_use *use);
    void *clear_way_context;

    struct registry transfers; /* of yoke_transfer_report */
    yoke_rank_report traffic;  /* with other ranks */
    yoke_error *error;
};

/* What some work touches of one store. Its area is worked out only if the answer matters. */
struct need {
    struct store *store;
    bool reads, writes;
    bool is_whole;
    void (*mark)(uint64_t *bits, const void *need);
    const void *context;
    const struct area *area;
    int64_t known; /* 1 + the sweeps that there had been when `area` was made */
};

/* Gives each store a replica on the device, evicting others if there is no room. */
yoke_status memory_reserve(struct memory *memory, struct device *device, const struct need *needs,
                           int count);

/* The same for more needs of the same work, so it spares those. */
yoke_status memory_reserve_more(struct memory *memory, struct device *device,
                                const struct need *needs, int count);

/* Brings to reserved replicas what they lack of the areas that will be read. */
yoke_status memory_fetch(struct memory *memory, struct device *device, struct need *needs,
                         int count);

/* Only starts that. Other work may be launched before transfers_finish, which must follow. */
yoke_status memory_start_fetch(struct memory *memory, struct device *device, struct need *needs,
                               int count);

/* Once the work is launched, makes the device the only holder of the areas that it writes. */
yoke_status memory_claim(struct memory *memory, struct device *device, struct need *needs,
                         int count);

yoke_status memory_find_area(struct memory *memory, struct need *need);

/* How many elements of the need's area the device has up to date. */
yoke_status memory_held(struct memory *memory, const struct device *device, struct need *need,
                        int64_t *count);

/* Frees the areas that no store holds. */
void memory_sweep(struct memory *memory);
void memory_free(struct memory *memory);

/* Comes before each call of a plugin that names a store's buffer, but for launches. */
static inline yoke_status memory_clear_way(const struct store *store, const struct device *device,
                                           const yoke_buffer *buffer, bool changes)
{
    return store->memory->clear_way(store->memory->clear_way_context,
                                    &(struct buffer_use){store, device, buffer, changes});
}

/* NULL if there is none. */
static inline struct replica *replica_on(const struct store *store, const struct device *device)
{
    struct replica *replica = store->holdings.replicas;
    while (replica && replica->device != device)
        replica = replica->next;
    return replica;
}

#endif
