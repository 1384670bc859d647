#include "core/run/prepare.h"

#include "core/base/draft.h"
#include "core/chains/ahead.h"
#include "core/chains/chains.h"
#include "core/data/mesh_model.h"
#include "core/layout/layout.h"
#include "core/memory/replica.h"
#include "core/plan/explain.h"
#include "core/plan/placement.h"
#include "core/plan/review.h"
#include "core/plan/sites.h"
#include "core/run/lifecycle.h"
#include "core/run/loop_step.h"
#include "core/run/settings.h"

static yoke_status commit(yoke_engine *engine)
{
    if (engine->loops_laid_out == engine->loops.count)
        return YOKE_OK;
    YOKE_TRY(engine_wait(engine));
    if (model_is_reproducible(&engine->model))
        YOKE_TRY(loop_steps_order(engine));
    const int64_t layout = engine->model.layout;
    const yoke_status status = layout_commit(&engine->model, &engine->loops);
    if (engine->model.layout != layout)
        chains_forget(engine);
    if (status == YOKE_NO_MEMORY)
        yoke_error_prefix(&engine->error, "laying out the sets");
    YOKE_TRY(status);
    engine->loops_laid_out = engine->loops.count;
    return YOKE_OK;
}

static yoke_status list_if_loop(yoke_step *step, void *context)
{
    struct loop_list *loops = context;
    if (step->kind == STEP_LOOP)
        loops->items[loops->count++] = (struct dispatcher *)step;
    return YOKE_OK;
}

yoke_status prepare_loop_list(yoke_engine *engine, yoke_step *step, struct loop_list *loops)
{
    *loops = (struct loop_list){0};
    YOKE_TRY(commit(engine));
    /* Its steps have yet to follow a new layout. */
    if (engine->planner->history.layout != engine->model.layout)
        engine->planner->history = (struct history){.layout = engine->model.layout};
    YOKE_TRY(ALLOCATE(loops->items, engine->loops.count, &engine->error));
    if (step)
        return step_walk(step, list_if_loop, loops);
    for (int64_t i = 0; i < engine->loops.count; i++) {
        struct dispatcher *dispatcher = dispatcher_of(engine->loops.items[i]);
        if (!dispatcher->loop.own_code || dispatcher->loop.serves)
            list_if_loop(&dispatcher->step, loops);
    }
    return YOKE_OK;
}

/* Better now than when the run has been made. */
static yoke_status check_output(yoke_step *step, void *error)
{
    return step->output && step->engine->ranks.rank == 0 ? file_check_writable(step->output, error)
                                                         : YOKE_OK;
}

static yoke_status prepare_one(yoke_step *step, void *error)
{
    step->weight = !step->first;
    for (const struct child *child = step->first; child; child = child->next)
        step->weight += child->step->weight * (double)child->step->passes / (double)child->every;
    if (step->kind == STEP_LOOP)
        YOKE_TRY_IN(placement_admit((struct dispatcher *)step), error, "loop '%s'",
                    ((struct dispatcher *)step)->loop.name);
    return step->prepare ? step->prepare(step) : YOKE_OK;
}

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
                                     const struct loop_list *loops)
{
    struct need *lacking = NULL;
    int64_t count = 0, capacity = 0;
    yoke_status status = YOKE_OK;
    for (int64_t i = 0; i < loops->count && status == YOKE_OK; i++)
        if (placement_devices(loops->items[i]) & device_bit(device->number))
            status = list_lacking(device, loops->items[i], &lacking, &count, &capacity);
    const double bytes = needs_bytes(lacking, count, NULL);
    const double available = count ? (double)device_available(device) : 0;
    if (status == YOKE_OK && bytes > available)
        status = needs_refuse(lacking, count, device, bytes, available, &engine->error);
    free(lacking);
    return status;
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

static yoke_status preload(yoke_step *step, void *full)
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

static yoke_status place(yoke_step *step, const struct loop_list *loops)
{
    yoke_engine *engine = step->engine;
    YOKE_TRY(review_start(step, loops->items, loops->count));
    for (int number = 0; number < engine->machine.devices.count; number++)
        if (machine_device(&engine->machine, number)->info->has_host_memory)
            YOKE_TRY(check_host_memory(engine, machine_device(&engine->machine, number), loops));
    return placement_provide(engine, loops->items, loops->count);
}

static yoke_status provide(yoke_step *step, const struct loop_list *loops)
{
    yoke_engine *engine = step->engine;
    do
        YOKE_TRY(place(step, loops));
    while (!sites_hold(loops->items, loops->count));
    YOKE_TRY(ahead_provide(step));
    /* Queued work may yet change what would be moved. */
    if (engine->queue.count == 0)
        YOKE_TRY(step_walk_first_pass(step, preload, &(device_set){0}));
    model_trim_mesh(&engine->model);
    return YOKE_OK;
}

/* Does all that comes before placing. The caller frees the list's items, whatever happens. */
static yoke_status admit(yoke_step *step, struct loop_list *loops)
{
    yoke_engine *engine = step->engine;
    if (step->first)
        engine_check_names(engine);
    YOKE_TRY(prepare_loop_list(engine, step, loops));
    return step_walk(step, prepare_one, &engine->error);
}

yoke_status prepare_explanation(yoke_step *step)
{
    struct loop_list loops;
    YOKE_TRY(engine_start(step->engine));
    YOKE_TRY(queue_flush(&step->engine->queue));
    yoke_status status = admit(step, &loops);
    if (status == YOKE_OK)
        status = explain_plan(step, loops.items, loops.count);
    free(loops.items);
    return status;
}

yoke_status prepare_step(yoke_step *step)
{
    yoke_engine *engine = step->engine;
    if (step_is_prepared(step))
        return YOKE_OK;
    YOKE_TRY(engine_start(engine));
    YOKE_TRY(ranks_agree(&engine->ranks, step_walk(step, check_output, &engine->error)));
    struct loop_list loops;
    yoke_status status = admit(step, &loops);
    if (status == YOKE_OK)
        status = provide(step, &loops);
    if (status == YOKE_OK)
        step_mark_prepared(step);
    free(loops.items);
    return status;
}
