#include "core/mesh/tags.h"

#include <stdbool.h>

#include "core/base/alloc.h"

/* Mixes well, so that tags with a regular stride do not pile up. */
static uint64_t scatter(uint64_t tag)
{
    const uint64_t golden_ratio = 0x9E3779B97F4A7C15U;
    for (int round = 0; round < 2; round++)
        tag = (tag ^ tag >> 32) * golden_ratio;
    return tag ^ tag >> 32;
}

/* The slot that holds the tag, or the empty one that would. */
static uint32_t *slot_of(const struct tag_table *table, int64_t tag)
{
    for (uint64_t i = scatter(tag);; i++) {
        uint32_t *slot = &table->slots[i & (table->slot_count - 1)];
        if (!*slot || table->tags[*slot - 1] == tag)
            return slot;
    }
}

static uint64_t distance_from_first(const struct tag_table *table, int64_t tag)
{
    return table->count ? (uint64_t)tag - (uint64_t)table->tags[0] : 0;
}

int64_t tag_table_find(const struct tag_table *table, int64_t tag)
{
    if (table->slots)
        return (int64_t)*slot_of(table, tag) - 1;
    const uint64_t number = distance_from_first(table, tag);
    return number < (uint64_t)table->count ? (int64_t)number : -1;
}

static yoke_status rehash(struct tag_table *table, yoke_error *error)
{
    int64_t slot_count = 16;
    while (slot_count < 3 * table->count)
        slot_count *= 2;
    uint32_t *slots;
    YOKE_TRY(ALLOCATE(slots, slot_count, error));
    free(table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (int64_t i = 0; i < table->count; i++)
        *slot_of(table, table->tags[i]) = i + 1;
    return YOKE_OK;
}

yoke_status tag_table_add(struct tag_table *table, int64_t tag, yoke_error *error)
{
    const bool consecutive =
        !table->slots && distance_from_first(table, tag) == (uint64_t)table->count;
    YOKE_TRY(RESERVE(table->tags, table->room, table->count + 1, error));
    table->tags[table->count++] = tag;
    if (consecutive)
        return YOKE_OK;
    if (!table->slots || 2 * table->count > table->slot_count)
        return rehash(table, error);
    *slot_of(table, tag) = table->count;
    return YOKE_OK;
}

void tag_table_free(struct tag_table *table)
{
    free(table->tags);
    free(table->slots);
}
