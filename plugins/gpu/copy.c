/* Copies within the device. */
#include "plugins/gpu/move.h"
#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

static yoke_status issue(yoke_device *device, yoke_copy *copy, bool may_be_timed, yoke_error *error)
{
    struct move move = move_of(copy->to, copy->target->count, WORK);
    move.values.from = view_of(copy->from, copy->source);
    move.values.to = view_of(copy->to, copy->target);
    move.avoids_kernels = copy->avoids_kernels;
    stream_begin(device, WORK);
    YOKE_TRY(stream_use(device, WORK, copy->from, false, error));
    YOKE_TRY(stream_use(device, WORK, copy->to, true, error));
    bool is_timed = false;
    if (may_be_timed)
        YOKE_TRY(
            timer_start_copy(device, 2 * buffer_bytes(copy->to, copy->target), &is_timed, error));
    RANGE_BEGIN("yoke copy");
    const yoke_status status = move_issue(device, &move, error);
    RANGE_END();
    copy->way = move.way;
    return status == YOKE_OK && is_timed ? timer_stop(device, error) : status;
}

yoke_status gpu_copy(yoke_device *device, yoke_copy *copy, yoke_error *error)
{
    YOKE_TRY(issue(device, copy, true, error));
    return timers_poll_now_and_then(device, error);
}

/* The first position gets the element, and all then copy it from there, itself harmlessly too. */
yoke_status gpu_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error)
{
    yoke_region first = {.first = region->first, .count = {1, 1, 1}};
    YOKE_TRY(gpu_unpack_untimed(device, buffer, &first, element, error));
    if (yoke_volume(region->count) == 1)
        return YOKE_OK;
    memcpy(first.count, region->count, sizeof first.count);
    return issue(device,
                 &(yoke_copy){.from = buffer, .to = buffer, .source = &first, .target = region},
                 false, error);
}
