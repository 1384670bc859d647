#include "core/spread/shipment.h"

#include "core/data/share.h"

/* The two ends agree once axes of length 1 are dropped, so they are compared in boxes of steps
 * along the axes that remain. Returns the place of a slice's axis among those, or -1. */
static int kept_axis(const struct slice *slice, int axis)
{
    int kept = 2;
    for (int later = axis + 1; later < 3; later++)
        kept -= slice->count[later] != 1;
    return slice->count[axis] != 1 ? kept : -1;
}

static yoke_box steps_owned(const struct slice *slice, const struct set *grid, int rank)
{
    yoke_box steps = {.count = {1, 1, 1}},
             block = {.count = {grid->shape[0], grid->shape[1], grid->shape[2]}};
    if (grid->share)
        block = grid_block(grid, rank);
    const yoke_box within = slice_steps_within(slice, &block);
    for (int axis = 0; axis < 3; axis++)
        if (kept_axis(slice, axis) >= 0) {
            steps.start[kept_axis(slice, axis)] = within.start[axis];
            steps.count[kept_axis(slice, axis)] = within.count[axis];
        }
    return yoke_volume(within.count) > 0 ? steps : (yoke_box){0};
}

static yoke_box overlap(yoke_box a, yoke_box b)
{
    const struct slice each = {
        {a.start[0], a.start[1], a.start[2]}, {a.count[0], a.count[1], a.count[2]}, {1, 1, 1}};
    yoke_box both = slice_steps_within(&each, &b);
    for (int axis = 0; axis < 3; axis++)
        both.start[axis] += a.start[axis];
    return both;
}

static struct slice part_of(const struct slice *slice, const struct set *grid, yoke_box steps)
{
    yoke_box along = {.count = {1, 1, 1}};
    for (int axis = 0; axis < 3; axis++)
        if (kept_axis(slice, axis) >= 0) {
            along.start[axis] = steps.start[kept_axis(slice, axis)];
            along.count[axis] = steps.count[kept_axis(slice, axis)];
        }
    return slice_take(slice, grid, yoke_volume(steps.count) > 0 ? along : (yoke_box){0});
}

yoke_status shipment_plan(struct store *const stores[2], const struct slice slices[2],
                          struct shipment *shipment)
{
    const struct ranks *ranks = stores[0]->memory->model->ranks;
    struct pieces *pieces[] = {&shipment->exchange.out, &shipment->exchange.in};
    for (int end = 0; end < 2; end++) {
        const struct set *grid = stores[end]->set;
        const yoke_box owned = steps_owned(&slices[end], grid, ranks->rank);
        shipment->owned[end] = part_of(&slices[end], grid, owned);
        for (int rank = 0; rank < ranks->size; rank++) {
            const yoke_box theirs = steps_owned(&slices[1 - end], stores[1 - end]->set, rank);
            const struct slice part = part_of(&slices[end], grid, overlap(owned, theirs));
            const struct piece piece = {rank, stores[end], NULL, slice_region(&part, grid), NULL};
            if (rank == ranks->rank)
                shipment->kept[end] = part;
            else if (yoke_volume(part.count) > 0)
                YOKE_TRY(pieces_add(pieces[end], piece, ranks->error));
        }
    }
    return YOKE_OK;
}
