/* Whatever rank works on an element, the element has a home that any rank can work out from its
 * number: the ranks hold equal blocks of the user's numbering, in order. Files are read and written
 * from there, and ranks that know nothing of each other meet there. */
#ifndef CORE_RANKS_HOME_H
#define CORE_RANKS_HOME_H

#include "core/ranks/trade.h"

struct span {
    int64_t first, count;
};

/* Elements in any order. Zeroed, it has none. */
struct spans {
    struct span *items;
    int64_t count, capacity;
    int64_t elements;
};

yoke_status spans_add(struct spans *spans, int64_t first, int64_t count, yoke_error *error);

/* Not to be added to or freed. */
static inline struct spans spans_of_one(struct span *span)
{
    return (struct spans){span, span->count > 0, 0, span->count};
}

/* This rank's block of a set of `total` elements. */
struct span home_block(const struct ranks *ranks, int64_t total);
int home_rank(const struct ranks *ranks, int64_t total, int64_t element);

/* A way between the elements that each rank names, and their homes. */
struct route {
    struct ranks *ranks;
    int64_t total;
    struct spans own;     /* those named here, cut where homes change */
    int64_t *own_counts;  /* of elements, by home */
    bool is_ascending;    /* by home */
    struct parcels asked; /* the spans that others have named of this block */
    int64_t *asked_counts, asked_elements;
};

/* All are collective. Call route_free whatever happens. */
yoke_status route_make(struct ranks *ranks, int64_t total, const struct spans *named,
                       struct route *route);
void route_free(struct route *route);

/* `home` has `size` bytes for each element of the block, and `values` for each one named. Where
 * several ranks push to one element, the highest wins. */
yoke_status route_push(const struct route *route, size_t size, const void *values, void *home);

/* The same, and its reverse, by a route that serves once. */
yoke_status home_pull(struct ranks *ranks, int64_t total, const struct spans *named, size_t size,
                      const void *home, void *values);
yoke_status home_push(struct ranks *ranks, int64_t total, const struct spans *named, size_t size,
                      const void *values, void *home);

/* Collective. Replaces a home block from malloc: on rank 0 by the whole array, and elsewhere by an
 * empty one. */
yoke_status home_gather(struct ranks *ranks, int64_t total, size_t size, void **values);

#endif
