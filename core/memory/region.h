/* Moving regions of stores that have a buffer. Every move of data is one of these. */
#ifndef CORE_MEMORY_REGION_H
#define CORE_MEMORY_REGION_H

#include "core/data/model.h"

yoke_status region_read(const struct store *store, const yoke_region *region, void *values,
                        yoke_error *error);
yoke_status region_write(struct store *store, const yoke_region *region, const void *values,
                         yoke_error *error);
yoke_status region_fill(struct store *store, const yoke_region *region, const void *element,
                        yoke_error *error);

/* As if through a temporary. */
yoke_status region_copy(const struct store *from, const yoke_region *source, struct store *to,
                        const yoke_region *target, yoke_error *error);

/* Copies the far side of each periodic axis into the halo, if the store has changed. */
yoke_status region_wrap_halo(struct store *store, yoke_error *error);

#endif
