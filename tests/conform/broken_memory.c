#include <stdlib.h>
#include <unistd.h>

#include "tests/conform/broken.h"

enum {
    SHORT = 0xffff
};

static void transfer(const yoke_buffer *buffer, int64_t position, void *element, bool packs)
{
    const yoke_region run = {position, {1, 1, 1}, {0, 0, 1}, NULL};
    if (packs)
        toy()->pack(NULL, buffer->real, &run, element, NULL);
    else
        toy()->unpack(NULL, buffer->real, &run, element, NULL);
}

static void set_bytes(const yoke_buffer *buffer, int64_t position, int byte)
{
    char element[buffer->element_size];
    transfer(buffer, position, memset(element, byte, sizeof element), false);
}

void zero_position(const yoke_buffer *buffer, int64_t position)
{
    set_bytes(buffer, position, 0);
}

/* Small buffers of one kind come from a pool that has lost count. */
static yoke_buffer *shared;

static yoke_status allocate(yoke_device *device, const yoke_array *array, yoke_buffer **buffer,
                            yoke_error *error)
{
    (void)device;
    yoke_space space = *array->space;
    yoke_buffer made = {NULL,       array,      space.origin,
                        space.span, array->dim, array->dim * yoke_type_size(array->type)};
    if (space.span == 0 && has_fault("empty buffers fail"))
        return YOKE_FAIL(error, YOKE_FAILED, "a buffer cannot be empty");
    if (has_fault("sizes have 32 bits"))
        space.span = (int32_t)space.span;
    if (has_fault("buffers overlap") && array->type == YOKE_INT && array->dim == 1 &&
        space.span < 40) {
        space.span = 40;
        made.real = shared;
    }
    const yoke_status status =
        made.real ? YOKE_OK
                  : toy()->allocate(NULL, &(yoke_array){&space, array->type, array->dim},
                                    &made.real, error);
    if (status != YOKE_OK)
        return has_fault("no memory is a failure") ? YOKE_FAILED : status;
    if (space.span != made.span && has_fault("buffers overlap"))
        shared = made.real;
    if (space.origin > 0 && has_fault("dirty halo"))
        set_bytes(&made, space.origin - 1, 1);
    *buffer = duplicate(&made, sizeof made);
    return YOKE_OK;
}

static void release(yoke_device *device, yoke_buffer *buffer)
{
    if (has_fault("release does not wait") && device->orders && buffer->span > 0)
        zero_position(buffer, 0);
    drain(device);
    if (buffer->real != shared && !has_fault("release leaks"))
        toy()->release(NULL, buffer->real);
    free(buffer);
}

static int64_t available(yoke_device *device)
{
    (void)device;
    return has_fault("room is in megabytes") ? 1 << 10 : 1 << 30;
}

static bool is_in(const char *slot, const char *fault)
{
    char name[64];
    snprintf(name, sizeof name, "%s %s", slot, fault);
    return has_fault(name);
}

/* The faults that any slot may have with a region. */
static yoke_region take_region(const char *slot, const yoke_buffer *buffer, yoke_region region)
{
    const int64_t count = yoke_volume(region.count);
    if (is_in(slot, "keeps the array"))
        region.first += buffer->array->space->span - buffer->span;
    if (region.list && is_in(slot, "ignores lists"))
        region = (yoke_region){region.list[0], {1, 1, count}, {0, 0, 1}, NULL};
    if (is_in(slot, "starts at 0") && region.stride[2] == 1 && count == region.count[2])
        region.first = 0;
    if (is_in(slot, "takes rows to be contiguous") && region.stride[2] > 1)
        region.stride[2] = 1;
    if (is_in(slot, "has 16-bit counts") && count > SHORT)
        region.count[2] &= SHORT;
    for (int axis = 0; axis < 3 && is_in(slot, "ignores the sign of a stride"); axis++)
        if (region.stride[axis] < 0) {
            region.first += (region.count[axis] - 1) * region.stride[axis];
            region.stride[axis] = -region.stride[axis];
        }
    if (region.list)
        region.list = duplicate(region.list, count * sizeof *region.list);
    return region;
}

