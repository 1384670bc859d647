#include "core/run/dispatcher.h"

#include "core/loops/footprint.h"
#include "core/loops/schedule.h"
#include "core/memory/region.h"

static yoke_buffer *buffer_of(const struct store *store)
{
    return store ? store->buffer : NULL;
}

/* Buffers are looked up at each launch, since swaps move them between fields. */
static yoke_status bind(const struct arg *arg, yoke_binding *binding, yoke_error *error)
{
    *binding =
        (yoke_binding){buffer_of(arg->data), buffer_of(arg->positions), buffer_of(arg->weights)};
    if (arg->form.access == YOKE_STENCIL)
        return region_wrap_halo(arg->data, error);
    if (arg->form.mode != YOKE_READ)
        arg->data->halo_is_fresh = false;
    return YOKE_OK;
}

static yoke_status launch(yoke_step *step, int64_t pass)
{
    (void)pass;
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    const struct plan *plan = dispatcher->plans;
    const struct device *device = plan->device;
    yoke_error *error = &step->engine->error;
    for (int i = 0; i < dispatcher->loop.arg_count; i++)
        YOKE_TRY(bind(&dispatcher->loop.args[i], &dispatcher->bindings[i], error));
    const yoke_launch order = {plan->kernel, &plan->schedule, dispatcher->bindings,
                               &dispatcher->report.seconds};
    YOKE_TRY_IN(device->table->launch(device->handle, &order, error), error,
                "loop '%s' on device '%s'", dispatcher->loop.name, device->name);
    dispatcher->report.calls++;
    dispatcher->report.bytes += plan->bytes;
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
    dispatcher->report.name = loop->name;
    *step = &dispatcher->step;
    return registry_add(&engine->loops, loop, &engine->error);
}

static void put_first(struct dispatcher *dispatcher, struct plan *plan)
{
    plan->next = dispatcher->plans;
    dispatcher->plans = plan;
    dispatcher->report.device = plan->device->name;
}

bool dispatcher_select(struct dispatcher *dispatcher, const struct device *device)
{
    if (dispatcher->plans && dispatcher->plans->layout != dispatcher->step.engine->model.layout)
        dispatcher_forget(dispatcher);
    for (struct plan **link = &dispatcher->plans; *link; link = &(*link)->next) {
        struct plan *plan = *link;
        if (plan->device == device) {
            *link = plan->next;
            put_first(dispatcher, plan);
            return true;
        }
    }
    return false;
}

static yoke_status share_out(const struct loop *loop, struct plan *plan, yoke_error *error)
{
    const yoke_device_info *device = plan->device->table->describe(plan->device->handle);
    struct boxes boxes;
    yoke_status status = selection_boxes(&loop->over, &boxes, error);
    if (status == YOKE_OK)
        status = footprint_bytes(loop, &boxes, &plan->bytes, error);
    if (status == YOKE_OK)
        status = schedule_build(loop, &boxes, device, &plan->schedule, error);
    free(boxes.items);
    return status;
}

yoke_status dispatcher_plan(struct dispatcher *dispatcher, struct device *device,
                            yoke_kernel *kernel)
{
    struct model *model = &dispatcher->step.engine->model;
    struct plan *plan;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, plan, 1, model->error));
    *plan = (struct plan){.device = device, .layout = model->layout, .kernel = kernel};
    YOKE_TRY_IN(share_out(&dispatcher->loop, plan, model->error), model->error, "loop '%s'",
                dispatcher->loop.name);
    put_first(dispatcher, plan);
    return YOKE_OK;
}

void dispatcher_forget(struct dispatcher *dispatcher)
{
    for (; dispatcher->plans; dispatcher->plans = dispatcher->plans->next)
        schedule_free(&dispatcher->plans->schedule);
}
