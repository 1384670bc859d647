#include "core/spread/strips.h"

#include "core/data/area_runs.h"
#include "core/data/set.h"
#include "core/data/share.h"

enum {
    IMAGES = 4 * RADIUS_LIMIT /* more than a window can hold along one axis */
};

static yoke_status add(struct strips *strips, struct strip strip, yoke_error *error)
{
    struct strip *last = strips->count ? &strips->items[strips->count - 1] : NULL;
    if (last && last->rank == strip.rank && last->image == strip.image &&
        last->here + last->count == strip.here && last->there + last->count == strip.there) {
        last->count += strip.count;
        return YOKE_OK;
    }
    YOKE_TRY(RESERVE(strips->items, strips->capacity, strips->count + 1, error));
    strips->items[strips->count++] = strip;
    return YOKE_OK;
}

static struct strip plain_strip(const struct set *plain, int64_t place)
{
    const struct ghost ghost = plain->share->ghosts[plain->element_at[place] - plain->share->owned];
    return (struct strip){ghost.rank, 0, place, ghost.position, 1};
}

/* From this place to the end of the row in its block. */
static struct strip grid_strip(const struct set *grid, int64_t place)
{
    struct strip strip = {.here = place};
    int64_t node[3];
    set_coordinates(grid, place, node);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = grid->shape[axis], at = node[axis] + grid->share->window.start[axis];
        node[axis] = (at % length + length) % length;
        strip.image = strip.image * IMAGES + (at - node[axis]) / length;
    }
    strip.rank = grid_owner(grid, node);
    const yoke_box block = grid_block(grid, strip.rank), window = grid_window(grid, strip.rank);
    for (int axis = 0; axis < 3; axis++)
        strip.there = strip.there * window.count[axis] + node[axis] - window.start[axis];
    strip.count = block.start[2] + block.count[2] - node[2];
    return strip;
}

static yoke_status add_run(const struct set *set, struct run run, struct strips *strips,
                           yoke_error *error)
{
    if (!set_is_grid(set)) {
        for (int64_t place = run.start > set->share->owned ? run.start : set->share->owned;
             place < run.end; place++)
            YOKE_TRY(add(strips, plain_strip(set, place), error));
        return YOKE_OK;
    }
    while (run.start < run.end) {
        struct strip strip = grid_strip(set, run.start);
        strip.count = strip.count < run.end - run.start ? strip.count : run.end - run.start;
        if (!share_owns(set, run.start))
            YOKE_TRY(add(strips, strip, error));
        run.start += strip.count;
    }
    return YOKE_OK;
}

static int in_order(const void *a, const void *b)
{
    const struct strip *one = a, *two = b;
    if (one->rank != two->rank)
        return one->rank - two->rank;
    const int64_t difference =
        one->image != two->image ? one->image - two->image : one->here - two->here;
    return (difference > 0) - (difference < 0);
}

yoke_status strips_of_ghosts(const struct set *set, const struct area *area, struct strips *strips,
                             yoke_error *error)
{
    *strips = (struct strips){0};
    for (struct run run = {0}; area != AREA_NONE && area_next_run(area, set, &run);)
        YOKE_TRY(add_run(set, run, strips, error));
    if (strips->count > 0)
        qsort(strips->items, strips->count, sizeof *strips->items, in_order);
    return YOKE_OK;
}

static int owner_of(const void *strip, const void *context)
{
    (void)context;
    return ((const struct strip *)strip)->rank;
}

yoke_status strips_tell_owners(struct ranks *ranks, const struct strips *strips,
                               struct parcels *asked)
{
    YOKE_TRY(trade(
        ranks, (struct mail){strips->items, strips->count, sizeof *strips->items, owner_of, NULL},
        asked));
    struct strip *strip = asked->records;
    for (int rank = 0; rank < ranks->size; rank++)
        for (int64_t i = 0; i < asked->counts[rank]; i++, strip++)
            *strip = (struct strip){rank, strip->image, strip->there, strip->here, strip->count};
    return YOKE_OK;
}
