/* How wide a chain's tiles are, and into how many parts the workers divide it. Lengths are
 * fractions of an axis. */
#ifndef CORE_TILES_SHAPE_H
#define CORE_TILES_SHAPE_H

#include "core/tiles/cones.h"

struct survey {
    int workers;
    double bytes, elements; /* of all buffers, and of the main set */
    struct axis_survey {
        int64_t blocks; /* of the main set; 1 if the axis is not cut */
        double spread;  /* of the cones at the chain's end */
        double reach;   /* from side to side of the widest stencil */
    } along[TILE_AXES];
};

struct tile_shape {
    int64_t widths[TILE_AXES]; /* in blocks */
    int parts[TILE_AXES];
};

struct tile_wish {
    double bytes;   /* of cache for each worker */
    bool is_forced; /* workers share the chain even if that does not pay */
};

struct tile_shape shape_choose(const struct survey *survey, struct tile_wish wish);

#endif
