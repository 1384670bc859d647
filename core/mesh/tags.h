/* Numbers tags, which may be sparse and come in any order, from 0 as they are added. */
#ifndef CORE_MESH_TAGS_H
#define CORE_MESH_TAGS_H

#include <stdint.h>

#include "yoke_error.h"

/* Zeroed, it is empty. */
struct tag_table {
    int64_t count, room;
    int64_t *tags;
    int64_t slot_count; /* a power of two, or 0 while the tags are consecutive */
    uint32_t *slots;    /* a tag's number plus 1, or 0 */
};

/* Returns the tag's number, or -1. */
int64_t tag_table_find(const struct tag_table *table, int64_t tag);

/* The tag must be new. */
yoke_status tag_table_add(struct tag_table *table, int64_t tag, yoke_error *error);

void tag_table_free(struct tag_table *table);

#endif
