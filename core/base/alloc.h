/* Checked allocation. */
#ifndef CORE_BASE_ALLOC_H
#define CORE_BASE_ALLOC_H

#include <stdint.h>
#include <stdlib.h>

#include "yoke_error.h"

/* Points `pointer` at `count` zeroed items, never NULL on success, and yields a status. */
#define ALLOCATE(pointer, count, error) \
    (((pointer) = allocate(count, sizeof *(pointer), error)) ? YOKE_OK : YOKE_NO_MEMORY)

/* Makes `array`, which has room for `capacity` (an int64_t) items, hold at least `needed`. */
#define RESERVE(array, capacity, needed, error) \
    reserve(&(array), &(capacity), needed, sizeof *(array), error)

void *allocate(int64_t count, size_t size, yoke_error *error);
yoke_status reserve(void *array_address, int64_t *capacity, int64_t needed, size_t size,
                    yoke_error *error);

/* Allocations that end together. Zeroed, it is empty. */
struct arena {
    struct arena_block *last;
};

#define ARENA_ALLOCATE(arena, pointer, count, error)                                \
    (((pointer) = arena_allocate(arena, count, sizeof *(pointer), error)) ? YOKE_OK \
                                                                          : YOKE_NO_MEMORY)

void *arena_allocate(struct arena *arena, int64_t count, size_t size, yoke_error *error);
yoke_status arena_copy(struct arena *arena, const char *text, const char **copy, yoke_error *error);
__attribute__((format(printf, 4, 5))) yoke_status
arena_format(struct arena *arena, const char **text, yoke_error *error, const char *format, ...);
void arena_free(struct arena *arena);

#endif
