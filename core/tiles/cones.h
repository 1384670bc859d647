/* What each slab of a chain must wait for, along one axis.
 *
 * A block's key says how far along its set it lies, on one scale for all sets. A slab's cone spans
 * its own key and the cones of all earlier slabs that it depends on. So a slab may run as soon as a
 * sweep has passed its greatest key, and slabs whose cones are apart may run at the same time. */
#ifndef CORE_TILES_CONES_H
#define CORE_TILES_CONES_H

#include "core/tiles/outline.h"

enum {
    KEY_RANGE = 1 << 30,
    NO_ARRAY = -1
};

/* One launch in a chain. */
struct chain_link {
    struct outline *outline;
    const int *arrays; /* numbers the buffer of each argument's data; NO_ARRAY for a global */
};

struct chain_sketch {
    const struct chain_link *links;
    int count, array_count;
    int workers;
    double bytes; /* of all its buffers */
};

struct cone {
    int32_t least, greatest;
};

/* The largest set that it runs over. */
const struct set *chain_main_set(const struct chain_sketch *chain);

/* Whether the set is large enough to keep step with that one. A boundary is not. */
bool set_keeps_step(const struct set *set, const struct set *main_set);

/* Sets cones[link] to an array by slab. The caller frees each, whatever happens. */
yoke_status cones_find(const struct chain_sketch *chain, int tile_axis, struct cone **cones,
                       yoke_error *error);

#endif
