#include "plugins/gpu/batch.h"
#include "plugins/gpu/shape.h"
#include "plugins/gpu/staging.h"
#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

enum {
    HELD_PIECES = 8 /* of one launch, which bounds a graph's size */
};

/* A large launch starts where the last one ended, since that is what the cache still holds. A loop
 * with totals keeps its first direction, so that its bits stay the same. */
static void choose_direction(yoke_device *device, const yoke_kernel *kernel, yoke_plan *plan)
{
    if (kernel->totals == 0 || plan->launches == 0)
        plan->goes_backwards = device->went_forwards;
    device->went_forwards = !plan->goes_backwards;
}

struct command launch_command(yoke_device *device, const yoke_launch *launch)
{
    yoke_plan *plan = launch->plan;
    if (plan->fills_cache)
        choose_direction(device, launch->work->kernel, plan);
    return (struct command){.form = {COMMAND_LAUNCH, launch->work->kernel->arg_count, launch->work,
                                     plan, .goes_backwards = plan->goes_backwards},
                            .bindings = launch->bindings};
}

/* The first launches are timed, and are those that may find too little memory. */
bool launch_may_be_held(const yoke_device *device, const yoke_launch *launch)
{
    const yoke_plan *plan = launch->plan;
    return plan->launches >= FIRST_SAMPLES && plan->last_sample <= LONG_WORK &&
           !takes_long(device, launch->work->bytes) && plan->piece_count <= HELD_PIECES &&
           launch->work->kernel->arg_count <= BATCH_BINDINGS;
}

bool launch_is_watched(const struct command *command)
{
    for (int i = 0; i < command->form.binding_count; i++) {
        const struct compiled_arg *arg = &command->form.work->kernel->args[i];
        const yoke_buffer *data = command->bindings[i].data;
        if (arg->has_data && data &&
            (data->watched_uses > 0 || (arg->writes && data->watched_writes > 0)))
            return true;
    }
    return false;
}

static yoke_status use_buffer(yoke_device *device, yoke_buffer *buffer, bool writes,
                              yoke_error *error)
{
    if (!buffer)
        return YOKE_OK;
    buffer->watched_uses -= buffer->watched_uses > 0;
    buffer->watched_writes -= writes && buffer->watched_writes > 0;
    return stream_use(device, WORK, buffer, writes, error);
}

static yoke_status use_buffers(yoke_device *device, const struct command *command,
                               yoke_error *error)
{
    YOKE_TRY(use_buffer(device, command->form.plan->list, false, error));
    YOKE_TRY(use_buffer(device, command->form.plan->scratch, true, error));
    for (int i = 0; i < command->form.binding_count; i++) {
        const struct compiled_arg *arg = &command->form.work->kernel->args[i];
        const yoke_binding *binding = &command->bindings[i];
        YOKE_TRY(use_buffer(device, arg->has_data ? binding->data : NULL, arg->writes, error));
        YOKE_TRY(use_buffer(device, arg->has_map ? binding->map : NULL, false, error));
        YOKE_TRY(use_buffer(device, arg->has_weights ? binding->weights : NULL, false, error));
    }
    return YOKE_OK;
}

static void pass(yoke_plan *plan, int *count, uint64_t value)
{
    plan->values[*count] = value;
    plan->parameters[*count] = &plan->values[*count];
    ++*count;
}

static uint64_t address_of(const yoke_buffer *buffer)
{
    return buffer ? buffer->address : 0;
}

/* In the order that emit_parameters declares them. */
static void pass_all(const struct command *command, struct piece *piece)
{
    yoke_plan *plan = command->form.plan;
    int count = 1;
    plan->parameters[0] = &piece->box;
    pass(plan, &count, command->form.goes_backwards ? piece->last_share : 0);
    pass(plan, &count, piece->resumes);
    pass(plan, &count, piece->is_listed ? address_of(plan->list) : 0);
    pass(plan, &count, address_of(plan->scratch));
    for (int i = 0; i < command->form.binding_count; i++) {
        const struct compiled_arg *arg = &command->form.work->kernel->args[i];
        if (arg->has_data)
            pass(plan, &count, address_of(command->bindings[i].data));
        if (arg->has_map)
            pass(plan, &count, address_of(command->bindings[i].map));
        if (arg->has_weights)
            pass(plan, &count, address_of(command->bindings[i].weights));
    }
}

static yoke_status launch_pieces(yoke_device *device, const struct command *command,
                                 yoke_error *error)
{
    yoke_plan *plan = command->form.plan;
    for (struct piece *piece = plan->pieces; piece < plan->pieces + plan->piece_count; piece++) {
        pass_all(command, piece);
        const yoke_status status = shape_launch(device, WORK, command->form.work->kernel->function,
                                                &piece->shape, plan->parameters, error);
        if (status == YOKE_NO_MEMORY)
            yoke_error_append(
                error,
                "; each thread needs room for its element's values, so large dims take much");
        YOKE_TRY(status);
    }
    return YOKE_OK;
}

static yoke_status issue_timed(yoke_device *device, const struct command *command,
                               yoke_error *error)
{
    yoke_plan *plan = command->form.plan;
    const bool is_watched = launch_is_watched(command);
    bool is_timed = false;
    stream_begin(device, WORK);
    YOKE_TRY(use_buffers(device, command, error));
    /* Only now, so that waiting for transfers is not counted. */
    if (plan->piece_count > 0)
        YOKE_TRY(timer_start_launch(device, command->form.work, plan, &is_timed, error));
    YOKE_TRY(launch_pieces(device, command, error));
    plan->launches++;
    if (is_timed)
        YOKE_TRY(timer_stop(device, error));
    if (is_watched)
        YOKE_TRY(stream_mark(device, WORK, error));
    return timers_poll_now_and_then(device, error);
}

static yoke_status issue(yoke_device *device, const struct command *command, yoke_error *error)
{
    RANGE_BEGIN(command->form.work->name);
    const yoke_status status = issue_timed(device, command, error);
    RANGE_END();
    return status;
}

static yoke_status use(yoke_device *device, const struct command *command, yoke_error *error)
{
    command->form.plan->launches++;
    return use_buffers(device, command, error);
}

static yoke_status capture(yoke_device *device, const struct command *command, int64_t first_word,
                           yoke_error *error)
{
    (void)first_word;
    return launch_pieces(device, command, error);
}

const struct command_actions launch_actions = {issue, use, capture};

yoke_status gpu_collect(yoke_device *device, yoke_error *error)
{
    YOKE_TRY(staging_deliver(device, error));
    return timers_poll(device, error);
}

yoke_status gpu_wait(yoke_device *device, yoke_error *error)
{
    YOKE_TRY(streams_finish(device, error));
    YOKE_TRY(gpu_collect(device, error));
    return timers_report(device, error);
}
