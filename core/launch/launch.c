#include "core/launch/launch.h"

#include "core/fusion/group.h"
#include "core/launch/timings.h"
#include "core/loops/schedule.h"
#include "core/memory/wrap.h"
#include "core/spread/totals.h"

yoke_status launch_plan(struct launch *launch, struct posting *posting, yoke_error *error)
{
    const struct device *device = posting->device;
    const char *loops[GROUP_LIMIT + 1] = {launch->work.name};
    yoke_plan *handle;
    for (int i = 0; i < launch->member_count; i++)
        loops[i] = launch->members[i]->work.name;
    launch->work.schedule = &launch->schedule;
    if (!launch->members)
        launch->work.seconds = &posting->report.seconds;
    YOKE_TRY(schedule_build(launch->loop, launch->boxes, device->info, &launch->schedule, error));
    const yoke_status status = device_plan(device, &launch->work, loops, &handle, error);
    if (status != YOKE_OK) {
        schedule_free(&launch->schedule);
        return status;
    }
    launch->handle = handle;
    launch->posting = posting;
    return YOKE_OK;
}

void launch_forget(struct launch *launch)
{
    if (launch->posting)
        device_forget(launch->posting->device, launch->handle);
    schedule_free(&launch->schedule);
    *launch = (struct launch){0};
}

static yoke_buffer *buffer_of(const struct store *store, const struct device *device)
{
    return store ? replica_on(store, device)->buffer : NULL;
}

/* Buffers are looked up at each launch, since swaps and evictions move them. */
static yoke_status bind(const struct arg *arg, int part, const struct device *device,
                        yoke_binding *binding)
{
    const struct store *data = arg_is_total(arg) ? totals_part(arg->data, part) : arg->data;
    *binding = (yoke_binding){buffer_of(data, device), buffer_of(arg->positions, device),
                              buffer_of(arg->weights, device)};
    return arg->form.access == YOKE_STENCIL ? wrap_periodic(data, replica_on(data, device))
                                            : YOKE_OK;
}

yoke_status launch_bind(struct launch *launch, int part)
{
    const struct loop *loop = launch->loop;
    for (int i = 0; i < loop->arg_count; i++)
        YOKE_TRY(bind(&loop->args[i], part, launch->posting->device, &launch->bindings[i]));
    return YOKE_OK;
}

yoke_status launch_send(struct launch *launch, const yoke_binding *bindings)
{
    const struct device *device = launch->posting->device;
    yoke_engine *engine = launch->posting->engine;
    YOKE_TRY(machine_turn_to(&engine->machine, device));
    const double start = trace_clock(&engine->trace), reported = *launch->work.seconds;
    const yoke_launch order = {&launch->work, launch->handle, bindings};
    engine->machine.running.name = launch->work.name;
    const yoke_status status = device_launch(device, &order, &engine->error);
    engine->machine.running.name = NULL;
    YOKE_TRY(status);
    if (!device->info->tells_timings)
        timings_infer(launch, start, reported);
    return YOKE_OK;
}

enum usage launch_use_of(const struct launch *launch, const yoke_binding *bindings,
                         const yoke_buffer *buffer)
{
    enum usage usage = UNUSED;
    for (int i = 0; i < launch->loop->arg_count; i++) {
        if (bindings[i].data == buffer && launch->loop->args[i].form.mode != YOKE_READ)
            return CHANGES;
        if (bindings[i].data == buffer || bindings[i].map == buffer ||
            bindings[i].weights == buffer)
            usage = READS;
    }
    return usage;
}

double launch_member_share(const struct launch *launch, int member)
{
    double bytes = 0;
    for (int i = 0; i < launch->member_count; i++)
        bytes += launch->members[i]->work.bytes;
    return bytes > 0 ? launch->members[member]->work.bytes / bytes : 1.0 / launch->member_count;
}
