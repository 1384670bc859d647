#include "core/base/alloc.h"

#include <stddef.h>
#include <sys/mman.h>

enum {
    HUGE_PAGE = 2 << 20
};

struct arena_block {
    struct arena_block *previous;
    max_align_t content[];
};

static void *too_little(int64_t count, size_t size, yoke_error *error)
{
    yoke_error_set(error, "out of memory: the host cannot give %.0f more bytes",
                   (double)count * (double)size);
    return NULL;
}

static int overflows(int64_t count, size_t size)
{
    return count < 0 || (uint64_t)count > PTRDIFF_MAX / 2 / size;
}

/* Laying a mesh out reads its large tables at random, and small pages add a miss to each read. */
static void ask_for_huge_pages(char *memory, size_t size)
{
    const size_t before = -(uintptr_t)memory % HUGE_PAGE;
    if (size >= before + HUGE_PAGE)
        madvise(memory + before, (size - before) / HUGE_PAGE * HUGE_PAGE, MADV_HUGEPAGE);
}

void *allocate(int64_t count, size_t size, yoke_error *error)
{
    void *memory = overflows(count, size) ? NULL : calloc(count ? count : 1, size);
    if (!memory)
        return too_little(count, size, error);
    ask_for_huge_pages(memory, count * size);
    return memory;
}

yoke_status reserve(void *array_address, int64_t *capacity, int64_t needed, size_t size,
                    yoke_error *error)
{
    if (needed <= *capacity)
        return YOKE_OK;
    const int64_t room = needed > 2 * *capacity ? needed : 2 * *capacity;
    void *array;
    memcpy(&array, array_address, sizeof array);
    array = overflows(room, size) ? NULL : realloc(array, room * size);
    if (!array) {
        too_little(room, size, error);
        return YOKE_NO_MEMORY;
    }
    memcpy(array_address, &array, sizeof array);
    *capacity = room;
    return YOKE_OK;
}

void *arena_allocate(struct arena *arena, int64_t count, size_t size, yoke_error *error)
{
    struct arena_block *block =
        overflows(count, size) ? NULL : calloc(1, sizeof *block + count * size);
    if (!block)
        return too_little(count, size, error);
    block->previous = arena->last;
    arena->last = block;
    return block->content;
}

yoke_status arena_copy(struct arena *arena, const char *text, const char **copy, yoke_error *error)
{
    const size_t size = strlen(text) + 1;
    char *room;
    YOKE_TRY(ARENA_ALLOCATE(arena, room, (int64_t)size, error));
    *copy = memcpy(room, text, size);
    return YOKE_OK;
}

yoke_status arena_format(struct arena *arena, const char **text, yoke_error *error,
                         const char *format, ...)
{
    char *formatted;
    va_list values;
    va_start(values, format);
    const int length = vasprintf(&formatted, format, values);
    va_end(values);
    if (length < 0)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory on the host");
    const yoke_status status = arena_copy(arena, formatted, text, error);
    free(formatted);
    return status;
}

void arena_free(struct arena *arena)
{
    while (arena->last) {
        struct arena_block *block = arena->last;
        arena->last = block->previous;
        free(block);
    }
}
