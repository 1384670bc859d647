/* Copies to, from and within the device. */
#include "plugins/gpu/command.h"
#include "plugins/gpu/move.h"
#include "plugins/gpu/staging.h"
#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

yoke_status gpu_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                     void *values, yoke_error *error)
{
    return staging_download(device, buffer, region, values, error);
}

yoke_status gpu_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                       const void *values, yoke_error *error)
{
    return staging_upload(device, buffer, region, values, true, error);
}

static struct move move_for(const yoke_copy *copy)
{
    struct move move = move_of(copy->to, copy->target->count, WORK);
    move.values.from = view_of(copy->from, copy->source);
    move.values.to = view_of(copy->to, copy->target);
    move.avoids_kernels = copy->avoids_kernels;
    return move;
}

static yoke_status use_buffers(yoke_device *device, yoke_buffer *from, yoke_buffer *to,
                               yoke_error *error)
{
    YOKE_TRY(stream_use(device, WORK, from, false, error));
    return stream_use(device, WORK, to, true, error);
}

static yoke_status issue(yoke_device *device, const yoke_copy *copy, bool may_be_timed,
                         yoke_error *error)
{
    const struct move move = move_for(copy);
    stream_begin(device, WORK);
    YOKE_TRY(use_buffers(device, copy->from, copy->to, error));
    bool is_timed = false;
    if (may_be_timed)
        YOKE_TRY(
            timer_start_copy(device, 2 * buffer_bytes(copy->to, copy->target), &is_timed, error));
    RANGE_BEGIN("yoke copy");
    const yoke_status status = move_issue(device, &move, error);
    RANGE_END();
    return status == YOKE_OK && is_timed ? timer_stop(device, error) : status;
}

const char *gpu_copy_way(const yoke_device *device, const yoke_copy *copy)
{
    const struct move move = move_for(copy);
    return move_way(device, &move);
}

yoke_status gpu_copy(yoke_device *device, const yoke_copy *copy, yoke_error *error)
{
    YOKE_TRY(issue(device, copy, true, error));
    return timers_poll_now_and_then(device, error);
}

/* The first position gets the element, and all then copy it from there, itself harmlessly too. */
yoke_status gpu_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error)
{
    yoke_region first = {.first = region->first, .count = {1, 1, 1}};
    YOKE_TRY(staging_upload(device, buffer, &first, element, false, error));
    if (yoke_volume(region->count) == 1)
        return YOKE_OK;
    memcpy(first.count, region->count, sizeof first.count);
    return issue(device,
                 &(yoke_copy){.from = buffer, .to = buffer, .source = &first, .target = region},
                 false, error);
}

/* A graph has only kernels, which is the kind that both vendors launch fastest. */
bool copy_may_be_held(const yoke_device *device, const yoke_copy *copy)
{
    return !copy->avoids_kernels &&
           !takes_long(device, 2 * (double)buffer_bytes(copy->to, copy->target)) &&
           copy->to->receipts++ >= FIRST_SAMPLES;
}

struct command copy_command(const yoke_copy *copy, yoke_binding bindings[2])
{
    bindings[0] = (yoke_binding){.data = copy->from};
    bindings[1] = (yoke_binding){.data = copy->to};
    return (struct command){
        .form = {COMMAND_COPY, 2, .source = *copy->source, .target = *copy->target},
        .bindings = bindings};
}

static yoke_copy copy_of(const struct command *command)
{
    return (yoke_copy){.from = command->bindings[0].data,
                       .to = command->bindings[1].data,
                       .source = &command->form.source,
                       .target = &command->form.target};
}

static yoke_status issue_held(yoke_device *device, const struct command *command, yoke_error *error)
{
    const yoke_copy copy = copy_of(command);
    return gpu_copy(device, &copy, error);
}

static yoke_status use(yoke_device *device, const struct command *command, yoke_error *error)
{
    return use_buffers(device, command->bindings[0].data, command->bindings[1].data, error);
}

static yoke_status capture(yoke_device *device, const struct command *command, int64_t first_word,
                           yoke_error *error)
{
    (void)first_word;
    const yoke_copy copy = copy_of(command);
    const struct move move = move_for(&copy);
    return move_by_kernel(device, &move, error);
}

const struct command_actions copy_actions = {issue_held, use, capture};
