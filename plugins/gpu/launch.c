#include "plugins/gpu/shape.h"
#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

struct call {
    yoke_device *device;
    yoke_plan *plan;
    int count; /* of parameters so far */
    bool is_watched;
    yoke_error *error;
};

static bool wear_down(int *watched)
{
    const bool is_watched = *watched > 0;
    *watched -= is_watched;
    return is_watched;
}

static void pass(struct call *call, uint64_t value)
{
    call->plan->values[call->count] = value;
    call->plan->parameters[call->count] = &call->plan->values[call->count];
    call->count++;
}

static yoke_status pass_buffer(struct call *call, yoke_buffer *buffer, bool writes)
{
    pass(call, buffer ? buffer->address : 0);
    if (!buffer)
        return YOKE_OK;
    call->is_watched |= wear_down(&buffer->watched_uses);
    call->is_watched |= writes && wear_down(&buffer->watched_writes);
    return stream_use(call->device, WORK, buffer, writes, call->error);
}

/* In the order that emit_parameters declares them. */
static yoke_status pass_all(struct call *call, const yoke_launch *launch, struct piece *piece)
{
    yoke_plan *plan = call->plan;
    plan->parameters[0] = &piece->box;
    call->count = 1;
    pass(call, plan->goes_backwards ? piece->last_share : 0);
    pass(call, piece->resumes);
    YOKE_TRY(pass_buffer(call, piece->is_listed ? plan->list : NULL, false));
    YOKE_TRY(pass_buffer(call, plan->scratch, true));
    for (int i = piece->loop->first_arg; i < piece->loop->first_arg + piece->loop->arg_count; i++) {
        const struct compiled_arg *arg = &launch->work->kernel->args[i];
        if (arg->has_data)
            YOKE_TRY(pass_buffer(call, launch->bindings[i].data, arg->writes));
        if (arg->has_map)
            YOKE_TRY(pass_buffer(call, launch->bindings[i].map, false));
        if (arg->has_weights)
            YOKE_TRY(pass_buffer(call, launch->bindings[i].weights, false));
    }
    return YOKE_OK;
}

/* A large launch starts where the last one ended, since that is what the cache still holds. A loop
 * with totals keeps its first direction, so that its bits stay the same. */
static void choose_direction(yoke_device *device, const yoke_kernel *kernel, yoke_plan *plan)
{
    if (!kernel->has_totals || plan->launches == 0)
        plan->goes_backwards = device->went_forwards;
    device->went_forwards = !plan->goes_backwards;
}

yoke_status gpu_launch(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    yoke_plan *plan = launch->plan;
    struct call call = {.device = device, .plan = plan, .error = error};
    bool is_timed = false;
    if (plan->fills_cache)
        choose_direction(device, launch->work->kernel, plan);
    stream_begin(device, WORK);
    for (struct piece *piece = plan->pieces; piece < plan->pieces + plan->piece_count; piece++) {
        YOKE_TRY(pass_all(&call, launch, piece));
        /* Only now, so that waiting for transfers is not counted. */
        if (piece == plan->pieces)
            YOKE_TRY(timer_start_launch(device, launch, &is_timed, error));
        const yoke_status status = shape_launch(device, WORK, piece->loop->function, &piece->shape,
                                                plan->parameters, error);
        if (status == YOKE_NO_MEMORY)
            yoke_error_append(
                error,
                "; each thread needs room for its element's values, so large dims take much");
        YOKE_TRY(status);
    }
    plan->launches++;
    if (is_timed)
        YOKE_TRY(timer_stop(device, error));
    if (call.is_watched)
        YOKE_TRY(stream_mark(device, WORK, error));
    return timers_poll_now_and_then(device, error);
}

yoke_status gpu_wait(yoke_device *device, yoke_error *error)
{
    YOKE_TRY(streams_finish(device, error));
    YOKE_TRY(gpu_collect(device, error));
    return timers_report(device, error);
}
