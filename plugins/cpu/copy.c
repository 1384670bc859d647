#include "plugins/cpu/cpu.h"

enum {
    PIECE = 1 << 14,        /* positions of a row that one thread takes at a time */
    WORTH_THREADS = 1 << 19 /* bytes */
};

/* A region of a buffer or of packed values, with all its strides in bytes. */
struct view {
    char *first;
    int64_t stride[3], component;
    const int64_t *list; /* the indices along the last axis, or NULL */
};

static struct view view_of(const yoke_buffer *buffer, const yoke_region *region)
{
    const int64_t size = (int64_t)buffer->value_size, position = buffer->pitch.position * size;
    const int64_t *stride = region->stride, component = buffer->pitch.component * size;
    if (region->list)
        return (struct view){buffer->values, {0, 0, position}, component, region->list};
    return (struct view){buffer->values + region->first * position,
                         {stride[0] * position, stride[1] * position, stride[2] * position},
                         component,
                         NULL};
}

static struct view packed(const void *values, const yoke_buffer *like, const int64_t count[3])
{
    const int64_t size = (int64_t)like->value_size, element = like->dim * size;
    return (struct view){
        (char *)values, {count[1] * count[2] * element, count[2] * element, element}, size, NULL};
}

static void copy_strided(char *to, int64_t to_stride, const char *from, int64_t from_stride,
                         int64_t count, int64_t size)
{
    if (to_stride == size && from_stride == size)
        memcpy(to, from, count * size);
    else if (size == 8)
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, 8);
    else
        for (int64_t i = 0; i < count; i++)
            memcpy(to + i * to_stride, from + i * from_stride, 4);
}

struct transfer {
    struct view from, to;
    const int64_t *count;
    int dim;
    int64_t size;
};

static char *address(const struct view *view, int64_t i, int64_t j, int64_t k)
{
    return view->first + i * view->stride[0] + j * view->stride[1] +
           (view->list ? view->list[k] : k) * view->stride[2];
}

static void copy_piece(const struct transfer *transfer, int64_t row, int64_t k)
{
    const struct view *from = &transfer->from, *to = &transfer->to;
    const int64_t i = row / transfer->count[1], j = row % transfer->count[1], size = transfer->size;
    const int64_t count = transfer->count[2] - k < PIECE ? transfer->count[2] - k : PIECE;
    const int64_t element = transfer->dim * size;
    char *source = address(from, i, j, k), *target = address(to, i, j, k);
    if (from->list || to->list)
        for (int64_t n = k; n < k + count; n++)
            copy_strided(address(to, i, j, n), to->component, address(from, i, j, n),
                         from->component, transfer->dim, size);
    else if (from->component == size && to->component == size && from->stride[2] == element &&
             to->stride[2] == element)
        memcpy(target, source, count * element);
    else
        for (int c = 0; c < transfer->dim; c++)
            copy_strided(target + c * to->component, to->stride[2], source + c * from->component,
                         from->stride[2], count, size);
}

static yoke_status move(const yoke_device *device, struct view from, struct view to,
                        const yoke_buffer *like, const int64_t count[3])
{
    const struct transfer transfer = {from, to, count, like->dim, (int64_t)like->value_size};
    const int64_t per_row = (count[2] + PIECE - 1) / PIECE, pieces = count[0] * count[1] * per_row;
    if (yoke_volume(count) * transfer.dim * transfer.size < WORTH_THREADS) {
        for (int64_t piece = 0; piece < pieces; piece++)
            copy_piece(&transfer, piece / per_row, piece % per_row * PIECE);
        return YOKE_OK;
    }
#pragma omp parallel for schedule(static) num_threads(device->info.workers)
    for (int64_t piece = 0; piece < pieces; piece++)
        copy_piece(&transfer, piece / per_row, piece % per_row * PIECE);
    return YOKE_OK;
}

yoke_status cpu_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                     void *values, yoke_error *error)
{
    (void)error;
    return move(device, view_of(buffer, region), packed(values, buffer, region->count), buffer,
                region->count);
}

yoke_status cpu_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                       const void *values, yoke_error *error)
{
    (void)error;
    return move(device, packed(values, buffer, region->count), view_of(buffer, region), buffer,
                region->count);
}

yoke_status cpu_copy(yoke_device *device, yoke_copy *copy, yoke_error *error)
{
    (void)error;
    copy->way = "loop";
    return move(device, view_of(copy->from, copy->source), view_of(copy->to, copy->target),
                copy->to, copy->target->count);
}

yoke_status cpu_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error)
{
    (void)error;
    const struct view repeated = {(char *)element, {0}, (int64_t)buffer->value_size, NULL};
    return move(device, repeated, view_of(buffer, region), buffer, region->count);
}
