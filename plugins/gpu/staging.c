#include "plugins/gpu/staging.h"

#include "plugins/gpu/move.h"
#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

enum {
    SLOT_SIZE = 1 << 20
};

yoke_status staging_pin(yoke_device *device, yoke_error *error)
{
    for (enum lane lane = UP; lane <= DOWN; lane++)
        GPU_TRY(&device->driver, pinned_allocate, (void **)&device->staging[lane].memory,
                (size_t)SLOTS * SLOT_SIZE, GPU_PINNED);
    return YOKE_OK;
}

void staging_unpin(yoke_device *device)
{
    for (enum lane lane = UP; lane <= DOWN; lane++)
        if (device->staging[lane].memory)
            (void)device->driver.pinned_free.call(device->staging[lane].memory);
}

static char *memory_of(const struct staging *staging, const struct slot *slot)
{
    return staging->memory + (slot - staging->slots) * SLOT_SIZE;
}

static yoke_status empty_slot(yoke_device *device, enum lane lane, struct slot *slot,
                              yoke_error *error)
{
    YOKE_TRY(stream_await(device, lane, slot->operation, error));
    if (slot->destination)
        memcpy(slot->destination, memory_of(&device->staging[lane], slot), slot->size);
    slot->destination = NULL;
    return YOKE_OK;
}

static yoke_status take_slot(yoke_device *device, enum lane lane, struct slot **slot,
                             yoke_error *error)
{
    struct staging *staging = &device->staging[lane];
    *slot = &staging->slots[staging->oldest];
    YOKE_TRY(empty_slot(device, lane, *slot, error));
    staging->oldest = (staging->oldest + 1) % SLOTS;
    return YOKE_OK;
}

struct transfer {
    yoke_device *device;
    enum lane lane;
    yoke_buffer *buffer;
    char *values; /* of the next part */
    yoke_error *error;
    bool may_be_timed, is_timed;
    int64_t bytes, issued_bytes;
};

/* The timer starts after the wait for other streams. It stops before the last mark, so that
 * whoever has waited for the values can read it. */
static yoke_status issue_part(struct transfer *transfer, struct move *move, int64_t bytes)
{
    yoke_device *device = transfer->device;
    const enum lane lane = transfer->lane;
    yoke_error *error = transfer->error;
    YOKE_TRY(stream_use(device, lane, transfer->buffer, lane == UP, error));
    if (transfer->may_be_timed && transfer->issued_bytes == 0)
        YOKE_TRY(timer_start_transfer(device, lane, transfer->bytes, &transfer->is_timed, error));
    YOKE_TRY(move_issue(device, move, error));
    transfer->issued_bytes += bytes;
    if (transfer->is_timed && transfer->issued_bytes == transfer->bytes)
        YOKE_TRY(timer_stop(device, error));
    return stream_mark(device, lane, error);
}

/* Values lie at the start of the slot, and a list at its end. Kernels reach both where they are. */
static yoke_status cross_part(struct transfer *transfer, const yoke_region *part)
{
    yoke_device *device = transfer->device;
    const enum lane lane = transfer->lane;
    const int64_t *count = part->count, dim = transfer->buffer->dim;
    struct slot *slot;
    YOKE_TRY(take_slot(device, lane, &slot, transfer->error));
    char *memory = memory_of(&device->staging[lane], slot);
    *slot = (struct slot){stream_begin(device, lane), lane == DOWN ? transfer->values : NULL,
                          buffer_bytes(transfer->buffer, part)};
    if (lane == UP)
        memcpy(memory, transfer->values, slot->size);
    transfer->values += slot->size;

    struct move move = move_of(transfer->buffer, count, lane);
    struct yoke_view *own = lane == UP ? &move.values.to : &move.values.from;
    *own = view_of(transfer->buffer, part);
    const size_t list_size = part->list ? count[2] * sizeof *part->list : 0;
    if (part->list)
        own->list = (uintptr_t)memcpy(memory + SLOT_SIZE - list_size, part->list, list_size);
    *(lane == UP ? &move.values.from : &move.values.to) =
        (struct yoke_view){.address = (uintptr_t)memory,
                           .stride = {count[1] * count[2], count[2], 1},
                           .tile = dim,
                           .component = 1};
    return issue_part(transfer, &move, (int64_t)slot->size);
}

/* Cuts along `axis` into parts of at most `room` positions. The axes before it have length 1. */
static yoke_status cross_parts(struct transfer *transfer, yoke_region part, int axis, int64_t room)
{
    const int64_t length = part.count[axis], layer = yoke_volume(part.count) / length;
    const int64_t most = layer > room ? 1 : room / layer;
    for (int64_t done = 0; done < length; done += most) {
        part.count[axis] = length - done < most ? length - done : most;
        YOKE_TRY(layer > room ? cross_parts(transfer, part, axis + 1, room)
                              : cross_part(transfer, &part));
        part.first += part.count[axis] * part.stride[axis];
        part.list = part.list && axis == 2 ? part.list + part.count[axis] : part.list;
    }
    return YOKE_OK;
}

static yoke_status cross(struct transfer transfer, const yoke_region *region)
{
    const yoke_buffer *buffer = transfer.buffer;
    const int64_t each = buffer->dim * buffer->value_size + (region->list ? 8 : 0);
    transfer.bytes = buffer_bytes(buffer, region);
    RANGE_BEGIN(transfer.lane == UP ? "yoke unpack" : "yoke pack");
    const yoke_status status = cross_parts(&transfer, *region, 0, SLOT_SIZE / each);
    RANGE_END();
    return status == YOKE_OK ? timers_poll_now_and_then(transfer.device, transfer.error) : status;
}

yoke_status staging_download(yoke_device *device, const yoke_buffer *buffer,
                             const yoke_region *region, void *values, yoke_error *error)
{
    return cross(
        (struct transfer){device, DOWN, (yoke_buffer *)buffer, values, error, .may_be_timed = true},
        region);
}

yoke_status staging_upload(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                           const void *values, bool may_be_timed, yoke_error *error)
{
    return cross(
        (struct transfer){device, UP, buffer, (char *)values, error, .may_be_timed = may_be_timed},
        region);
}

yoke_status staging_deliver(yoke_device *device, yoke_error *error)
{
    struct staging *staging = &device->staging[DOWN];
    for (int age = 0; age < SLOTS; age++)
        YOKE_TRY(empty_slot(device, DOWN, &staging->slots[(staging->oldest + age) % SLOTS], error));
    return YOKE_OK;
}

void staging_abandon(yoke_device *device)
{
    for (int i = 0; i < SLOTS; i++)
        device->staging[DOWN].slots[i].destination = NULL;
}
