/* The host's copy of a store: an array in the user's numbering, or a way to make one. */
#ifndef CORE_MEMORY_HOST_H
#define CORE_MEMORY_HOST_H

#include "core/memory/memory.h"

/* Writes out the whole array, of which only the part `on_host` is up to date. */
yoke_status host_expand(const struct store *store, void *values);

/* Points at that array. The caller frees `made`, which is NULL if there was one already. */
yoke_status host_view(const struct store *store, const void **values, void **made);

/* Makes `holdings.values` that array. */
yoke_status host_materialise(struct store *store);

/* Replaces the host's copy by all values, or by one element's that stand for all. */
yoke_status host_keep(struct store *store, const void *values, bool is_uniform);

/* Replaces it by an array that it takes over. */
void host_adopt(struct store *store, void *values);

/* Devices must hold all that it held. */
void host_drop(struct store *store);

static inline bool host_is_uniform(const struct store *store)
{
    return store->holdings.values ? store->holdings.is_uniform : !store->holdings.make;
}

#endif