static int64_t position_in(const yoke_region *region, int64_t n)
{
    const int64_t *count = region->count, *stride = region->stride;
    return region->list ? region->list[n]
                        : region->first + n / count[2] / count[1] * stride[0] +
                              n / count[2] % count[1] * stride[1] + n % count[2] * stride[2];
}

double carry_out_move(const struct order *order)
{
    const size_t size = (order->from ? order->from : order->to)->element_size;
    const int64_t count = yoke_volume(order->from ? order->source.count : order->target.count);
    char passing[size];
    for (int64_t n = 0; n < count; n++) {
        char *element = !order->values ? passing : order->values + (order->is_fill ? 0 : n * size);
        if (order->from)
            transfer(order->from, position_in(&order->source, n), element, true);
        if (order->to)
            transfer(order->to, position_in(&order->target, n), element, false);
    }
    if (order->values && !order->to && count % 2 && has_fault("pack writes past the end"))
        order->values[count * size] = 0;
    if (order->values && !order->to && has_fault("pack writes before the start"))
        order->values[-1] = 0;
    return (double)(count * size) * (order->activity == YOKE_COPY ? 2 : 1);
}

static yoke_status pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                        void *values, yoke_error *error)
{
    (void)error;
    if (buffer->dim > 4 && has_fault("pack does nothing for large dims"))
        return YOKE_OK;
    while (region->first > 0 && has_fault("pack hangs"))
        pause();
    if (region->first > 0 && has_fault("pack crashes"))
        *(volatile char *)region->list = 0; /* NOLINT(clang-analyzer-core.NullDereference) */
    enqueue(device,
            (struct order){YOKE_DOWNLOAD, .from = buffer,
                           .source = take_region("pack", buffer, *region), .values = values});
    return YOKE_OK;
}

static void enqueue_values(yoke_device *device, const char *slot, struct order order, size_t size)
{
    order.target = take_region(slot, order.to, order.target);
    order.has_taken = !is_in(slot, "reads its values later");
    if (order.has_taken)
        order.values = duplicate(order.values, size + is_in(slot, "reads past the end"));
    enqueue(device, order);
}

static yoke_status unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                          const void *values, yoke_error *error)
{
    (void)error;
    if (has_fault("unpack writes past the end") && !region->list && region->stride[2] == 1 &&
        region->first + region->count[2] < buffer->span) {
        drain(device);
        zero_position(buffer, region->first + region->count[2]);
    }
    enqueue_values(
        device, "unpack",
        (struct order){YOKE_UPLOAD, .to = buffer, .target = *region, .values = (char *)values},
        yoke_volume(region->count) * buffer->element_size);
    return YOKE_OK;
}

static yoke_status fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                        const void *element, yoke_error *error)
{
    (void)error;
    enqueue_values(device, "fill",
                   (struct order){YOKE_UPLOAD, .is_fill = true, .to = buffer, .target = *region,
                                  .values = (char *)element},
                   buffer->element_size);
    return YOKE_OK;
}

static yoke_status copy(yoke_device *device, yoke_copy *order, yoke_error *error)
{
    if (order->avoids_kernels && order->source->stride[2] != 1 && has_fault("copy needs a kernel"))
        return YOKE_FAIL(error, YOKE_FAILED, "there is no native copy for this");
    if (order->from == order->to && has_fault("copy skips its own buffer"))
        return YOKE_OK;
    enqueue(device, (struct order){YOKE_COPY, .from = order->from, .to = order->to,
                                   .source = take_region("copy", order->from, *order->source),
                                   .target = take_region("copy", order->to, *order->target)});
    return YOKE_OK;
}

void add_memory(yoke_plugin *table)
{
    table->allocate = allocate;
    table->release = release;
    table->available = available;
    table->takes_any_region = true;
    table->pack = pack;
    table->unpack = unpack;
    table->fill = fill;
    table->copy = copy;
}
