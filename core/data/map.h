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

/* Collective. Gives a declared map the rows of the home block, checks them, and makes its name
 * known. */
yoke_status map_define(struct model *model, struct map *map, yoke_type type, const void *rows);

/* Gives it rows that are known to be right. It frees `owned`, which may be NULL. */
void map_hold(struct map *map, const void *rows, void *owned);
void map_free(struct map *map);

/* Refuses an array of another length than the map's. */
yoke_status map_check_count(const struct map *map, int64_t count, yoke_error *error);

/* Collective. Makes sure that `rows` is there. */
yoke_status map_require(struct model *model, struct map *map);

static inline int64_t map_value(const struct map *map, const void *entries, int64_t i)
{
    return map->type == YOKE_INT ? ((const int32_t *)entries)[i] : ((const int64_t *)entries)[i];
}

static inline int64_t map_entry(const struct map *map, const void *entries, int64_t row, int slot)
{
    return map_value(map, entries, row * map->arity + slot);
}

static inline int64_t map_target(const struct map *map, int64_t element, int slot)
{
    return map_entry(map, map->entries, element, slot);
}

#endif
