/* An element as the user knows it, whatever its rank and its position. */
#ifndef CORE_CHECK_NUMBERING_H
#define CORE_CHECK_NUMBERING_H

#include "core/data/set.h"
#include "core/data/share.h"

/* Of the element at these coordinates here, which may be a ghost. */
static inline int64_t users_number(const struct set *set, const int64_t at[3])
{
    if (!set->share)
        return set_element(set, at);
    if (!set_is_grid(set))
        return share_number(set->share, set_element(set, at));
    int64_t node[3];
    for (int axis = 0; axis < 3; axis++) {
        const int64_t length = set->shape[axis];
        node[axis] = ((at[axis] + set->share->window.start[axis]) % length + length) % length;
    }
    return grid_number(set, node);
}

static inline int64_t users_number_at(const struct set *set, int64_t position)
{
    const int64_t *stride = set->space.stride, offset = position - set->space.origin;
    if (!set_is_grid(set))
        return users_number(set, (int64_t[]){0, 0, position});
    const int64_t plane = set->space.shape[0] > 1 ? offset / stride[0] : 0;
    const int64_t in_plane = offset - plane * stride[0];
    const int64_t row = set->space.shape[1] > 1 ? in_plane / stride[1] : 0;
    return users_number(set, (int64_t[]){plane, row, in_plane - row * stride[1]});
}

#endif
