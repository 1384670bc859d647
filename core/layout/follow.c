#include "core/data/map.h"
#include "core/data/set.h"
#include "core/layout/order.h"

struct sorter {
    int64_t size;
    int32_t *keys;     /* by element */
    int32_t *unsorted; /* the order so far */
};

/* A stable counting sort of `order`, by keys below `bound`. */
static yoke_status sort(const struct sorter *sorter, int64_t bound, int32_t *order,
                        yoke_error *error)
{
    int32_t *next;
    YOKE_TRY(ALLOCATE(next, bound + 1, error));
    memcpy(sorter->unsorted, order, sorter->size * sizeof *order);
    for (int64_t element = 0; element < sorter->size; element++)
        next[sorter->keys[element] + 1]++;
    for (int64_t key = 1; key < bound; key++)
        next[key] += next[key - 1];
    for (int64_t i = 0; i < sorter->size; i++)
        order[next[sorter->keys[sorter->unsorted[i]]]++] = sorter->unsorted[i];
    free(next);
    return YOKE_OK;
}

static yoke_status sort_by_target(const struct sorter *sorter, const struct map *map, bool by_last,
                                  int32_t *order, yoke_error *error)
{
    /* A few elements into a large set need only a coarse key. */
    int shift = 0;
    while (map->to->space.span >> shift > 4 * sorter->size ||
           map->to->space.span >> shift >= INT32_MAX)
        shift++;
    for (int32_t element = 0; element < sorter->size; element++) {
        int64_t best = by_last ? 0 : INT64_MAX;
        for (int slot = 0; slot < map->arity; slot++) {
            const int64_t position = set_position(map->to, map_target(map, element, slot));
            best = (position > best) == by_last ? position : best;
        }
        sorter->keys[element] = (int32_t)(best >> shift);
    }
    return sort(sorter, (map->to->space.span >> shift) + 1, order, error);
}

static yoke_status sort_by_marker(const struct sorter *sorter, const struct set *set,
                                  int32_t *order, yoke_error *error)
{
    int32_t key = 0;
    memset(sorter->keys, 0, sorter->size * sizeof *sorter->keys);
    for (const struct marker *marker = set->markers; marker; marker = marker->next) {
        key++;
        for (int64_t i = 0; i < marker->count; i++)
            sorter->keys[marker->elements[i]] = key;
    }
    return sort(sorter, key + 1L, order, error);
}

yoke_status order_by_last_target(const struct map *map, int32_t *order, yoke_error *error)
{
    struct sorter sorter = {.size = map->from->size};
    YOKE_TRY(ALLOCATE(sorter.keys, 2 * sorter.size, error));
    sorter.unsorted = sorter.keys + sorter.size;
    for (int32_t element = 0; element < sorter.size; element++)
        order[element] = element;
    /* Ties go by the first target, so that neighbours often share that too. */
    yoke_status status =
        map->arity > 1 ? sort_by_target(&sorter, map, false, order, error) : YOKE_OK;
    if (status == YOKE_OK)
        status = sort_by_target(&sorter, map, true, order, error);
    if (status == YOKE_OK && map->from->markers)
        status = sort_by_marker(&sorter, map->from, order, error);
    free(sorter.keys);
    return status;
}

yoke_status order_by_first_use(const struct map *map, int32_t *order, yoke_error *error)
{
    const struct set *from = map->from;
    bool *is_placed;
    YOKE_TRY(ALLOCATE(is_placed, map->to->size, error));
    for (int64_t i = 0; i < from->size; i++)
        for (int slot = 0; slot < map->arity; slot++) {
            const int64_t target =
                map_target(map, from->element_at ? from->element_at[i] : i, slot);
            if (!is_placed[target])
                *order++ = (int32_t)target;
            is_placed[target] = true;
        }
    for (int32_t unused = 0; unused < map->to->size; unused++)
        if (!is_placed[unused])
            *order++ = unused;
    free(is_placed);
    return YOKE_OK;
}
