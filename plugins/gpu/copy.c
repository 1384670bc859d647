/* Copies within the device. */
#include "plugins/gpu/move.h"
#include "plugins/gpu/streams.h"

yoke_status gpu_copy(yoke_device *device, yoke_copy *copy, yoke_error *error)
{
    struct move move = move_of(copy->to, copy->target->count, WORK);
    move.values.from = view_of(copy->from, copy->source);
    move.values.to = view_of(copy->to, copy->target);
    move.avoids_kernels = copy->avoids_kernels;
    stream_begin(device, WORK);
    YOKE_TRY(stream_use(device, WORK, copy->from, false, error));
    YOKE_TRY(stream_use(device, WORK, copy->to, true, error));
    RANGE_BEGIN("yoke copy");
    const yoke_status status = move_issue(device, &move, error);
    RANGE_END();
    copy->way = move.way;
    return status;
}

/* The first position gets the element, and all then copy it from there, itself harmlessly too. */
yoke_status gpu_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error)
{
    yoke_region first = {.first = region->first, .count = {1, 1, 1}};
    YOKE_TRY(gpu_unpack(device, buffer, &first, element, error));
    if (yoke_volume(region->count) == 1)
        return YOKE_OK;
    memcpy(first.count, region->count, sizeof first.count);
    return gpu_copy(device,
                    &(yoke_copy){.from = buffer, .to = buffer, .source = &first, .target = region},
                    error);
}
