/* A store's values for this rank's elements, on whichever devices they are. No work may be queued.
 */
#ifndef CORE_MEMORY_STORE_H
#define CORE_MEMORY_STORE_H

#include "core/data/slice.h"
#include "core/memory/memory.h"

/* All its values, in its own type. */
yoke_status store_read(const struct store *store, void *values);

/* The same, into a new array that the caller frees. */
yoke_status store_fetch(const struct store *store, void **values);

/* A need that neither reads nor writes yet. The slice must outlive it. */
struct need store_slice_need(struct store *store, const struct slice *slice);

/* The values of a slice of this rank's window on a grid, side by side. */
yoke_status store_read_slice(struct store *store, const struct slice *slice, void *packed);

yoke_status store_write(struct store *store, const void *values);

/* The same, from an array that it frees. */
yoke_status store_adopt(struct store *store, void *values);

/* Gives every element the values of this one. */
yoke_status store_fill(struct store *store, const void *element);

/* Takes its values back to the host, so that its set can be laid out again. */
yoke_status store_evict(struct store *store);

/* Drops its values and its buffers, which no launch that is held may use. It holds zeros again. */
void store_clear(struct store *store);

/* Exchanges the values of two stores that are alike. */
void store_swap(struct store *a, struct store *b);

#endif
