/* Copies to, from and within the device. Values that don't lie in the common format pass through a
 * scratch on the device, so that the link carries one run of bytes. */
#include "move.h"

enum {
    LARGEST_PART = 16 << 20 /* bytes, which bounds the scratch */
};

static int64_t bytes_of(const yoke_buffer *buffer, const yoke_region *region)
{
    return yoke_volume(region->count) * buffer->dim * buffer->value_size;
}

/* Its memories and views are still to be given. */
static struct move move_like(const yoke_buffer *buffer, const yoke_region *region)
{
    return (struct move){.values = {.dim = buffer->dim, .value_size = buffer->value_size},
                         .count = {region->count[0], region->count[1], region->count[2]}};
}

static struct move packing(const yoke_buffer *buffer, const yoke_region *region)
{
    struct move move = move_like(buffer, region);
    move.from = buffer->memory;
    move.values.from = view_of(buffer, region);
    move.values.to = (struct yoke_view){.stride = {move.count[1] * move.count[2], move.count[2], 1},
                                        .tile = buffer->dim,
                                        .component = 1};
    return move;
}

static struct move reversed(struct move move)
{
    const struct move given = move;
    move.from = given.to;
    move.to = given.from;
    move.values.from = given.values.to;
    move.values.to = given.values.from;
    return move;
}

struct transfer {
    yoke_device *device;
    const yoke_buffer *buffer;
    bool is_upload;
    yoke_error *error;
};

static yoke_status cross(const struct transfer *transfer, cl_mem memory, size_t offset,
                         char *values, size_t size)
{
    yoke_device *device = transfer->device;
    yoke_error *error = transfer->error;
    if (transfer->is_upload)
        return queue_write(device, memory, offset, values, size, error);
    return DRIVER_CALL(clEnqueueReadBuffer, device->queue.handle, memory, CL_FALSE, offset, size,
                       values, IN_JOB);
}

/* The queue runs in order, so the next part may use the scratch at once. */
static yoke_status transfer_part(const struct transfer *transfer, const yoke_region *region,
                                 char *values)
{
    yoke_device *device = transfer->device;
    yoke_error *error = transfer->error;
    const size_t size = bytes_of(transfer->buffer, region);
    const size_t listed = region->list ? region->count[2] * sizeof *region->list : 0;
    YOKE_TRY(scratch_reserve(device, &device->values, size, error));
    YOKE_TRY(scratch_reserve(device, &device->positions, listed, error));
    if (listed > 0)
        YOKE_TRY(queue_write(device, device->positions.memory, 0, region->list, listed, error));
    struct move move = packing(transfer->buffer, region);
    move.to = device->values.memory;
    if (!transfer->is_upload) {
        YOKE_TRY(move_by_kernel(device, &move, error));
        return cross(transfer, move.to, 0, values, size);
    }
    YOKE_TRY(cross(transfer, move.to, 0, values, size));
    move = reversed(move);
    return move_by_kernel(device, &move, error);
}

static yoke_status transfer_region(const struct transfer *transfer, const yoke_region *region,
                                   char *values)
{
    const yoke_buffer *buffer = transfer->buffer;
    const struct move move = packing(buffer, region);
    yoke_strides strides;
    if (move_strides(&move, &strides) && strides.axes == 0)
        return cross(transfer, buffer->memory, strides.from * buffer->value_size, values,
                     bytes_of(buffer, region));
    if (bytes_of(buffer, region) <= LARGEST_PART)
        return transfer_part(transfer, region, values);
    const int axis = region->count[0] > 1 ? 0 : region->count[1] > 1 ? 1 : 2;
    yoke_region head = *region, tail = *region;
    head.count[axis] /= 2;
    tail.count[axis] -= head.count[axis];
    tail.first += head.count[axis] * region->stride[axis];
    tail.list = region->list ? region->list + head.count[axis] : NULL;
    YOKE_TRY(transfer_region(transfer, &head, values));
    return transfer_region(transfer, &tail, values + bytes_of(buffer, &head));
}

static yoke_status run(const struct transfer *transfer, const yoke_region *region, char *values)
{
    const yoke_timing timing = {.activity = transfer->is_upload ? YOKE_UPLOAD : YOKE_DOWNLOAD,
                                .bytes = (double)bytes_of(transfer->buffer, region)};
    YOKE_TRY(queue_begin(transfer->device, timing, transfer->error));
    return queue_end(transfer->device, transfer_region(transfer, region, values), transfer->error);
}

yoke_status opencl_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                        void *values, yoke_error *error)
{
    return run(&(struct transfer){device, buffer, false, error}, region, values);
}

yoke_status opencl_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                          const void *values, yoke_error *error)
{
    return run(&(struct transfer){device, buffer, true, error}, region, (char *)values);
}

yoke_status opencl_copy(yoke_device *device, yoke_copy *copy, yoke_error *error)
{
    struct move move = move_like(copy->to, copy->target);
    move.from = copy->from->memory;
    move.to = copy->to->memory;
    move.values.from = view_of(copy->from, copy->source);
    move.values.to = view_of(copy->to, copy->target);
    const double bytes = 2 * (double)bytes_of(copy->to, copy->target);
    YOKE_TRY(queue_begin(device, (yoke_timing){.activity = YOKE_COPY, .bytes = bytes}, error));
    return queue_end(device, move_anyhow(device, &move, copy->avoids_kernels, &copy->way, error),
                     error);
}

static yoke_status fill(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                        const void *element, yoke_error *error)
{
    const size_t size = buffer->dim * buffer->value_size;
    YOKE_TRY(scratch_reserve(device, &device->values, size, error));
    YOKE_TRY(queue_write(device, device->values.memory, 0, element, size, error));
    struct move move = reversed(packing(buffer, region));
    move.from = device->values.memory;
    memset(move.values.from.stride, 0, sizeof move.values.from.stride);
    return move_by_kernel(device, &move, error);
}

yoke_status opencl_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                        const void *element, yoke_error *error)
{
    YOKE_TRY(queue_begin(device, (yoke_timing){.activity = YOKE_COPY}, error));
    return queue_end(device, fill(device, buffer, region, element, error), error);
}
