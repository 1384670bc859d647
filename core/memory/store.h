/* A store's values between the user's numbering on the host and a buffer on a device. */
#ifndef CORE_MEMORY_STORE_H
#define CORE_MEMORY_STORE_H

#include "core/data/model.h"
#include "core/devices/device.h"

/* What a buffer for it takes, near enough. */
double store_bytes(const struct store *store);

/* Gives it a buffer on the device, unless it has one. */
yoke_status store_place(struct store *store, struct device *device, yoke_error *error);

/* Takes its values back to the host, so that its set can be laid out again. */
yoke_status store_evict(struct store *store, yoke_error *error);

/* Drops its buffer, and the values with it. */
void store_release(struct store *store);

/* All its values, in its own type, wherever they are. */
yoke_status store_read(const struct store *store, void *values, yoke_error *error);

/* The same, into a new array that the caller frees. */
yoke_status store_fetch(const struct store *store, void **values, yoke_error *error);

yoke_status store_write(struct store *store, const void *values, yoke_error *error);

/* Gives every element the values of this one. */
yoke_status store_fill(struct store *store, const void *element, yoke_error *error);

/* Exchanges the buffers of two stores that are alike. */
void store_swap(struct store *a, struct store *b);

#endif
