/* Plain sets, grids and off-grid points, and where their elements lie. */
#ifndef CORE_DATA_SET_H
#define CORE_DATA_SET_H

#include "core/data/model.h"

/* A plain set that no name leads to yet. */
yoke_status set_create(struct model *model, const char *name, int64_t size, struct set **created);

yoke_status set_add(struct model *model, const char *name, int64_t size, struct set **set);
yoke_status set_add_marker(struct model *model, struct set *set, struct marker marker);

yoke_status grid_add(struct model *model, const char *name, int axes, const int64_t *shape,
                     const bool *periodic, const double *spacing, const double *origin);

yoke_status grid_find(const struct model *model, const char *name, struct set **grid);

/* Fixes a grid's strides, with room for stencils of this radius. Long rows start on a multiple of
 * `alignment` elements, which is at least 16. */
void grid_pad(struct set *grid, int halo, int alignment);

yoke_status points_add(struct model *model, const char *name, struct set *grid, int64_t count,
                       const double *at);

static inline bool set_is_grid(const struct set *set)
{
    return set->space.axes > 0;
}

/* The first of the three axes that a grid really has. */
static inline int grid_first_axis(const struct set *grid)
{
    return 3 - grid->space.axes;
}

/* A place counts a grid's nodes in C order, and is the position in any other set. */
static inline void set_coordinates(const struct set *set, int64_t place, int64_t at[3])
{
    const int64_t *shape = set->space.shape, row = place / shape[2];
    at[0] = row / shape[1];
    at[1] = row % shape[1];
    at[2] = place % shape[2];
}

static inline int64_t set_position(const struct set *set, int64_t element)
{
    if (!set_is_grid(set))
        return set->position_of ? set->position_of[element] : element;
    int64_t at[3];
    set_coordinates(set, element, at);
    return yoke_position(&set->space, at);
}

/* The user's number of the element at these coordinates. */
static inline int64_t set_element(const struct set *set, const int64_t at[3])
{
    if (set->element_at)
        return set->element_at[at[2]];
    return (at[0] * set->space.shape[1] + at[1]) * set->space.shape[2] + at[2];
}

#endif
