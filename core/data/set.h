/* Plain sets, grids and off-grid points, and where their elements lie. */
#ifndef CORE_DATA_SET_H
#define CORE_DATA_SET_H

#include "core/data/model.h"

yoke_status set_check_size(int64_t size, yoke_error *error);

/* A plain set that is all here, and that no name leads to yet. */
yoke_status set_create(struct model *model, const char *name, int64_t size, struct set **created);

yoke_status set_add(struct model *model, const char *name, int64_t size, struct set **set);

/* Collective. The marker holds the `count` `elements` of all ranks, which may repeat. They must
 * last as long as the model. */
yoke_status set_add_marker(struct model *model, struct set *set, struct marker marker);

yoke_status grid_add(struct model *model, const char *name, int axes, const int64_t *shape,
                     const bool *periodic, const double *spacing, const double *origin);

yoke_status grid_find(const struct model *model, const char *name, struct set **grid);

/* Fixes a grid's strides, with room for stencils of this radius. Long rows start on a multiple of
 * `alignment` elements, which is at least 16. */
void grid_pad(struct set *grid, int halo, int alignment);

/* Collective. `at` is [home block][axes]. */
yoke_status points_add(struct model *model, const char *name, struct set *grid, int64_t total,
                       const double *at);

/* The elements whose home is this rank. Every rank is the home of a global. */
static inline struct span set_home(const struct model *model, const struct set *set)
{
    return set->share ? home_block(model->ranks, set->total) : (struct span){0, set->total};
}

static inline bool set_is_grid(const struct set *set)
{
    return set->space.axes > 0;
}

/* The first of the three axes that a grid really has. */
static inline int grid_first_axis(const struct set *grid)
{
    return 3 - grid->space.axes;
}

static inline void unflatten(const int64_t shape[3], int64_t number, int64_t at[3])
{
    const int64_t row = number / shape[2];
    at[0] = row / shape[1];
    at[1] = row % shape[1];
    at[2] = number % shape[2];
}

/* Between the coordinates of a node in the whole grid, and the user's number for it. */
static inline int64_t grid_number(const struct set *grid, const int64_t node[3])
{
    return (node[0] * grid->shape[1] + node[1]) * grid->shape[2] + node[2];
}

static inline void grid_node(const struct set *grid, int64_t number, int64_t node[3])
{
    unflatten(grid->shape, number, node);
}

/* A place counts a grid's nodes in C order, and is the position in any other set. */
static inline void set_coordinates(const struct set *set, int64_t place, int64_t at[3])
{
    unflatten(set->space.shape, place, at);
}

static inline int64_t set_position(const struct set *set, int64_t element)
{
    if (!set_is_grid(set))
        return set->position_of ? set->position_of[element] : element;
    int64_t at[3];
    set_coordinates(set, element, at);
    return yoke_position(&set->space, at);
}

/* The element at these coordinates. */
static inline int64_t set_element(const struct set *set, const int64_t at[3])
{
    if (set->element_at)
        return set->element_at[at[2]];
    return (at[0] * set->space.shape[1] + at[1]) * set->space.shape[2] + at[2];
}

#endif
