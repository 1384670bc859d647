#include "plugins/gpu/streams.h"

enum {
    WATCHED_LAUNCHES = 8,
    URGENT = -1 /* so that a transfer's few blocks need not wait for the end of a long launch */
};

yoke_status streams_create(yoke_device *device, yoke_error *error)
{
    for (enum lane lane = WORK; lane < LANES; lane++) {
        struct stream *stream = &device->streams[lane];
        GPU_TRY(&device->driver, stream_create, &stream->handle, GPU_STREAM_NON_BLOCKING,
                lane == WORK ? 0 : URGENT);
        for (int i = 0; i < MARKS; i++)
            GPU_TRY(&device->driver, event_create, &stream->marks[i].event, GPU_EVENT_UNTIMED);
    }
    return YOKE_OK;
}

void streams_destroy(yoke_device *device)
{
    for (struct stream *stream = device->streams; stream < device->streams + LANES; stream++) {
        for (int i = 0; i < MARKS && stream->marks[i].event; i++)
            (void)device->driver.event_destroy.call(stream->marks[i].event);
        if (stream->handle)
            (void)device->driver.stream_destroy.call(stream->handle);
    }
}

static yoke_status await_mark(const yoke_device *device, struct stream *stream,
                              const struct mark *mark, yoke_error *error)
{
    if (mark->operation <= stream->finished)
        return YOKE_OK;
    GPU_TRY(&device->driver, event_synchronize, mark->event);
    stream->finished = mark->operation;
    return YOKE_OK;
}

yoke_status stream_mark(yoke_device *device, enum lane lane, yoke_error *error)
{
    struct stream *stream = &device->streams[lane];
    struct mark *mark = &stream->marks[stream->oldest_mark];
    /* HIP leaves it undefined to record an event that is still pending. */
    YOKE_TRY(await_mark(device, stream, mark, error));
    GPU_TRY(&device->driver, event_record, mark->event, stream->handle);
    mark->operation = stream->issued;
    stream->oldest_mark = (stream->oldest_mark + 1) % MARKS;
    return YOKE_OK;
}

/* The first mark at or after an operation. One is made if there is none. */
static yoke_status find_mark(yoke_device *device, enum lane lane, int64_t operation,
                             const struct mark **mark, yoke_error *error)
{
    const struct stream *stream = &device->streams[lane];
    for (int age = 0; age < MARKS; age++) {
        *mark = &stream->marks[(stream->oldest_mark + age) % MARKS];
        if ((*mark)->operation >= operation)
            return YOKE_OK;
    }
    *mark = &stream->marks[stream->oldest_mark];
    return stream_mark(device, lane, error);
}

yoke_status stream_use(yoke_device *device, enum lane lane, yoke_buffer *buffer, bool writes,
                       yoke_error *error)
{
    struct stream *stream = &device->streams[lane];
    for (enum lane other = WORK; other < LANES; other++) {
        const int64_t operation = writes ? buffer->used[other] : buffer->written[other];
        if (other == lane || operation <= stream->awaited[other] ||
            operation <= device->streams[other].finished)
            continue;
        const struct mark *mark;
        YOKE_TRY(find_mark(device, other, operation, &mark, error));
        GPU_TRY(&device->driver, stream_wait, stream->handle, mark->event, 0);
        stream->awaited[other] = mark->operation;
        /* An event costs half a launch, so only launches that transfers have waited for get one. */
        if (other == WORK)
            *(writes ? &buffer->watched_uses : &buffer->watched_writes) = WATCHED_LAUNCHES;
    }
    buffer->used[lane] = stream->issued;
    buffer->written[lane] = writes ? stream->issued : buffer->written[lane];
    return YOKE_OK;
}

yoke_status stream_await(yoke_device *device, enum lane lane, int64_t operation, yoke_error *error)
{
    const struct mark *mark;
    if (operation <= device->streams[lane].finished)
        return YOKE_OK;
    YOKE_TRY(find_mark(device, lane, operation, &mark, error));
    return await_mark(device, &device->streams[lane], mark, error);
}

yoke_status streams_finish(yoke_device *device, yoke_error *error)
{
    for (struct stream *stream = device->streams; stream < device->streams + LANES; stream++) {
        if (stream->finished < stream->issued)
            GPU_TRY(&device->driver, stream_synchronize, stream->handle);
        stream->finished = stream->issued;
    }
    return YOKE_OK;
}
