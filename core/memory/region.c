#include "core/memory/region.h"

#include "core/data/set.h"
#include "core/devices/device.h"

yoke_status region_read(const struct store *store, const yoke_region *region, void *values,
                        yoke_error *error)
{
    const struct device *device = store->device;
    if (yoke_volume(region->count) == 0)
        return YOKE_OK;
    YOKE_TRY(device->table->pack(device->handle, store->buffer, region, values, error));
    return device_wait(device, error);
}

yoke_status region_write(struct store *store, const yoke_region *region, const void *values,
                         yoke_error *error)
{
    const struct device *device = store->device;
    if (yoke_volume(region->count) == 0)
        return YOKE_OK;
    store->halo_is_fresh = false;
    return device->table->unpack(device->handle, store->buffer, region, values, error);
}

static yoke_status copy_apart(const struct store *from, const yoke_region *source, struct store *to,
                              const yoke_region *target, yoke_error *error)
{
    const struct device *device = to->device;
    if (yoke_volume(target->count) == 0)
        return YOKE_OK;
    to->halo_is_fresh = false;
    return device->table->copy(device->handle, from->buffer, source, to->buffer, target, error);
}

/* A buffer on the store's device for `count` of its elements, side by side. */
struct temporary {
    yoke_space space;
    struct store store;
};

static yoke_status temporary_begin(struct temporary *temporary, const struct store *like,
                                   int64_t count, yoke_error *error)
{
    temporary->space = (yoke_space){.shape = {1, 1, count}, .stride = {0, 0, 1}, .span = count};
    temporary->store = (struct store){
        .array = {&temporary->space, like->array.type, like->array.dim}, .device = like->device};
    return like->device->table->allocate(like->device->handle, &temporary->store.array,
                                         &temporary->store.buffer, error);
}

static yoke_status temporary_end(struct temporary *temporary, yoke_status status, yoke_error *error)
{
    const struct device *device = temporary->store.device;
    if (status == YOKE_OK)
        status = device_wait(device, error);
    device->table->release(device->handle, temporary->store.buffer);
    return status;
}

yoke_status region_fill(struct store *store, const yoke_region *region, const void *element,
                        yoke_error *error)
{
    const yoke_region one = {0, {1, 1, 1}, {0, 0, 1}};
    const yoke_region repeated = {0, {region->count[0], region->count[1], region->count[2]}, {0}};
    struct temporary temporary;
    YOKE_TRY(temporary_begin(&temporary, store, 1, error));
    yoke_status status = region_write(&temporary.store, &one, element, error);
    if (status == YOKE_OK)
        status = copy_apart(&temporary.store, &repeated, store, region, error);
    return temporary_end(&temporary, status, error);
}

/* The least position for a direction of -1, and the greatest for 1. */
static int64_t extreme(const yoke_region *region, int direction)
{
    int64_t position = region->first;
    for (int axis = 0; axis < 3; axis++)
        if (region->stride[axis] * direction > 0)
            position += (region->count[axis] - 1) * region->stride[axis];
    return position;
}

yoke_status region_copy(const struct store *from, const yoke_region *source, struct store *to,
                        const yoke_region *target, yoke_error *error)
{
    if (from != to || extreme(source, 1) < extreme(target, -1) ||
        extreme(target, 1) < extreme(source, -1))
        return copy_apart(from, source, to, target, error);
    const int64_t *count = source->count;
    const yoke_region dense = {
        0, {count[0], count[1], count[2]}, {count[1] * count[2], count[2], 1}};
    struct temporary temporary;
    YOKE_TRY(temporary_begin(&temporary, from, yoke_volume(count), error));
    yoke_status status = copy_apart(from, source, &temporary.store, &dense, error);
    if (status == YOKE_OK)
        status = copy_apart(&temporary.store, &dense, to, target, error);
    return temporary_end(&temporary, status, error);
}

/* Fills the halo at both ends of an axis. One deeper than the axis is long takes several rounds. */
static yoke_status wrap_axis(struct store *store, yoke_region filled, int axis, yoke_error *error)
{
    const int64_t halo = store->set->halo, length = filled.count[axis],
                  stride = filled.stride[axis];
    for (int64_t done = 0; done < halo; done += length) {
        const int64_t depth = halo - done < length ? halo - done : length;
        const int64_t from[] = {0, length - depth}, to[] = {length + done, -done - depth};
        for (int side = 0; side < 2; side++) {
            yoke_region source = filled, target = filled;
            source.count[axis] = target.count[axis] = depth;
            source.first += from[side] * stride;
            target.first += to[side] * stride;
            YOKE_TRY(copy_apart(store, &source, store, &target, error));
        }
    }
    return YOKE_OK;
}

yoke_status region_wrap_halo(struct store *store, yoke_error *error)
{
    const struct set *grid = store->set;
    if (store->halo_is_fresh || grid->size == 0)
        return YOKE_OK;
    /* Each axis copies the halos of those before it too, which fills the corners. */
    yoke_region filled = set_region(grid);
    for (int axis = 2; axis >= 0; axis--) {
        if (!grid->periodic[axis])
            continue;
        YOKE_TRY(wrap_axis(store, filled, axis, error));
        filled.first -= grid->halo * filled.stride[axis];
        filled.count[axis] += 2 * grid->halo;
    }
    store->halo_is_fresh = true;
    return YOKE_OK;
}
