/* Regions of several stores that travel between ranks together: packed on a device, and sent in one
 * message for each neighbour. */
#ifndef CORE_SPREAD_EXCHANGE_H
#define CORE_SPREAD_EXCHANGE_H

#include "core/memory/memory.h"
#include "core/ranks/post.h"

struct piece {
    int rank;
    struct store *store;
    const bool *travels; /* this time; NULL if it always does */
    yoke_region region;
    char *values; /* in its message, or NULL if it stayed */
};

struct bay {
    char *bytes;
    int64_t capacity;
    struct post post;
};

struct pieces {
    struct piece *items; /* by rank, and then as they were added */
    int64_t count, capacity;
};

/* Zeroed, it is empty. It must not move once it has been started. */
struct exchange {
    struct pieces out, in;
    /* Two in turn, so that a rank can be a whole exchange ahead of its neighbours. */
    struct bay outgoing[2], incoming;
    int turn;
};

/* Both ranks add theirs in the same order. A region's list must outlive the exchange. */
yoke_status pieces_add(struct pieces *pieces, struct piece piece, yoke_error *error);

/* The device must be up to date with the regions that go out. */
yoke_status exchange_start(struct exchange *exchange, struct memory *memory,
                           const struct device *device);

/* Returns when the pieces that come in have their values. */
yoke_status exchange_await(struct exchange *exchange, struct memory *memory);

/* The same, and puts them in place. Claiming them is left to the caller. */
yoke_status exchange_finish(struct exchange *exchange, struct memory *memory,
                            const struct device *device);

/* The ranks must have agreed since it was last started. */
void exchange_free(struct exchange *exchange);

#endif
