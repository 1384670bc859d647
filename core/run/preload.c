#include "core/run/preload.h"

#include "core/memory/replica.h"
#include "core/plan/placement.h"

static yoke_status list_lacking(const struct device *device, const struct dispatcher *dispatcher,
                                struct need **lacking, int64_t *count, int64_t *capacity)
{
    for (int n = 0; n < dispatcher->needs.count; n++) {
        struct need need = dispatcher->needs.items[n];
        bool is_known = replica_on(need.store, device);
        for (int64_t i = 0; i < *count && !is_known; i++)
            is_known = (*lacking)[i].store == need.store;
        if (is_known)
            continue;
        YOKE_TRY(RESERVE(*lacking, *capacity, *count + 1, &dispatcher->step.engine->error));
        (*lacking)[(*count)++] = need;
    }
    return YOKE_OK;
}

/* The host's memory has nowhere to evict to. It is asked before any is allocated, since the system
 * would rather promise memory and then kill. */
static yoke_status check_host_memory(yoke_engine *engine, const struct device *device,
                                     struct dispatcher *const *loops, int64_t loop_count)
{
    struct need *lacking = NULL;
    int64_t count = 0, capacity = 0;
    yoke_status status = YOKE_OK;
    for (int64_t i = 0; i < loop_count && status == YOKE_OK; i++)
        if (placement_devices(loops[i]) & device_bit(device->number))
            status = list_lacking(device, loops[i], &lacking, &count, &capacity);
    const double bytes = needs_bytes(lacking, count, NULL);
    const double available = count ? (double)device_available(device) : 0;
    if (status == YOKE_OK && bytes > available)
        status = needs_refuse(lacking, count, device, bytes, available, &engine->error);
    free(lacking);
    return status;
}

yoke_status preload_check(yoke_engine *engine, struct dispatcher *const *loops, int64_t count)
{
    for (int number = 0; number < engine->machine.devices.count; number++) {
        const struct device *device = machine_device(&engine->machine, number);
        if (device->info->has_host_memory)
            YOKE_TRY(check_host_memory(engine, device, loops, count));
    }
    return YOKE_OK;
}

/* Moves in what a launch will find there in its first call. A device that is full gets no more,
 * since that would be evicted before its turn. */
static yoke_status preload_launch(const struct posting *posting, struct loop_needs *needs,
                                  device_set *full)
{
    yoke_engine *engine = posting->engine;
    struct device *device = posting->device;
    const double lacking = needs_bytes(needs->items, needs->count, device);
    if (lacking > 0 && device->used + lacking > device_capacity(device))
        *full |= device_bit(device->number);
    if (*full & device_bit(device->number))
        return YOKE_OK;
    const yoke_status status = memory_reserve(&engine->memory, device, needs->items, needs->count);
    if (status != YOKE_OK)
        return status == YOKE_NO_MEMORY ? YOKE_OK : status; /* its launch will see to that */
    for (int i = 0; i < needs->count; i++)
        if (needs->items[i].store->changed_in_walk != engine->walks)
            YOKE_TRY(memory_fetch(&engine->memory, device, &needs->items[i], 1));
    return YOKE_OK;
}

static yoke_status preload_loop(struct dispatcher *dispatcher, device_set *full)
{
    const struct site *site = &dispatcher->site;
    if (site->device != YOKE_SPLIT)
        return placement_devices(dispatcher) == device_bit(site->device)
                   ? preload_launch(&dispatcher->postings[site->device], &dispatcher->needs, full)
                   : YOKE_OK;
    for (struct stage *stage = site->split->stages;
         stage < site->split->stages + site->split->count; stage++)
        YOKE_TRY(preload_launch(stage->posting, &stage->needs, full));
    return YOKE_OK;
}

static yoke_status preload_one(yoke_step *step, void *full)
{
    const int64_t walk = step->engine->walks;
    for (int i = 0; i < step->field_count && step->kind != STEP_OUTPUT; i++)
        step->fields[i]->store->changed_in_walk = walk;
    if (step->kind != STEP_LOOP)
        return YOKE_OK;
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    YOKE_TRY_IN(preload_loop(dispatcher, full), &step->engine->error, "loop '%s'",
                dispatcher->loop.name);
    for (int i = 0; i < dispatcher->needs.count; i++)
        if (dispatcher->needs.items[i].writes)
            dispatcher->needs.items[i].store->changed_in_walk = walk;
    return YOKE_OK;
}

yoke_status preload_step(yoke_step *step)
{
    /* Queued work may yet change what would be moved. */
    if (step->engine->queue.count > 0)
        return YOKE_OK;
    return step_walk_first_pass(step, preload_one, &(device_set){0});
}
