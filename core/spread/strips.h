/* Ghosts, as runs of places that are runs at their owner too. */
#ifndef CORE_SPREAD_STRIPS_H
#define CORE_SPREAD_STRIPS_H

#include "core/data/model.h"

struct strip {
    int rank;      /* the other one */
    int64_t image; /* tells apart the times that a periodic window holds that rank's block */
    int64_t here, there, count;
};

struct strips {
    struct strip *items; /* by rank, image and place */
    int64_t count, capacity;
};

/* The ghosts in an area. The caller frees the items, whatever happens. */
yoke_status strips_of_ghosts(const struct set *set, const struct area *area, struct strips *strips,
                             yoke_error *error);

/* Collective. Gives each owner the strips of its elements, as it sees them. The caller frees
 * `asked`, whatever happens. */
yoke_status strips_tell_owners(struct ranks *ranks, const struct strips *strips,
                               struct parcels *asked);

#endif
