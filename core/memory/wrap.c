#include "core/memory/wrap.h"

#include "core/memory/transfer.h"

/* Fills the halo at both ends of an axis. One deeper than the axis is long takes several rounds. */
static yoke_status wrap_axis(const struct store *store, const struct replica *replica,
                             yoke_region filled, int axis)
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
            yoke_copy copy = {.from = replica->buffer,
                              .to = replica->buffer,
                              .source = &source,
                              .target = &target};
            YOKE_TRY(transfer_within(store, replica->device, &copy));
        }
    }
    return YOKE_OK;
}

yoke_status wrap_periodic(const struct store *store, struct replica *replica)
{
    const struct set *grid = store->set;
    if (replica->is_wrapped || grid->size == 0)
        return YOKE_OK;
    /* Each axis copies the halos of those before it too, which fills the corners. */
    yoke_region filled = yoke_space_region(&grid->space);
    for (int axis = 2; axis >= 0; axis--) {
        if (!grid->wraps[axis])
            continue;
        YOKE_TRY(wrap_axis(store, replica, filled, axis));
        filled.first -= grid->halo * filled.stride[axis];
        filled.count[axis] += 2 * grid->halo;
    }
    replica->is_wrapped = true;
    return YOKE_OK;
}
