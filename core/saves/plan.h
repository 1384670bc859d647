/* The arrays of a saved file, worked out once for the HDF5 file and for its XDMF description.
 *
 * Format 1, which every later release reads:
 *
 *     /        attribute yoke_format = 1
 *     /NAME    a field or global, in its own type and in the user's numbering:
 *                  on a set    [size], or [size][dim] if dim > 1
 *                  on a grid   its shape, and then [dim] if dim > 1
 *                  a global    [dim]
 *              a field's attribute `set` names its set
 *
 * The rest is in /yoke-geometry/SET/, which no identifier can collide with. A mesh's nodes count
 * under its cells, and an empty set has nothing there.
 *
 *     origin, spacing   a grid's, [axes]
 *     zyx/NAME          a grid's field again, as [z][y][x] and then [dim] if dim > 1: XDMF knows
 *                       no other order, and coordinates for each node would take more room
 *     x                 the points of any other set, [points][2 or 3]; a plain set's are (i, 0)
 *     elements          their topology, in XDMF's form
 */
#ifndef CORE_SAVES_PLAN_H
#define CORE_SAVES_PLAN_H

#include "core/base/alloc.h"
#include "core/files/h5_write.h"
#include "core/saves/topology.h"

enum {
    SAVE_FORMAT = 1
};

/* One piece of geometry that a viewer shows. */
struct save_block {
    const struct save_domain *domain;
    struct h5_array origin, spacing; /* of a grid */
    struct h5_array x, elements;     /* of any other set */
    struct topology topology;
    const struct save_block *x_owner; /* an earlier block with the same points, or NULL */
};

struct save_entry {
    const struct save_item *item;
    const struct save_block *block; /* NULL for a global, or on a set that cannot be shown */
    struct h5_array values;
    struct h5_array zyx; /* with a path only on a grid's block */
};

struct save_plan {
    struct ranks *ranks;
    int block_count, entry_count, array_count;
    struct save_block *blocks;
    struct save_entry *entries;
    struct h5_array **arrays; /* all those of the blocks and the entries */
    int64_t room;             /* at least the file's bytes */
    struct arena arena;
};

/* Collective. The caller frees the plan's arena, after a failure too. */
yoke_status save_plan_make(struct ranks *ranks, int count, const struct save_item *items,
                           struct save_plan *plan);

/* A grid's nodes along any of three axes, whether it has that axis or not. */
int64_t save_grid_extent(const struct save_domain *grid, int axis);

#endif
