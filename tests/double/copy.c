/* Copies and fills. */
#include <stdlib.h>
#include <string.h>

#include "tests/double/driver.h"

struct fill {
    void *to;
    int byte;
    size_t size;
};

static char *row_start(const struct copy *copy, const struct side *side, size_t row)
{
    size_t y = side->y + row % copy->height, z = side->z + row / copy->height;
    return (char *)side->base + (z * side->height + y) * side->pitch + side->x;
}

static enum status check_shape(const struct copy *copy, const struct side *side, const char *name)
{
    if (copy->axes > 1 && side->pitch > (size_t)max_pitch())
        return refuse(INVALID_PITCH, "the %s's pitch of %zu is over the limit of %d", name,
                      side->pitch, max_pitch());
    if (copy->axes > 1 && (side->pitch < copy->width || side->pitch - copy->width < side->x))
        return refuse(INVALID_PITCH, "the %s's pitch of %zu is less than %zu + %zu", name,
                      side->pitch, side->x, copy->width);
    if ((copy->depth > 1 || side->height) && side->height < side->y + copy->height)
        return refuse(INVALID_VALUE, "the %s's height of %zu is less than %zu + %zu", name,
                      side->height, side->y, copy->height);
    return OK;
}

/* The buffer that holds all of one side, or NULL after a refusal. */
static struct buffer *buffer_of(const struct copy *copy, const struct side *side, const char *name)
{
    struct buffer *buffer = buffer_at(side->base);
    if (!buffer) {
        refuse(INVALID_VALUE, "the %s %p is pageable or freed memory", name, side->base);
        return NULL;
    }
    /* A double is exact for any size that fits, and does not wrap for those that don't. */
    double rows = ((double)side->z + copy->depth - 1) * side->height + side->y + copy->height - 1;
    double offset = (const char *)side->base - buffer->start;
    double end = offset + rows * side->pitch + side->x + copy->width;
    if (offset >= 0 && end <= buffer->size)
        return buffer;
    refuse(INVALID_VALUE, "the %s spans bytes %.0f to %.0f of a buffer of %zu", name, offset, end,
           buffer->size);
    return NULL;
}

/* Rows may interleave, as those of a halo and its source do. */
static bool overlaps(const struct copy *copy)
{
    size_t rows = copy->height * copy->depth;
    for (size_t to = 0, from = 0; to < rows && from < rows;) {
        const char *a = row_start(copy, &copy->to, to), *b = row_start(copy, &copy->from, from);
        if (a + copy->width <= b)
            to++;
        else if (b + copy->width <= a)
            from++;
        else
            return true;
    }
    return false;
}

/* With unified addresses a copy may cross to another device, but must involve this one. */
static enum status check_devices(const struct buffer *to, const struct buffer *from)
{
    if (!to->on_host && (from->on_host || from->object.device != current_device))
        return check_own(BUFFER, to);
    return from->on_host ? OK : check_own(BUFFER, from);
}

static const char *place(const struct buffer *buffer)
{
    if (buffer->on_host)
        return "host";
    return buffer->object.device == current_device ? "device" : "peer";
}

static void *duplicate(const void *bytes, size_t size)
{
    return memcpy(must(malloc(size)), bytes, size);
}

static enum status run_copy(const struct work *work, int device)
{
    (void)device;
    const struct copy *copy = work->details;
    open_buffer((struct buffer *)work->uses[0]);
    open_buffer((struct buffer *)work->uses[1]);
    for (size_t row = 0; row < copy->height * copy->depth; row++)
        memcpy(row_start(copy, &copy->to, row), row_start(copy, &copy->from, row), copy->width);
    return OK;
}

enum status queue_copy(void *stream, struct copy copy)
{
    enum status status = check_own(STREAM, stream);
    if (status || !copy.width || !copy.height || !copy.depth)
        return status;
    status = check_shape(&copy, &copy.to, "target") ?: check_shape(&copy, &copy.from, "source");
    if (status)
        return status;
    struct buffer *to = buffer_of(&copy, &copy.to, "target");
    struct buffer *from = to ? buffer_of(&copy, &copy.from, "source") : NULL;
    if (!from || check_devices(to, from))
        return INVALID_VALUE;
    if (to == from && overlaps(&copy))
        return refuse(INVALID_VALUE, "the source and the target overlap");
    struct object *uses[] = {&to->object, &from->object};
    char *text = new_text("copy%dd %s-to-%s size=%zux%zux%zu", copy.axes, place(from), place(to),
                          copy.width, copy.height, copy.depth);
    return queue_work(stream, (struct work){text, run_copy, duplicate(&copy, sizeof copy),
                                            duplicate(uses, sizeof uses), .use_count = 2});
}

enum status queue_plain_copy(void *stream, void *to, const void *from, size_t size)
{
    return queue_copy(stream, (struct copy){1, {.base = to}, {.base = from}, size, 1, 1});
}

static enum status run_fill(const struct work *work, int device)
{
    (void)device;
    const struct fill *fill = work->details;
    open_buffer((struct buffer *)work->uses[0]);
    memset(fill->to, fill->byte, fill->size);
    return OK;
}

enum status queue_fill(void *stream, void *to, int byte, size_t size)
{
    enum status status = check_own(STREAM, stream);
    if (status || !size)
        return status;
    struct copy extent = {1, {.base = to}, .width = size, .height = 1, .depth = 1};
    struct buffer *buffer = buffer_of(&extent, &extent.to, "target");
    if (!buffer || check_devices(buffer, buffer))
        return INVALID_VALUE;
    struct fill fill = {to, byte, size};
    char *text = new_text("fill %s size=%zu", place(buffer), size);
    return queue_work(stream, (struct work){text, run_fill, duplicate(&fill, sizeof fill),
                                            duplicate(&buffer, sizeof buffer), .use_count = 1});
}
