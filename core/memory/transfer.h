/* Moving an area of a store from one memory to another, and counting what has moved. A replica
 * that receives an area has it up to date from then on. No area may be empty. */
#ifndef CORE_MEMORY_TRANSFER_H
#define CORE_MEMORY_TRANSFER_H

#include "core/memory/memory.h"

/* `values` is an array of the whole store, in the user's numbering. */
yoke_status transfer_up(const struct store *store, const void *values, struct replica *to,
                        const struct area *area);
yoke_status transfer_down(const struct store *store, const struct replica *from, void *values,
                          const struct area *area);

/* `packed` gets the region's values side by side. */
yoke_status transfer_region(const struct store *store, const struct replica *from,
                            const yoke_region *region, void *packed);

/* The two halves of that, so that several regions can share one wait. Collecting waits even after a
 * failure, so that nothing lands in memory that has been freed. */
yoke_status transfer_pack(const struct store *store, const struct replica *from,
                          const yoke_region *region, void *packed);
yoke_status transfer_collect(const struct device *device, yoke_status status, yoke_error *error);

/* The way back. It leaves alone what the replica is said to have up to date. */
yoke_status transfer_unpack(const struct store *store, const void *packed, struct replica *to,
                            const yoke_region *region);

/* A copy into `store` that stays on the device. It marks nothing as up to date. */
yoke_status transfer_within(const struct store *store, const struct device *device,
                            yoke_copy *copy);

/* Only starts the move, so that several can share one wait. */
yoke_status transfer_across(const struct store *store, const struct replica *from,
                            struct replica *to, const struct area *area);

/* Ends those moves. If `status` is a failure it drops them, and passes that on. */
yoke_status transfers_finish(struct memory *memory, yoke_status status);

#endif
