#include "plugins/gpu/move.h"

#include "plugins/gpu/shape.h"
#include "yoke_strides.h"

enum {
    THREADS = 256,
    LINK_BLOCKS = 128 /* fill a link, and leave most of the device to launches */
};

struct move move_of(const yoke_buffer *like, const int64_t count[3], enum lane lane)
{
    return (struct move){.values = {.count = {count[0], count[1], count[2]},
                                    .dim = like->dim,
                                    .interleaves = lane != WORK},
                         .value_size = like->value_size,
                         .lane = lane};
}

struct yoke_view view_of(const yoke_buffer *buffer, const yoke_region *region)
{
    return (struct yoke_view){.address = buffer->address,
                              .first = region->first,
                              .stride = {region->stride[0], region->stride[1], region->stride[2]},
                              .tile = buffer->layout.tile,
                              .component = buffer->layout.component,
                              .bits = buffer->layout.bits};
}

yoke_status move_by_kernel(yoke_device *device, const struct move *move, yoke_error *error)
{
    const struct yoke_move *values = &move->values;
    const int64_t count[] = {values->count[0], values->count[1],
                             values->count[2] * (values->interleaves ? values->dim : 1)};
    const struct shape shape = shape_over(
        &device->facts, count,
        (struct block_wish){THREADS, THREADS / 2, move->lane == WORK ? INT64_MAX : LINK_BLOCKS});
    return shape_launch(device, move->lane, device->movers[move->value_size == 8], &shape,
                        (void *[]){(void *)values}, error);
}

static yoke_strides strides_of(const struct yoke_move *move)
{
    const struct yoke_view *from = &move->from, *to = &move->to;
    yoke_strides strides = {from->first * from->tile, to->first * to->tile, 1, 4, {{0}}};
    for (int axis = 0; axis < 3; axis++)
        strides.axis[axis] = (yoke_axis){move->count[axis], from->stride[axis] * from->tile,
                                         to->stride[axis] * to->tile};
    strides.axis[3] = (yoke_axis){move->dim, from->component, to->component};
    return yoke_strides_collapse(strides);
}

/* One call covers the first `native` axes, and is repeated along the others. */
static yoke_status issue_native(yoke_device *device, const struct move *move, yoke_strides strides,
                                int native, yoke_error *error)
{
    if (strides.axes > native) {
        const yoke_axis outer = strides.axis[--strides.axes];
        for (int64_t i = 0; i < outer.count;
             i++, strides.from += outer.from, strides.to += outer.to)
            YOKE_TRY(issue_native(device, move, strides, native, error));
        return YOKE_OK;
    }
    const int64_t size = move->value_size;
    const yoke_axis one = {1, strides.row, strides.row};
    const yoke_axis rows = native > 0 ? strides.axis[0] : one;
    const yoke_axis planes = native > 1 ? strides.axis[1] : one;
    const struct native_copy copy = {
        {move->values.from.address + strides.from * size, rows.from * size,
         planes.from / rows.from},
        {move->values.to.address + strides.to * size, rows.to * size, planes.to / rows.to},
        strides.row * size,
        rows.count,
        planes.count};
    return vendor_copy(&device->driver, &copy, device->streams[move->lane].handle, error);
}

static bool is_strided(const struct yoke_view *view)
{
    return !view->list && view->bits == 0;
}

/* The axes that one call of the copy engine covers, or -1 if a kernel is to do it all. */
static int native_axes(const yoke_device *device, const struct move *move, yoke_strides *strides)
{
    if (!is_strided(&move->values.from) || !is_strided(&move->values.to))
        return -1;
    *strides = strides_of(&move->values);
    const int native =
        yoke_strides_native_axes(strides, device->facts.most_pitch / move->value_size);
    return native < strides->axes && !move->avoids_kernels ? -1 : native;
}

const char *move_way(const yoke_device *device, const struct move *move)
{
    static const char *const ways[] = {"1-D", "2-D", "3-D"};
    yoke_strides strides;
    const int native = native_axes(device, move, &strides);
    return native < 0 ? "kernel" : native < strides.axes ? "several" : ways[native];
}

yoke_status move_issue(yoke_device *device, const struct move *move, yoke_error *error)
{
    yoke_strides strides;
    const int native = native_axes(device, move, &strides);
    return native < 0 ? move_by_kernel(device, move, error)
                      : issue_native(device, move, strides, native, error);
}
