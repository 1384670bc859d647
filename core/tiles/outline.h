/* A launch's footprint, coarsely. Tiles cut a chain along two axes: a grid's first two, or twice
 * the order of any other set. Along each a set falls into blocks, and a launch into slabs: those of
 * a box's elements that lie in one block. */
#ifndef CORE_TILES_OUTLINE_H
#define CORE_TILES_OUTLINE_H

#include "core/loops/loop.h"

enum {
    SWEEP,  /* a worker moves along this axis */
    ACROSS, /* and then on to the next strip along this one */
    TILE_AXES
};

struct ruler {
    int axis;  /* of the set's three */
    int shift; /* from a coordinate to its block */
    int64_t blocks;
};

struct ruler ruler_of(const struct set *set, int tile_axis);

struct slab {
    int64_t box;
    int64_t start, count; /* along the ruler's axis, as in a box */
};

/* Slab s reaches blocks[first[s]] to blocks[first[s + 1]] through a map. */
struct targets {
    int64_t *first;
    int32_t *blocks;
};

/* Zeroed but for the first two, it is empty, and fills as it is asked. It holds for one layout. */
struct outline {
    const struct loop *loop;
    const struct boxes *boxes;
    struct slabs {
        struct slab *items;
        int64_t count;
        struct targets *targets; /* by argument */
    } along[TILE_AXES];
};

yoke_status outline_find_slabs(struct outline *outline, int tile_axis, yoke_error *error);

/* Whether the other has the targets of this mapped argument too. They take long to find. */
bool outline_shares_targets(const struct outline *other, const struct outline *outline,
                            const struct arg *arg);

/* For a mapped argument of its own, or one that it shares, once there are slabs. */
yoke_status outline_find_targets(struct outline *outline, int tile_axis, const struct arg *arg,
                                 const struct targets **targets, yoke_error *error);

void outline_free(struct outline *outline);

#endif
