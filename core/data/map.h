/* Maps: for each element of one set, a row of elements of another. */
#ifndef CORE_DATA_MAP_H
#define CORE_DATA_MAP_H

#include "core/data/model.h"

/* A map with no entries, that no name leads to yet. */
yoke_status map_create(struct model *model, const char *name, struct set *from, struct set *to,
                       int arity, struct map **created);

/* The same from a user's names, checked. */
yoke_status map_declare(struct model *model, const char *name, const char *from, const char *to,
                        int arity, struct map **map);

/* Gives a declared map its entries, checks them, and makes its name known. */
yoke_status map_define(struct model *model, struct map *map, yoke_type type, int64_t count,
                       const void *entries);

/* Refuses an array of another length than the map's. */
yoke_status map_check_count(const struct map *map, int64_t count, yoke_error *error);

/* Makes sure that `entries` is there. */
yoke_status map_require(struct model *model, struct map *map);

static inline int64_t map_target(const struct map *map, int64_t element, int slot)
{
    const int64_t entry = element * map->arity + slot;
    return map->type == YOKE_INT ? ((const int32_t *)map->entries)[entry]
                                 : ((const int64_t *)map->entries)[entry];
}

#endif
