/* Room on devices: giving stores buffers, and taking the least recently used back. */
#ifndef CORE_MEMORY_REPLICA_H
#define CORE_MEMORY_REPLICA_H

#include "core/memory/memory.h"

/* What a buffer for it takes, near enough. */
double replica_bytes(const struct store *store);

/* What the device could hold if it gave up all that it holds now. Slow. */
double device_capacity(const struct device *device);

/* What the needs' stores take together; if `device` is given, those that it lacks. */
double needs_bytes(const struct need *needs, int64_t count, const struct device *device);

/* Says that the device has only so many bytes free for them. */
yoke_status needs_refuse(const struct need *needs, int64_t count, const struct device *device,
                         double needed, double free_bytes, yoke_error *error);

/* Takes to the host what nobody else has up to date, and releases the replica. */
yoke_status replica_evict(struct store *store, struct replica *replica);

/* Its values go with it. */
void replica_release(struct store *store, struct replica *replica);

#endif
