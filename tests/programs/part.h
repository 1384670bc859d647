/* Strided parts of grids, worked out apart from the engine's slices. Axes that a grid lacks come
 * first and have length 1. */
#ifndef TESTS_PROGRAMS_PART_H
#define TESTS_PROGRAMS_PART_H

#include "tests/support/engine.h"

struct part {
    int64_t shape[3]; /* the grid's */
    int64_t first[3], count[3], step[3];
};

static inline int64_t product(const int64_t count[3])
{
    return count[0] * count[1] * count[2];
}

/* Puts `count` nodes, `stride` apart, anywhere on an axis and in either direction. */
static inline void part_place(struct part *part, uint64_t *seed, int axis, int64_t count,
                              int64_t stride)
{
    const int64_t extent = (count - 1) * stride;
    const int64_t low = random_below(seed, part->shape[axis] - extent);
    const bool descends = random_below(seed, 4) == 0;
    part->first[axis] = descends ? low + extent : low;
    part->count[axis] = count;
    part->step[axis] = descends ? -stride : stride;
}

/* Half of its strides are 1, and the others any that fit. */
static inline struct part random_part(uint64_t *seed, const int64_t shape[3],
                                      const int64_t count[3])
{
    struct part part = {.shape = {shape[0], shape[1], shape[2]}};
    for (int axis = 0; axis < 3; axis++) {
        const int64_t widest = count[axis] > 1 ? (shape[axis] - 1) / (count[axis] - 1) : 1;
        part_place(&part, seed, axis, count[axis],
                   random_below(seed, 2) ? 1 : 1 + random_below(seed, widest));
    }
    return part;
}

/* The grid's number for the part's ith node. */
static inline int64_t part_node(const struct part *part, int64_t i)
{
    const int64_t *count = part->count;
    const int64_t at[] = {i / count[2] / count[1], i / count[2] % count[1], i % count[2]};
    int64_t node = 0;
    for (int axis = 0; axis < 3; axis++)
        node = node * part->shape[axis] + part->first[axis] + at[axis] * part->step[axis];
    return node;
}

/* As in "u[0:3:1,7:2:-2]". */
static inline const char *part_text(const char *name, const struct part *part, int axes)
{
    char slices[256], *end = slices;
    for (int axis = 3 - axes; axis < 3; axis++) {
        const int64_t stop = part->first[axis] + part->count[axis] * part->step[axis];
        end += sprintf(end, ",%ld:%ld:%ld", (long)part->first[axis],
                       (long)(stop < 0 ? -1 - part->shape[axis] : stop), (long)part->step[axis]);
    }
    return text("%s[%s]", name, slices + 1);
}

/* Copies as if through a temporary. */
static inline void part_copy(const double *from, const struct part *source, double *to,
                             const struct part *target, int dim)
{
    const int64_t count = product(source->count);
    double between[count][dim];
    for (int64_t i = 0; i < count; i++)
        memcpy(between[i], from + part_node(source, i) * dim, sizeof *between);
    for (int64_t i = 0; i < count; i++)
        memcpy(to + part_node(target, i) * dim, between[i], sizeof *between);
}

#endif
