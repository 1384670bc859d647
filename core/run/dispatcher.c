#include "core/run/dispatcher.h"

#include "core/loops/footprint.h"
#include "core/loops/schedule.h"
#include "core/memory/halo.h"
#include "core/run/placement.h"

static yoke_buffer *buffer_of(const struct store *store, const struct device *device)
{
    return store ? replica_on(store, device)->buffer : NULL;
}

/* Buffers are looked up at each launch, since swaps and evictions move them. */
static yoke_status bind(const struct arg *arg, const struct device *device, yoke_binding *binding)
{
    *binding = (yoke_binding){buffer_of(arg->data, device), buffer_of(arg->positions, device),
                              buffer_of(arg->weights, device)};
    return arg->form.access == YOKE_STENCIL ? halo_wrap(arg->data, replica_on(arg->data, device))
                                            : YOKE_OK;
}

static yoke_status launch_on(struct dispatcher *dispatcher, struct device *device)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct plan *plan = &dispatcher->plans[device->number];
    YOKE_TRY(
        memory_fetch(&engine->memory, device, dispatcher->needs.items, dispatcher->needs.count));
    for (int i = 0; i < dispatcher->loop.arg_count; i++)
        YOKE_TRY(bind(&dispatcher->loop.args[i], device, &dispatcher->bindings[i]));
    const yoke_launch order = {&plan->work, plan->handle, dispatcher->bindings};
    YOKE_TRY(device->table->launch(device->handle, &order, &engine->error));
    YOKE_TRY(
        memory_claim(&engine->memory, device, dispatcher->needs.items, dispatcher->needs.count));
    if (plan->report.calls == 0)
        YOKE_TRY(registry_add(&engine->loop_reports, &plan->report, &engine->error));
    plan->report.calls++;
    plan->report.bytes += dispatcher->bytes;
    engine->kernels.report.is_simulated |= plan->report.is_simulated;
    return YOKE_OK;
}

static yoke_status launch(yoke_step *step, int64_t pass)
{
    (void)pass;
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    struct device *device;
    YOKE_TRY(placement_pick(dispatcher, &device));
    YOKE_TRY_IN(launch_on(dispatcher, device), &step->engine->error, "loop '%s' on device '%s'",
                dispatcher->loop.name, device->name);
    return YOKE_OK;
}

yoke_status dispatcher_create(yoke_engine *engine, const char *name, const char *over,
                              const char *kernel, const char *args, yoke_step **step)
{
    struct model *model = &engine->model;
    struct dispatcher *dispatcher;
    YOKE_TRY(registry_admit(&engine->loops, name, &engine->error));
    YOKE_TRY(STEP_CREATE(dispatcher, .engine = engine, .kind = STEP_LOOP, .perform = launch));
    struct loop *loop = &dispatcher->loop;
    YOKE_TRY_IN(loop_declare(model, name, over, kernel, args, loop), &engine->error, "loop '%s'",
                name);
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, dispatcher->bindings, loop->arg_count, &engine->error));
    dispatcher->signature = &loop->signature;
    dispatcher->layout = -1;
    *step = &dispatcher->step;
    return registry_add(&engine->loops, loop, &engine->error);
}

yoke_status dispatcher_follow_layout(struct dispatcher *dispatcher)
{
    yoke_engine *engine = dispatcher->step.engine;
    if (dispatcher->layout == engine->model.layout)
        return YOKE_OK;
    dispatcher_forget(dispatcher);
    if (!dispatcher->plans)
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, dispatcher->plans,
                                engine->machine.devices.count, &engine->error));
    YOKE_TRY(loop_needs_find(&dispatcher->loop, &dispatcher->needs, &engine->error));
    YOKE_TRY(footprint_bytes(&dispatcher->loop, &dispatcher->needs.boxes, &dispatcher->bytes,
                             &engine->error));
    dispatcher->layout = engine->model.layout;
    return YOKE_OK;
}

yoke_status dispatcher_plan(struct dispatcher *dispatcher, const struct device *device,
                            yoke_kernel *kernel)
{
    yoke_error *error = &dispatcher->step.engine->error;
    struct plan *plan = &dispatcher->plans[device->number];
    const struct loop *loop = &dispatcher->loop;
    YOKE_TRY(schedule_build(loop, &dispatcher->needs.boxes, device->info, &plan->schedule, error));
    plan->report.name = loop->name;
    plan->report.device = device->name;
    plan->report.is_simulated = device->info->is_simulated;
    plan->work = (yoke_work){.kernel = kernel,
                             .schedule = &plan->schedule,
                             .name = loop->name,
                             .bytes = dispatcher->bytes,
                             .seconds = &plan->report.seconds};
    const yoke_status status = device_plan(device, &plan->work, &plan->handle, error);
    if (status != YOKE_OK) {
        plan->work.kernel = NULL;
        schedule_free(&plan->schedule);
    }
    return status;
}

void dispatcher_forget(struct dispatcher *dispatcher)
{
    const struct machine *machine = &dispatcher->step.engine->machine;
    for (int number = 0; dispatcher->plans && number < machine->devices.count; number++) {
        struct plan *plan = &dispatcher->plans[number];
        if (plan->work.kernel)
            device_forget(machine_device(machine, number), plan->handle);
        plan->work.kernel = NULL;
        schedule_free(&plan->schedule);
    }
    loop_needs_free(&dispatcher->needs);
    dispatcher->allowed = dispatcher->ran_out = 0;
}
