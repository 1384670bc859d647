#include "core/tiles/outline.h"

#include <math.h>

#include "core/data/set.h"
#include "core/loops/footprint.h"

enum {
    BATCH_SHIFT = 5, /* cuts on multiples of 32 elements leave vector code no remainder */
    LONG_ROW = 512,
    /* A shorter set is perhaps a boundary, whose 32 elements would reach far along the others. */
    LONG_SET = 1 << 15,
    /* A mesh's front is at least as long as the root of its size, and blocks need be no finer than
     * a fraction of that. Fewer are quicker to plan. */
    BLOCKS_PER_FRONT = 8,
    FEW_BLOCKS = 1 << 12
};

/* Neighbours among points in a grid may lie at its opposite ends. */
static int least_shift(const struct set *set, int axis)
{
    if (axis < 2 || set->corners)
        return 0;
    return set->space.shape[axis] >= (set->space.axes > 1 ? LONG_ROW : LONG_SET) ? BATCH_SHIFT : 0;
}

struct ruler ruler_of(const struct set *set, int tile_axis)
{
    struct ruler ruler = {.axis = set->space.axes > 1 ? grid_first_axis(set) + tile_axis : 2};
    const int64_t length = set->space.shape[ruler.axis];
    ruler.shift = least_shift(set, ruler.axis);
    const double most_blocks = fmax(FEW_BLOCKS, BLOCKS_PER_FRONT * sqrt((double)length));
    while ((double)(length >> ruler.shift) > most_blocks)
        ruler.shift++;
    ruler.blocks = length > 0 ? ((length - 1) >> ruler.shift) + 1 : 1;
    return ruler;
}

/* Returns their number, and lists them unless `slabs` is NULL. */
static int64_t cut_into_slabs(const struct outline *outline, struct ruler ruler, struct slab *slabs)
{
    const int64_t step = outline->loop->signature.step[ruler.axis];
    int64_t made = 0;
    for (int64_t box = 0; box < outline->boxes->count; box++) {
        int64_t start = outline->boxes->items[box].start[ruler.axis];
        for (int64_t left = outline->boxes->items[box].count[ruler.axis]; left > 0; made++) {
            const int64_t end = ((start >> ruler.shift) + 1) << ruler.shift;
            const int64_t fitting = (end - start - 1) / step + 1;
            const int64_t count = fitting < left ? fitting : left;
            if (slabs)
                slabs[made] = (struct slab){box, start, count};
            start += count * step;
            left -= count;
        }
    }
    return made;
}

yoke_status outline_find_slabs(struct outline *outline, int tile_axis, yoke_error *error)
{
    struct slabs *slabs = &outline->along[tile_axis];
    if (slabs->items)
        return YOKE_OK;
    const struct ruler ruler = ruler_of(outline->loop->over.set, tile_axis);
    if (!slabs->targets)
        YOKE_TRY(ALLOCATE(slabs->targets, outline->loop->arg_count, error));
    YOKE_TRY(ALLOCATE(slabs->items, cut_into_slabs(outline, ruler, NULL), error));
    slabs->count = cut_into_slabs(outline, ruler, slabs->items);
    return YOKE_OK;
}

struct listing {
    const struct set *set;
    struct ruler ruler;
    int64_t *listed_at; /* by block: the count just after it was last listed */
    int64_t slab_start, count, capacity;
    int32_t *blocks; /* with room for a whole slab's */
};

static void list_block(const struct touch *touch, void *context)
{
    struct listing *listing = context;
    int64_t at[3] = {0, 0, touch->position};
    if (set_is_grid(listing->set))
        set_coordinates(listing->set, touch->target, at);
    const int64_t block = at[listing->ruler.axis] >> listing->ruler.shift;
    if (listing->listed_at[block] > listing->slab_start)
        return;
    listing->blocks[listing->count++] = (int32_t)block;
    listing->listed_at[block] = listing->count;
}

static yoke_status list_slabs(const struct outline *outline, int tile_axis, const struct arg *arg,
                              struct listing *listing, int64_t *first, yoke_error *error)
{
    const struct slabs *slabs = &outline->along[tile_axis];
    const int axis = ruler_of(outline->loop->over.set, tile_axis).axis;
    YOKE_TRY(ALLOCATE(listing->listed_at, listing->ruler.blocks, error));
    for (int64_t s = 0; s < slabs->count; s++) {
        yoke_box box = outline->boxes->items[slabs->items[s].box];
        box.start[axis] = slabs->items[s].start;
        box.count[axis] = slabs->items[s].count;
        YOKE_TRY(RESERVE(listing->blocks, listing->capacity, listing->count + listing->ruler.blocks,
                         error));
        listing->slab_start = listing->count;
        footprint_walk((struct footprint){outline->loop, arg, &box}, list_block, listing);
        first[s + 1] = listing->count;
    }
    return YOKE_OK;
}

static bool have_same_slabs(const struct outline *a, const struct outline *b)
{
    const int64_t *step = a->loop->signature.step;
    const size_t size = a->boxes->count * sizeof(yoke_box);
    return a->boxes->count == b->boxes->count &&
           (size == 0 || memcmp(a->boxes->items, b->boxes->items, size) == 0) &&
           memcmp(step, b->loop->signature.step, 3 * sizeof *step) == 0;
}

bool outline_shares_targets(const struct outline *other, const struct outline *outline,
                            const struct arg *arg)
{
    return loop_first_with_targets(other->loop, arg) >= 0 && have_same_slabs(other, outline);
}

yoke_status outline_find_targets(struct outline *outline, int tile_axis, const struct arg *arg,
                                 const struct targets **targets, yoke_error *error)
{
    const struct slabs *slabs = &outline->along[tile_axis];
    struct targets *kept = &slabs->targets[loop_first_with_targets(outline->loop, arg)];
    *targets = kept;
    if (kept->first)
        return YOKE_OK;
    const struct set *set = arg->map->to;
    struct listing listing = {.set = set, .ruler = ruler_of(set, tile_axis)};
    int64_t *first;
    YOKE_TRY(ALLOCATE(first, slabs->count + 1, error));
    const yoke_status status = list_slabs(outline, tile_axis, arg, &listing, first, error);
    free(listing.listed_at);
    if (status == YOKE_OK) {
        *kept = (struct targets){first, listing.blocks};
    } else {
        free(first);
        free(listing.blocks);
    }
    return status;
}

void outline_free(struct outline *outline)
{
    for (struct slabs *slabs = outline->along; slabs < outline->along + TILE_AXES; slabs++) {
        for (int i = 0; slabs->targets && i < outline->loop->arg_count; i++) {
            free(slabs->targets[i].first);
            free(slabs->targets[i].blocks);
        }
        free(slabs->targets);
        free(slabs->items);
        *slabs = (struct slabs){0};
    }
}
