/* The inspector's copies of stores. They take no part in coherence: each is filled when it is
 * needed, and nothing is ever fetched from one. */
#ifndef CORE_CHECK_MIRROR_H
#define CORE_CHECK_MIRROR_H

#include "core/memory/memory.h"

enum side {
    BEFORE, /* as a call finds the store */
    AFTER,  /* as it leaves it */
    SIDES
};

struct mirrors {
    struct memory *memory;
    struct device *device;
    yoke_buffer *(*buffers)[SIDES]; /* by the store's number; NULL until they are needed */
    int64_t count, capacity;
    int64_t layout; /* that they are for */
};

yoke_status mirror_buffer(struct mirrors *mirrors, const struct store *store, enum side side,
                          yoke_buffer **buffer);

/* Copies the need's area from wherever it is up to date. A stencil wants periodic axes wrapped. */
yoke_status mirror_fill(struct mirrors *mirrors, struct need *need, enum side side, bool wraps);

/* Makes the store's AFTER what its BEFORE is. */
yoke_status mirror_rewind(struct mirrors *mirrors, const struct store *store);

/* The values of a region of its AFTER, side by side. */
yoke_status mirror_read(struct mirrors *mirrors, const struct store *store,
                        const yoke_region *region, void *packed);

void mirrors_free(struct mirrors *mirrors);

#endif
