/* How a grid is cut into a block for each rank. */
#include <math.h>

#include "core/data/set.h"
#include "core/data/share.h"

static int64_t longest_block(int64_t length, int blocks)
{
    return (length + blocks - 1) / blocks;
}

/* The time of the largest block, in nodes. A face costs a few layers' work, and most if it cuts the
 * rows: it is packed value by value, and the rows get shorter. */
static double cost_of(const struct set *grid, const int blocks[3])
{
    static const double layers[] = {2, 2.5, 12};
    double volume = 1, faces = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double length = fmax(1, (double)longest_block(grid->shape[axis], blocks[axis]));
        volume *= length;
        faces += fmin(blocks[axis] - 1, 2) * layers[axis] / length;
    }
    return volume * (1 + faces);
}

struct cutting cutting_choose(const struct set *grid, int ranks, const double *fractions,
                              int64_t margin)
{
    struct cutting best = {.margin = {margin, margin, margin}, .fractions = fractions};
    double least = INFINITY;
    for (int a = 1; a <= ranks; a++)
        for (int b = 1; ranks % a == 0 && b <= ranks / a; b++) {
            const int blocks[] = {a, b, ranks / a / b};
            const bool is_whole = a * b * blocks[2] == ranks;
            const bool cuts_no_axis =
                (a > 1 && grid->space.axes < 3) || (b > 1 && grid->space.axes < 2);
            const bool is_slabs = a == ranks || b == ranks || blocks[2] == ranks;
            if (!is_whole || cuts_no_axis || (fractions && !is_slabs) ||
                cost_of(grid, blocks) >= least)
                continue;
            least = cost_of(grid, blocks);
            memcpy(best.blocks, blocks, sizeof blocks);
        }
    return best;
}

static int64_t cutting_start(const struct set *grid, int axis, int block)
{
    const struct cutting *cutting = &grid->share->cutting;
    const int64_t length = grid->shape[axis], blocks = cutting->blocks[axis];
    if (cutting->fractions && blocks > 1)
        return llround((double)length * cutting->fractions[block]);
    return length / blocks * block + length % blocks * block / blocks;
}

static int cutting_block_at(const struct set *grid, int axis, int64_t node)
{
    int low = 0, high = grid->share->cutting.blocks[axis] - 1;
    while (low < high) {
        const int middle = (low + high + 1) / 2;
        if (cutting_start(grid, axis, middle) <= node)
            low = middle;
        else
            high = middle - 1;
    }
    return low;
}

int grid_owner(const struct set *grid, const int64_t node[3])
{
    int rank = 0;
    for (int axis = 0; axis < 3; axis++)
        rank = rank * grid->share->cutting.blocks[axis] + cutting_block_at(grid, axis, node[axis]);
    return rank;
}

yoke_box grid_block(const struct set *grid, int rank)
{
    const int *blocks = grid->share->cutting.blocks;
    yoke_box box;
    for (int axis = 2; axis >= 0; rank /= blocks[axis--]) {
        box.start[axis] = cutting_start(grid, axis, rank % blocks[axis]);
        box.count[axis] = cutting_start(grid, axis, rank % blocks[axis] + 1) - box.start[axis];
    }
    return box;
}

/* Equal blocks get windows of one shape, so that one compiled kernel serves them all. A window that
 * would pass the grid's edge moves back instead, which leaves the zeros beyond to the padding. */
yoke_box grid_window(const struct set *grid, int rank)
{
    const struct cutting *cutting = &grid->share->cutting;
    yoke_box box = grid_block(grid, rank);
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = grid->shape[axis];
        int64_t *start = &box.start[axis], *count = &box.count[axis];
        if (cutting->blocks[axis] == 1)
            continue;
        if (!cutting->fractions)
            *count = longest_block(length, cutting->blocks[axis]);
        *start -= cutting->margin[axis];
        *count += 2 * cutting->margin[axis];
        if (grid->periodic[axis] && length > 0)
            continue;
        *count = *count < length ? *count : length;
        *start = *start < 0 ? 0 : *start + *count > length ? length - *count : *start;
    }
    return box;
}

void grid_take_window(struct set *grid, int rank)
{
    struct share *share = grid->share;
    share->block = grid_block(grid, rank);
    share->window = grid_window(grid, rank);
    share->owned = yoke_volume(share->block.count);
    for (int axis = 0; axis < 3; axis++) {
        grid->space.shape[axis] = share->window.count[axis];
        grid->wraps[axis] = grid->periodic[axis] && share->cutting.blocks[axis] == 1;
    }
    grid->size = yoke_volume(grid->space.shape);
    grid_pad(grid, grid->halo, grid->alignment);
}
