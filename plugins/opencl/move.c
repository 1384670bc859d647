#include "move.h"

#include "piece.h"

EMBED_COMPANION(move_text);

void move_emit(FILE *out)
{
    fputs(move_text, out);
}

struct yoke_view view_of(const yoke_buffer *buffer, const yoke_region *region)
{
    return (struct yoke_view){.first = region->first,
                              .stride = {region->stride[0], region->stride[1], region->stride[2]},
                              .bits = buffer->layout.bits,
                              .tile = buffer->layout.tile,
                              .component = buffer->layout.component,
                              .is_listed = region->list != NULL};
}

bool move_strides(const struct move *move, yoke_strides *strides)
{
    const struct yoke_view *from = &move->values.from, *to = &move->values.to;
    yoke_strides all = {from->first * from->tile, to->first * to->tile, 1, 4, {{0}}};
    all.axis[3] = (yoke_axis){move->values.dim, from->component, to->component};
    for (int i = 0; i < 3; i++)
        all.axis[i] =
            (yoke_axis){move->count[i], from->stride[i] * from->tile, to->stride[i] * to->tile};
    *strides = yoke_strides_collapse(all);
    return !from->is_listed && !to->is_listed && from->bits == 0 && to->bits == 0;
}

yoke_status move_pass(const yoke_device *device, const yoke_kernel *mover, const struct move *move,
                      yoke_error *error)
{
    YOKE_TRY(pass_memory(device, mover, 1, device->positions.memory, error));
    YOKE_TRY(pass_memory(device, mover, 2, move->from, error));
    YOKE_TRY(pass_memory(device, mover, 3, move->to, error));
    return DRIVER_CALL(clSetKernelArg, mover->function, 4, sizeof move->values, &move->values);
}

yoke_status move_by_kernel(yoke_device *device, const struct move *move, yoke_error *error)
{
    const yoke_kernel *mover = device->mover;
    if (!mover)
        return YOKE_FAIL(error, YOKE_FAILED, "the device's own kernel is not loaded");
    const yoke_box box = {.count = {move->count[0], move->count[1], move->count[2]}};
    const struct yoke_piece piece = piece_over(device, &mover->form, &box);
    YOKE_TRY(move_pass(device, mover, move, error));
    return piece_launch(device, device->queue.handle, mover, &piece, queue_event(device), error);
}

/* One call covers the first `native` axes, and is repeated along the others. */
static yoke_status copy_natively(yoke_device *device, const struct move *move, yoke_strides left,
                                 int native, yoke_error *error)
{
    if (left.axes > native) {
        const yoke_axis last = left.axis[--left.axes];
        for (int64_t i = 0; i < last.count; i++, left.from += last.from, left.to += last.to)
            YOKE_TRY(copy_natively(device, move, left, native, error));
        return YOKE_OK;
    }
    const size_t size = move->values.value_size;
    const size_t from[3] = {left.from * size}, to[3] = {left.to * size};
    if (native == 0)
        return DRIVER_CALL(clEnqueueCopyBuffer, device->queue.handle, move->from, move->to, from[0],
                           to[0], left.row * size, IN_JOB);
    const yoke_axis rows = left.axis[0], planes = native > 1 ? left.axis[1] : (yoke_axis){1, 0, 0};
    const size_t region[] = {left.row * size, rows.count, planes.count};
    return DRIVER_CALL(clEnqueueCopyBufferRect, device->queue.handle, move->from, move->to, from,
                       to, region, rows.from * size, planes.from * size, rows.to * size,
                       planes.to * size, IN_JOB);
}

/* Drivers differ much in how well they copy rectangles, so those are only for who avoids kernels.
 * Within one buffer OpenCL allows too few of them to be worth telling apart. */
yoke_status move_anyhow(yoke_device *device, const struct move *move, bool avoids_kernels,
                        const char **way, yoke_error *error)
{
    static const char *const ways[] = {"1-D", "2-D", "3-D"};
    yoke_strides strides;
    if (!move_strides(move, &strides) || (strides.axes > 0 && !avoids_kernels)) {
        *way = "kernel";
        return move_by_kernel(device, move, error);
    }
    const int native = move->from == move->to ? 0 : yoke_strides_native_axes(&strides, INT32_MAX);
    *way = native < strides.axes ? "several" : ways[native];
    return copy_natively(device, move, strides, native, error);
}
