#include "core/run/dispatcher.h"

#include "core/loops/footprint.h"
#include "core/loops/schedule.h"
#include "core/memory/wrap.h"
#include "core/run/placement.h"
#include "core/spread/totals.h"

static yoke_buffer *buffer_of(const struct store *store, const struct device *device)
{
    return store ? replica_on(store, device)->buffer : NULL;
}

/* Buffers are looked up at each launch, since swaps and evictions move them. */
static yoke_status bind(const struct loop *loop, const struct arg *arg, int part,
                        const struct device *device, yoke_binding *binding)
{
    const struct store *data =
        arg_is_partial(loop, arg) ? arg->data->partials->parts[part] : arg->data;
    *binding = (yoke_binding){buffer_of(data, device), buffer_of(arg->positions, device),
                              buffer_of(arg->weights, device)};
    return arg->form.access == YOKE_STENCIL ? wrap_periodic(data, replica_on(data, device))
                                            : YOKE_OK;
}

static yoke_status launch_part(struct dispatcher *dispatcher, struct device *device, int part)
{
    const struct loop *loop = &dispatcher->loop;
    const struct planned_part *planned = &dispatcher->plans[device->number].parts[part];
    for (int i = 0; i < loop->arg_count; i++)
        YOKE_TRY(bind(loop, &loop->args[i], part, device, &dispatcher->bindings[i]));
    const yoke_launch order = {&planned->work, planned->handle, dispatcher->bindings};
    yoke_engine *engine = dispatcher->step.engine;
    const double start = trace_clock(&engine->trace);
    YOKE_TRY(device->table->launch(device->handle, &order, &engine->error));
    if (engine->trace.is_on && !device->info->tells_timings)
        trace_timing(&engine->trace, device,
                     &(yoke_timing){YOKE_LAUNCH, order.work, order.work->bytes, start,
                                    clock_seconds() - start});
    return YOKE_OK;
}

static yoke_status launch_across_border(struct dispatcher *dispatcher, struct device *device)
{
    struct border *border = &dispatcher->border;
    const struct parts *parts = &dispatcher->parts;
    YOKE_TRY(border_cross(border, BORDER_SEND, device));
    for (int part = 0; part < parts->rim; part++)
        YOKE_TRY(launch_part(dispatcher, device, part));
    YOKE_TRY(border_cross(border, BORDER_RECEIVE, device));
    if (parts->rim < parts->count)
        YOKE_TRY(launch_part(dispatcher, device, parts->rim));
    YOKE_TRY(border_cross(border, BORDER_RETURN, device));
    for (int part = parts->rim + 1; part < parts->count; part++)
        YOKE_TRY(launch_part(dispatcher, device, part));
    YOKE_TRY(
        memory_claim(border->memory, device, dispatcher->needs.items, dispatcher->needs.count));
    return border_cross(border, BORDER_MERGE, device);
}

static yoke_status launch_on(struct dispatcher *dispatcher, struct device *device)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct plan *plan = &dispatcher->plans[device->number];
    struct loop_needs *needs = &dispatcher->needs;
    YOKE_TRY(memory_fetch(&engine->memory, device, needs->items, needs->count));
    if (dispatcher->border.count > 0) {
        YOKE_TRY(launch_across_border(dispatcher, device));
    } else {
        YOKE_TRY(launch_part(dispatcher, device, 0));
        YOKE_TRY(memory_claim(&engine->memory, device, needs->items, needs->count));
    }
    if (plan->report.calls == 0)
        YOKE_TRY(registry_add(&engine->loop_reports, &plan->report, &engine->error));
    plan->report.calls++;
    plan->report.bytes += dispatcher->bytes;
    engine->kernels.report.is_simulated |= plan->report.is_simulated;
    return YOKE_OK;
}

/* Globals get the other ranks' totals only now, if the loop needs them. */
static yoke_status settle_globals(const struct loop *loop)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (arg->form.access != YOKE_GLOBAL)
            continue;
        if (arg_is_partial(loop, arg) ? !totals_can_take(arg->data, arg->form.mode)
                                      : arg_reads(&arg->form))
            YOKE_TRY(totals_settle(arg->data));
    }
    return YOKE_OK;
}

static yoke_status open_totals(const struct loop *loop, int parts)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg_is_partial(loop, arg))
            YOKE_TRY(totals_open(arg->data, arg->form.mode, parts));
    return YOKE_OK;
}

/* Every rank runs a loop without `over`, perhaps on a device that rounds another way. */
static void note_changes(const struct loop *loop)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (arg->form.mode == YOKE_READ)
            continue;
        arg->data->holdings.fresh_halos = 0;
        if (loop_runs_once(loop)) {
            totals_drop(arg->data);
            arg->data->holdings.may_differ = true;
        }
    }
}

static yoke_status launch(yoke_step *step, int64_t pass)
{
    (void)pass;
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    const bool is_spread = step->engine->ranks.size > 1;
    struct device *device;
    if (is_spread) {
        YOKE_TRY(settle_globals(&dispatcher->loop));
        YOKE_TRY(open_totals(&dispatcher->loop, dispatcher->parts.count));
    }
    YOKE_TRY(placement_pick(dispatcher, &device));
    YOKE_TRY_IN(launch_on(dispatcher, device), &step->engine->error, "loop '%s' on device '%s'",
                dispatcher->loop.name, device->name);
    if (is_spread)
        note_changes(&dispatcher->loop);
    return YOKE_OK;
}

