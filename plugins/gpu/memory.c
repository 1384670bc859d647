#include <stdlib.h>

#include "plugins/gpu/streams.h"

enum {
    LARGE = 1 << 20,
    /* Fields leave this much, or this part of a small card, for code, stacks and plans. */
    RESERVE = 256 << 20,
    RESERVED_PART = 64
};

static yoke_status ask_available(yoke_device *device, int64_t *bytes, yoke_error *error)
{
    size_t free_bytes, total;
    GPU_TRY(&device->driver, memory_info, &free_bytes, &total);
    const size_t reserve = total / RESERVED_PART < RESERVE ? total / RESERVED_PART : RESERVE;
    *bytes = free_bytes > reserve ? (int64_t)(free_bytes - reserve) : 0;
    return YOKE_OK;
}

/* If the device doesn't answer, allocating will say why. */
int64_t gpu_available(yoke_device *device)
{
    int64_t bytes;
    return ask_available(device, &bytes, &(yoke_error){""}) == YOKE_OK ? bytes : INT64_MAX;
}

static yoke_status zero(yoke_device *device, yoke_buffer *buffer, size_t size, yoke_error *error)
{
    stream_begin(device, WORK);
    YOKE_TRY(stream_use(device, WORK, buffer, true, error));
    return vendor_zero(&device->driver, buffer->address, size, device->streams[WORK].handle, error);
}

static yoke_status make_buffer(yoke_device *device, const yoke_array *array, bool is_zero,
                               yoke_buffer **made, yoke_error *error)
{
    yoke_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return YOKE_OUT_OF_MEMORY(error);
    *buffer = (yoke_buffer){.layout = yoke_layout_of(array),
                            .dim = array->dim,
                            .value_size = (int64_t)yoke_type_size(array->type),
                            .is_global = array->space->is_single};
    const size_t size = yoke_layout_bytes(array);
    yoke_status status =
        size > 0 ? vendor_allocate(&device->driver, size, &buffer->address, error) : YOKE_OK;
    if (status == YOKE_OK && is_zero && size > 0)
        status = zero(device, buffer, size, error);
    if (status == YOKE_OK)
        *made = buffer;
    else
        gpu_release(device, buffer);
    return status;
}

yoke_status gpu_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                         yoke_error *error)
{
    int64_t available = INT64_MAX;
    if (yoke_layout_bytes(array) >= LARGE)
        YOKE_TRY(ask_available(device, &available, error));
    if (yoke_layout_bytes(array) > available)
        return YOKE_FAIL(error, YOKE_NO_MEMORY,
                         "too little memory: %.0f bytes are needed, and %.0f are free",
                         (double)yoke_layout_bytes(array), (double)available);
    const bool has_padding = array->space->span > yoke_volume(array->space->shape);
    return make_buffer(device, array, has_padding, allocated, error);
}

yoke_status gpu_allocate_longs(yoke_device *device, int64_t count, yoke_buffer **allocated,
                               yoke_error *error)
{
    return make_buffer(device, &(yoke_array){&(yoke_space){.span = count}, YOKE_LONG, 1}, true,
                       allocated, error);
}

/* A failure here is one that lasts, so the next call that can fail tells of it. */
void gpu_release(yoke_device *device, yoke_buffer *buffer)
{
    yoke_error ignored;
    for (enum lane lane = WORK; lane < LANES; lane++)
        stream_await(device, lane, buffer->used[lane], &ignored);
    if (buffer->address)
        vendor_free(&device->driver, buffer->address);
    free(buffer);
}
