/* Device memory and pinned host memory. Only the buffers that work uses are opened, so a wait costs
 * the same however many others there are. */
#include <search.h>
#include <sys/mman.h>
#include <unistd.h>
#include <wchar.h>

#include "tests/double/driver.h"

enum {
    ALIGNMENT = 16,
    POISON = 0x7ffdead5 /* a NaN as a float or a double, and a wild index */
};

static void *by_address;
static struct buffer *last_opened;
static size_t used[MAX_DEVICES];

static int compare_mappings(const void *left, const void *right)
{
    const struct buffer *a = left, *b = right;
    uintptr_t a_start = (uintptr_t)a->mapping, b_start = (uintptr_t)b->mapping;
    return a_start < b_start ? -(b_start - a_start >= a->mapped) : a_start - b_start >= b->mapped;
}

struct buffer *buffer_at(const void *address)
{
    struct buffer key = {.mapping = (char *)address, .mapped = 1};
    struct buffer **found = tfind(&key, &by_address, compare_mappings);
    return found ? *found : NULL;
}

static size_t round_up(size_t size, size_t unit)
{
    return (size + unit - 1) / unit * unit;
}

static void set_open(struct buffer *buffer, bool is_open)
{
    size_t page = getpagesize(), size = buffer->mapped - 2 * page;
    char *inside = buffer->mapping + page;
    if (mprotect(inside, size, is_open ? PROT_READ | PROT_WRITE : PROT_NONE) != 0)
        must(NULL);
    if (!buffer->is_poisoned) /* only now, so that a buffer that is never used takes no memory */
        wmemset((wchar_t *)inside, POISON, size / sizeof(wchar_t));
    buffer->is_poisoned = true;
    buffer->is_open = is_open;
}

void open_buffer(struct buffer *buffer)
{
    if (buffer->is_open)
        return;
    set_open(buffer, true);
    buffer->next_open = last_opened;
    last_opened = buffer;
}

void close_buffers(int kept_device)
{
    for (struct buffer **link = &last_opened; *link;)
        if ((*link)->object.device == kept_device) {
            link = &(*link)->next_open;
        } else {
            set_open(*link, false);
            *link = (*link)->next_open;
        }
}

enum status memory_info(size_t *available, size_t *total)
{
    *total = setting("YOKE_DOUBLE_MEMORY", (size_t)2 << 30);
    *available = *total > used[current_device] ? *total - used[current_device] : 0;
    return OK;
}

static void destroy_buffer(void *object)
{
    struct buffer *buffer = object;
    /* A reset gets here with work of other devices still queued. */
    for (int device = 0; buffer->object.users; device++)
        finish_device(device);
    close_buffers(-1);
    tdelete(buffer, &by_address, compare_mappings);
    munmap(buffer->mapping, buffer->mapped);
    used[buffer->object.device] -= buffer->on_host ? 0 : buffer->size;
}

enum status allocate_buffer(void **start, size_t size, bool on_host)
{
    size_t available, total, page = getpagesize();
    if (size == 0)
        return refuse(INVALID_VALUE, "the size is 0");
    memory_info(&available, &total);
    if (size > (on_host ? (size_t)sysconf(_SC_PHYS_PAGES) * page / 2 : available))
        return NO_MEMORY;
    size_t mapped = round_up(size, page) + 2 * page;
    char *mapping = mmap(NULL, mapped, PROT_NONE, MAP_PRIVATE | MAP_ANON | MAP_NORESERVE, -1, 0);
    if (mapping == MAP_FAILED)
        return NO_MEMORY;

    struct buffer *buffer = new_object(BUFFER, sizeof *buffer, destroy_buffer);
    *start = mapping + mapped - page - round_up(size, ALIGNMENT);
    *buffer = (struct buffer){buffer->object, *start, mapping, size, mapped, .on_host = on_host};
    must(tsearch(buffer, &by_address, compare_mappings));
    if (on_host)
        set_open(buffer, true);
    else
        used[current_device] += size;
    return OK;
}

enum status free_buffer(void *start, bool on_host)
{
    struct buffer *buffer = buffer_at(start);
    if (!buffer || buffer->start != start || buffer->on_host != on_host)
        return refuse(INVALID_VALUE, "%p is not the start of a %s buffer", start,
                      on_host ? "pinned" : "device");
    if (on_host) /* pinned memory is portable, so any device may free it */
        current_device = buffer->object.device;
    return destroy_handle(BUFFER, buffer);
}
