/* Parts of a grid, in Python's notation. */
#ifndef CORE_DATA_SLICE_H
#define CORE_DATA_SLICE_H

#include "core/data/cursor.h"

struct slice {
    int64_t start[3], count[3], step[3];
};

struct slice slice_whole(const struct set *set);

/* Reads "[1:-1, ::2]" if a bracket is next. Axes that it leaves out are whole. */
yoke_status slice_parse(struct cursor *cursor, const struct set *grid, struct slice *slice);

/* The same nodes, with every step positive. */
struct slice slice_ascending(struct slice slice);

/* Which of its steps along each axis land in a box of the whole grid. */
yoke_box slice_steps_within(const struct slice *slice, const yoke_box *nodes);

/* The nodes of those steps, or in that box, in this rank's coordinates. */
struct slice slice_take(const struct slice *slice, const struct set *set, yoke_box steps);
struct slice slice_within(const struct slice *slice, const struct set *grid, const yoke_box *nodes);

static inline yoke_box slice_box(const struct slice *slice)
{
    const int64_t *start = slice->start, *count = slice->count;
    return (yoke_box){{start[0], start[1], start[2]}, {count[0], count[1], count[2]}};
}

/* Its positions under the grid's present padding. Axes of length 1 are moved to the front. */
yoke_region slice_region(const struct slice *slice, const struct set *grid);

/* Likewise the user's numbers of its nodes, for a slice of the whole grid. */
yoke_region slice_places(const struct slice *slice, const struct set *grid);

/* False only if two slices of one grid share no node. */
bool slices_may_meet(const struct slice *a, const struct slice *b);

/* Marks the places within some reach, along each axis, of an ascending slice. */
void slice_mark(const struct slice *slice, const struct set *set, const int64_t reach[3],
                uint64_t *bits);

#endif
