#include <stdlib.h>
#include <sys/mman.h>

#include "plugins/cpu/cpu.h"

enum {
    PAGE = 4096,
    HUGE_PAGE = 2 << 20,
    LARGE = 1 << 20,
    /* Large buffers start at different offsets in their pages, or the same position of every field
     * would compete for one cache set. */
    STAGGER = PAGE + 9 * CACHE_LINE,
    STAGGERS = 16
};

static size_t round_up(size_t size, size_t multiple)
{
    return (size + multiple - 1) / multiple * multiple;
}

struct pitch cpu_pitch(const yoke_array *array)
{
    if (array->space->axes == 0 || array->dim == 1)
        return (struct pitch){array->dim, 1};
    /* Components are staggered too, and by the same count for every type, as COMP needs. */
    const size_t line = CACHE_LINE / sizeof(float);
    return (struct pitch){1, (int64_t)(round_up(array->space->span, line) | line)};
}

/* A page lands in the memory nearest to the thread that first writes it, and schedules give the
 * threads equal shares of the positions, in order. */
static void touch_first(const yoke_device *device, char *values, size_t size)
{
#pragma omp parallel for schedule(static) num_threads(device->info.workers)
    for (size_t offset = 0; offset < size; offset += PAGE)
        values[offset] = 0;
}

static void allocate_large(yoke_device *device, yoke_buffer *buffer, size_t size, int planes)
{
    const size_t offset = (size_t)(device->buffers_made++ % STAGGERS) * STAGGER;
    const size_t mapped = round_up(offset + size, PAGE) + HUGE_PAGE;
    char *block = mmap(NULL, mapped, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (block == MAP_FAILED)
        return;
    char *start = block + (round_up((size_t)block, HUGE_PAGE) - (size_t)block);
    madvise(start, offset + size, device->uses_huge_pages ? MADV_HUGEPAGE : MADV_NOHUGEPAGE);
    buffer->block = block;
    buffer->mapped = mapped;
    buffer->values = start + offset;
    for (int plane = 0; plane < planes; plane++)
        touch_first(device, buffer->values + size / planes * plane, size / planes);
}

/* From a fresh answer, which the new buffer will outdate. */
static bool has_room(yoke_device *device, double bytes)
{
    device->available_until = 0;
    const bool fits = bytes <= (double)cpu_available(device);
    device->available_until = 0;
    return fits;
}

static void allocate_small(yoke_buffer *buffer, size_t size)
{
    buffer->block = aligned_alloc(CACHE_LINE, round_up(size + 1, CACHE_LINE));
    if (buffer->block)
        buffer->values = memset(buffer->block, 0, size);
}

yoke_status cpu_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                         yoke_error *error)
{
    yoke_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return YOKE_OUT_OF_MEMORY(error);
    *buffer = (yoke_buffer){
        .pitch = cpu_pitch(array), .dim = array->dim, .value_size = yoke_type_size(array->type)};
    const bool has_planes = buffer->pitch.component > 1;
    const double bytes = (double)(has_planes ? buffer->pitch.component : array->space->span) *
                         array->dim * (double)buffer->value_size;
    if (bytes < LARGE)
        allocate_small(buffer, (size_t)bytes);
    else if (has_room(device, bytes))
        allocate_large(device, buffer, (size_t)bytes, has_planes ? array->dim : 1);
    if (!buffer->values) {
        free(buffer);
        return YOKE_FAIL(error, YOKE_NO_MEMORY,
                         "too little memory: %.4g GB is needed, and %.4g GB is free", bytes / 1e9,
                         (double)cpu_available(device) / 1e9);
    }
    *allocated = buffer;
    return YOKE_OK;
}

void cpu_release(yoke_device *device, yoke_buffer *buffer)
{
    if (buffer->mapped) {
        munmap(buffer->block, buffer->mapped);
        device->available_until = 0;
    } else {
        free(buffer->block);
    }
    free(buffer);
}
