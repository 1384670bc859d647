#include "core/run/lifecycle.h"

#include "core/chains/chains.h"
#include "core/chains/fusions.h"
#include "core/check/checker.h"
#include "core/launch/timings.h"
#include "core/plan/review.h"
#include "core/ranks/join.h"
#include "core/run/bandwidth.h"
#include "core/run/cluster.h"
#include "core/run/numerics.h"
#include "core/run/settings.h"
#include "core/run/weights.h"
#include "core/spread/halo.h"

static yoke_status init(yoke_engine *engine)
{
    engine->ranks = (struct ranks){
        .size = 1, .node_size = 1, .warnings = &engine->warnings, .error = &engine->error};
    engine->queue.ranks = &engine->ranks;
    engine->machine = (struct machine){.warnings = &engine->warnings, .error = &engine->error};
    engine->kernels = (struct kernels){.warnings = &engine->warnings, .error = &engine->error};
    engine->loops.kind = "loop";
    engine->machine.devices.kind = "device";
    engine->machine.clock = &engine->kernels.report.simulated_seconds;
    engine->memory = (struct memory){.model = &engine->model,
                                     .machine = &engine->machine,
                                     .trace = &engine->trace,
                                     .areas.error = &engine->error,
                                     .error = &engine->error};
    cache_init(&engine->kernels.cache, "kernel");
    chains_init(engine);
    return model_init(&engine->model, engine, &engine->memory, &engine->ranks, &engine->warnings,
                      &engine->error);
}

yoke_engine *engine_open(void)
{
    struct {
        yoke_engine engine;
        struct chains chains;
        struct planner planner;
    } *all = calloc(1, sizeof *all);
    if (!all)
        return NULL;
    all->engine.chains = &all->chains;
    all->engine.planner = &all->planner;
    if (init(&all->engine) == YOKE_OK)
        return &all->engine;
    engine_close(&all->engine);
    return NULL;
}

void engine_close(yoke_engine *engine)
{
    /* Nothing can read the results of queued work any more, but launched work must end. */
    for (int number = 0; number < engine->machine.devices.count; number++)
        device_wait(machine_device(&engine->machine, number), &engine->error);
    if (engine_has_started(engine) && engine->loop_reports.count > 0)
        engine_check_names(engine);
    /* Times under `check` or `debug` would mislead a later run. */
    if (engine->ranks.node_rank == 0 && !engine_checks_or_debugs(engine))
        scheduler_save_costs(&engine->scheduler);
    chains_forget(engine);
    ranks_leave(&engine->ranks);
    for (yoke_step *step = engine->last_step; step; step = step->previous)
        if (step->release)
            step->release(step);
    for (int64_t i = 0; i < engine->model.sets.count; i++)
        halos_free(engine->model.sets.items[i]);
    shadow_free(&engine->planner->shadow);
    arena_free(&engine->planner->report_texts);
    scheduler_stop(&engine->scheduler);
    memory_free(&engine->memory);
    free(engine->trace.events);
    free(engine->loops.items);
    free(engine->loop_reports.items);
    free(engine->copy_reports.items);
    checker_stop(engine);
    kernels_free(&engine->kernels);
    machine_free(&engine->machine);
    model_free(&engine->model);
    ranks_free(&engine->ranks);
    arena_free(&engine->settings.arena);
    free(engine);
}

void engine_align_for(yoke_engine *engine, const yoke_plugin *plugin)
{
    if (plugin->row_alignment <= engine->model.row_alignment)
        return;
    engine->model.row_alignment = plugin->row_alignment;
    engine->loops_laid_out = -1;
}

static yoke_status start_devices(yoke_engine *engine)
{
    const yoke_setting *devices;
    YOKE_TRY(engine_read_settings(engine, &devices));
    YOKE_TRY(cluster_survey_node(engine, devices));
    YOKE_TRY(machine_start(&engine->machine, devices));
    YOKE_TRY(scheduler_start(&engine->scheduler, &engine->machine));
    for (int number = 0; number < engine->machine.devices.count; number++) {
        struct device *device = machine_device(&engine->machine, number);
        device->report =
            (yoke_device_report){device->name, device->info->description,
                                 device->info->is_simulated, bandwidth_recall(engine, device)};
        YOKE_TRY(numerics_admit(engine, device));
        timings_listen(engine, device);
        engine_align_for(engine, device->table);
        YOKE_TRY(kernels_load_own(&engine->kernels, device));
    }
    YOKE_TRY(checker_start(engine));
    YOKE_TRY(weights_settle(engine));
    return review_prepare(engine);
}

yoke_status engine_start(yoke_engine *engine)
{
    if (engine_has_started(engine))
        return YOKE_OK;
    const yoke_status status = ranks_agree(&engine->ranks, start_devices(engine));
    if (status != YOKE_OK) {
        scheduler_stop(&engine->scheduler);
        checker_stop(engine);
        kernels_free(&engine->kernels);
        machine_stop(&engine->machine);
    }
    return status;
}

yoke_status engine_wait(yoke_engine *engine)
{
    YOKE_TRY(queue_flush(&engine->queue));
    YOKE_TRY(chains_release(engine));
    YOKE_TRY(machine_turn_to(&engine->machine, NULL));
    for (int number = 0; number < engine->machine.devices.count; number++)
        YOKE_TRY(device_wait(machine_device(&engine->machine, number), &engine->error));
    fusions_report(&engine->chains->fuser);
    engine->scheduler.view.waits++;
    return YOKE_OK;
}