static void forget_plan(struct plan *plan, const struct device *device)
{
    for (struct planned_part *part = plan->parts; part < plan->parts + PART_LIMIT; part++) {
        device_forget(device, part->handle);
        part->handle = NULL;
        schedule_free(&part->schedule);
    }
    plan->kernel = NULL;
}

static void forget(yoke_step *step)
{
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    const struct machine *machine = &step->engine->machine;
    for (int number = 0; dispatcher->plans && number < machine->devices.count; number++)
        forget_plan(&dispatcher->plans[number], machine_device(machine, number));
    border_free(&dispatcher->border);
    parts_free(&dispatcher->parts);
    loop_needs_free(&dispatcher->needs);
    dispatcher->allowed = dispatcher->ran_out = 0;
}

yoke_status dispatcher_create(yoke_engine *engine, const char *name, const char *over,
                              const char *kernel, const char *args, yoke_step **step)
{
    struct model *model = &engine->model;
    struct dispatcher *dispatcher;
    YOKE_TRY(registry_admit(&engine->loops, name, &engine->error));
    YOKE_TRY(STEP_CREATE(dispatcher, .engine = engine, .kind = STEP_LOOP, .perform = launch,
                         .release = forget));
    struct loop *loop = &dispatcher->loop;
    YOKE_TRY_IN(loop_declare(model, name, over, kernel, args, loop), &engine->error, "loop '%s'",
                name);
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, dispatcher->bindings, loop->arg_count, &engine->error));
    dispatcher->signature = &loop->signature;
    dispatcher->layout = -1;
    *step = &dispatcher->step;
    return registry_add(&engine->loops, loop, &engine->error);
}

/* The loop needs a global's partials in its place, one for each part. */
static yoke_status use_partials(struct dispatcher *dispatcher)
{
    struct loop_needs *needs = &dispatcher->needs;
    for (int n = 0, count = needs->count; n < count; n++) {
        struct need need = needs->items[n];
        struct store *global = need.store;
        if (!global->array.space->is_single || !need.writes)
            continue;
        YOKE_TRY(totals_provide(global));
        for (int part = 0; part < dispatcher->parts.count; part++) {
            need.store = global->partials->parts[part];
            needs->items[part ? needs->count++ : n] = need;
        }
    }
    return YOKE_OK;
}

static yoke_status find_border(struct dispatcher *dispatcher)
{
    const struct parts *parts = &dispatcher->parts;
    YOKE_TRY(use_partials(dispatcher));
    return border_find(&dispatcher->step.engine->memory, &dispatcher->needs,
                       parts->rim < parts->count ? &parts->boxes[parts->rim] : &(struct boxes){0},
                       &dispatcher->border);
}

yoke_status dispatcher_follow_layout(struct dispatcher *dispatcher)
{
    yoke_engine *engine = dispatcher->step.engine;
    if (dispatcher->layout == engine->model.layout)
        return YOKE_OK;
    forget(&dispatcher->step);
    if (!dispatcher->plans)
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, dispatcher->plans,
                                engine->machine.devices.count, &engine->error));
    YOKE_TRY(loop_needs_find(&dispatcher->loop, &dispatcher->needs, &engine->error));
    YOKE_TRY(footprint_bytes(&dispatcher->loop, &dispatcher->needs.boxes, &dispatcher->bytes,
                             &engine->error));
    YOKE_TRY(parts_find(&dispatcher->loop, &dispatcher->needs.boxes, &dispatcher->parts,
                        &engine->error));
    if (dispatcher->loop.over.set->share)
        YOKE_TRY(find_border(dispatcher));
    dispatcher->layout = engine->model.layout;
    return YOKE_OK;
}

static yoke_status plan_part(struct dispatcher *dispatcher, const struct device *device, int part)
{
    yoke_error *error = &dispatcher->step.engine->error;
    struct plan *plan = &dispatcher->plans[device->number];
    struct planned_part *planned = &plan->parts[part];
    const struct boxes *boxes = &dispatcher->parts.boxes[part];
    const double share = dispatcher->parts.count > 1
                             ? (double)boxes->elements / (double)dispatcher->needs.boxes.elements
                             : 1;
    YOKE_TRY(schedule_build(&dispatcher->loop, boxes, device->info, &planned->schedule, error));
    planned->work = (yoke_work){.kernel = plan->kernel,
                                .schedule = &planned->schedule,
                                .name = dispatcher->loop.name,
                                .bytes = share * dispatcher->bytes,
                                .seconds = &plan->report.seconds};
    yoke_plan *handle;
    YOKE_TRY(device_plan(device, &planned->work, &handle, error));
    planned->handle = handle;
    return YOKE_OK;
}

yoke_status dispatcher_plan(struct dispatcher *dispatcher, const struct device *device,
                            yoke_kernel *kernel)
{
    struct plan *plan = &dispatcher->plans[device->number];
    plan->kernel = kernel;
    plan->report.name = dispatcher->loop.name;
    plan->report.device = device->name;
    plan->report.is_simulated = device->info->is_simulated;
    yoke_status status = YOKE_OK;
    for (int part = 0; part < dispatcher->parts.count && status == YOKE_OK; part++)
        status = plan_part(dispatcher, device, part);
    if (status != YOKE_OK)
        forget_plan(plan, device);
    return status;
}
