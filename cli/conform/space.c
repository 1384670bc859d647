#include "cli/conform/space.h"

#include <inttypes.h>

enum {
    LINE = 16,    /* values, to which long rows are padded unless the plugin asks for more */
    LONG_ROW = 64 /* values */
};

yoke_space space_of_set(int64_t size)
{
    return (yoke_space){.shape = {1, 1, size}, .stride = {0, 0, 1}, .span = size};
}

yoke_space space_of_global(void)
{
    yoke_space space = space_of_set(1);
    space.is_single = true;
    return space;
}

static int64_t round_up(int64_t count, int64_t unit)
{
    return (count + unit - 1) / unit * unit;
}

yoke_space space_of_grid(const struct trial *trial, const struct grid *grid)
{
    const int64_t wanted = trial->table.row_alignment / (int64_t)sizeof(float),
                  line = wanted > LINE ? wanted : LINE;
    yoke_space space = {.axes = grid->axes, .shape = {1, 1, 1}};
    int64_t extent = 1, before = 0;
    for (int axis = 2; axis >= 3 - grid->axes; axis--) {
        if (axis == 1 && extent >= LONG_ROW)
            extent = round_up(extent, line);
        space.shape[axis] = grid->shape[axis];
        space.stride[axis] = extent;
        before += grid->halo * extent;
        extent *= grid->shape[axis] + 2 * grid->halo;
    }
    space.origin = round_up(before, line);
    space.span = space.origin - before + extent;
    return space;
}

/* Padding counts as lying past the end of a row. */
void space_locate(const yoke_space *space, int64_t position, int64_t at[3])
{
    int64_t rest = position - space->origin;
    for (int axis = 0; axis < 3; axis++) {
        const int64_t stride = space->stride[axis];
        at[axis] = stride == 0 ? 0 : rest >= 0 ? rest / stride : (rest - stride + 1) / stride;
        rest -= at[axis] * stride;
    }
}

bool space_holds(const yoke_space *space, int64_t position)
{
    int64_t at[3];
    space_locate(space, position, at);
    for (int axis = 0; axis < 3; axis++)
        if (at[axis] < 0 || at[axis] >= space->shape[axis])
            return false;
    return true;
}

const char *space_words(struct trial *trial, const yoke_space *space)
{
    if (space->is_single)
        return "a global";
    if (space->axes == 0)
        return say(trial, "a set of %" PRId64, space->span);
    const char *words = "a grid of ";
    for (int axis = 3 - space->axes; axis < 3; axis++)
        words = say(trial, "%s%" PRId64 "%s", words, space->shape[axis], axis < 2 ? " x " : "");
    return say(trial, "%s (origin %" PRId64 ", span %" PRId64 ")", words, space->origin,
               space->span);
}

yoke_region region_run(int64_t first, int64_t count)
{
    return (yoke_region){first, {1, 1, count}, {0, 0, 1}, NULL};
}

int64_t region_nth(const yoke_region *region, int64_t n)
{
    const int64_t *count = region->count, *stride = region->stride;
    if (region->list)
        return region->list[n];
    if (n < count[2])
        return region->first + n * stride[2];
    return region->first + n / count[2] / count[1] * stride[0] +
           n / count[2] % count[1] * stride[1] + n % count[2] * stride[2];
}

const char *region_words(struct trial *trial, const yoke_region *region)
{
    const int64_t *count = region->count, *stride = region->stride;
    if (region->list)
        return say(trial, "a list of %" PRId64 " positions from %" PRId64 " to %" PRId64, count[2],
                   region->list[0], region->list[count[2] - 1]);
    if (count[0] * count[1] * stride[2] == 1)
        return say(trial, "the run of %" PRId64 " from %" PRId64, count[2], region->first);
    return say(trial,
               "{first %" PRId64 ", count {%" PRId64 ", %" PRId64 ", %" PRId64 "}, stride {%" PRId64
               ", %" PRId64 ", %" PRId64 "}}",
               region->first, count[0], count[1], count[2], stride[0], stride[1], stride[2]);
}

const yoke_region *region_lend(struct trial *trial, const yoke_region *region)
{
    yoke_region *lent = trial_lend(trial, region, sizeof *region);
    if (region->list)
        lent->list = trial_lend(trial, region->list, region->count[2] * sizeof *region->list);
    return lent;
}

/* The ends of the range come often. */
static int64_t draw_count(struct trial *trial, int64_t most)
{
    const int64_t kind = trial_random(trial, 6);
    return kind == 0 ? 1 : kind == 1 ? most : 1 + trial_random(trial, most);
}

/* Which of a space's axes each of a region's runs along. The core drops axes of length 1, so that
 * any may come last. */
static const int *draw_axes(struct trial *trial)
{
    static const int orders[][3] = {{0, 1, 2}, {0, 1, 2}, {0, 1, 2}, {0, 1, 2}, {1, 0, 2},
                                    {2, 0, 1}, {0, 2, 1}, {1, 2, 0}, {2, 1, 0}};
    return orders[trial_random(trial, COUNT(orders))];
}

/* Each bit of `turns` turns an axis round. */
static yoke_region place(struct trial *trial, const yoke_space *space, const int axes[3],
                         const int64_t count[3], int64_t turns)
{
    yoke_region region = {.first = space->origin};
    for (int i = 0; i < 3; i++) {
        const int64_t length = space->shape[axes[i]], stride = space->stride[axes[i]];
        const int64_t step = count[i] > 1 && trial_random(trial, 2)
                                 ? draw_count(trial, (length - 1) / (count[i] - 1))
                                 : 1;
        const int64_t reach = (count[i] - 1) * step, is_turned = turns >> i & 1;
        region.first += (draw_count(trial, length - reach) - 1 + is_turned * reach) * stride;
        region.count[i] = count[i];
        region.stride[i] = (is_turned ? -step : step) * stride;
    }
    return region;
}

void region_draw_pair(struct trial *trial, const yoke_space *const spaces[2], bool goes_backwards,
                      yoke_region regions[2])
{
    const int *axes[] = {draw_axes(trial), draw_axes(trial)};
    int64_t count[3];
    if (trial_random(trial, 2))
        axes[1] = axes[0];
    for (int i = 0; i < 3; i++) {
        const int64_t one = spaces[0]->shape[axes[0][i]], other = spaces[1]->shape[axes[1][i]];
        count[i] = draw_count(trial, one < other ? one : other);
    }
    for (int side = 0; side < 2; side++)
        regions[side] = place(trial, spaces[side], axes[side], count,
                              goes_backwards ? trial_random(trial, 8) : 0);
}

static yoke_region draw_list(struct trial *trial, const yoke_space *space)
{
    int64_t *list = trial_allocate(trial, space->span * sizeof *list), count = 0;
    const int64_t gap = 1 + trial_random(trial, 9);
    for (int64_t position = draw_count(trial, space->span) - 1; position < space->span;
         position += draw_count(trial, gap))
        list[count++] = position;
    return (yoke_region){.count = {1, 1, count}, .list = list};
}

yoke_region region_draw(struct trial *trial, const yoke_space *space, enum region_kind kind)
{
    if (kind == REGION_LIST)
        return draw_list(trial, space);
    if (kind == REGION_RUN) {
        const int64_t count = draw_count(trial, space->span);
        return region_run(draw_count(trial, space->span - count + 1) - 1, count);
    }
    const int *axes = draw_axes(trial);
    int64_t count[3];
    for (int i = 0; i < 3; i++)
        count[i] = draw_count(trial, space->shape[axes[i]]);
    return place(trial, space, axes, count, kind == REGION_BOX ? 0 : 1 + trial_random(trial, 7));
}
