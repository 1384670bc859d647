/* Streams and events. Work runs as late as the rules allow, so that a missing dependency shows. */
#include <stdlib.h>
#include <time.h>

#include "tests/double/driver.h"

enum {
    QUEUE_CAPACITY = 1024
};

struct stream {
    struct object object;
    int number, length;
    struct work *oldest, *newest;
};

/* One recording of an event. It outlives the event while work refers to it. */
struct mark {
    int references, stream_number;
    struct stream *stream; /* NULL once it has been reached */
    struct timespec time;
};

struct event {
    struct object object;
    bool is_timed;
    struct mark *mark; /* NULL until it is recorded */
};

static struct mark *share(struct mark *mark)
{
    mark->references++;
    return mark;
}

static void release(struct mark *mark)
{
    if (mark && --mark->references == 0)
        free(mark);
}

static void log_stream(const struct stream *stream, const char *verb, const char *text)
{
    log_line("%s:%d %s stream=%d %s", vendor.name, stream->object.device, verb, stream->number,
             text);
}

void free_work(const struct work *work)
{
    free(work->text);
    free(work->details);
    free(work->uses);
}

static void run_oldest(struct stream *stream);

static void reach(const struct mark *mark)
{
    while (mark && mark->stream)
        run_oldest(mark->stream);
}

static void run_oldest(struct stream *stream)
{
    struct work *work = stream->oldest;
    int device = stream->object.device;
    stream->oldest = work->next;
    stream->length--;
    reach(work->awaits);
    log_stream(stream, faults[device] ? "dropped" : "ran", work->text);
    if (work->run && !faults[device])
        faults[device] = work->run(work, device);
    if (work->reaches) {
        work->reaches->stream = NULL;
        clock_gettime(CLOCK_MONOTONIC, &work->reaches->time);
    }
    for (int i = 0; i < work->use_count; i++)
        work->uses[i]->users--;
    release(work->awaits);
    release(work->reaches);
    free_work(work);
    free(work);
}

static void finish_stream(void *object)
{
    struct stream *stream = object;
    while (stream->oldest)
        run_oldest(stream);
}

void finish_device(int device)
{
    for (struct object *stream = objects[STREAM]; stream; stream = stream->next)
        if (stream->device == device)
            finish_stream(stream);
}

enum status create_stream(void **handle, bool non_blocking)
{
    if (!non_blocking)
        return refuse(INVALID_VALUE, "only non-blocking streams are modelled");
    int last_number = 0;
    for (struct object *other = objects[STREAM]; other && !last_number; other = other->next)
        if (other->device == current_device)
            last_number = ((struct stream *)other)->number;
    struct stream *stream = *handle = new_object(STREAM, sizeof *stream, finish_stream);
    stream->number = last_number + 1;
    return OK;
}

enum status queue_work(void *handle, struct work work)
{
    struct stream *stream = handle;
    struct work *queued = must(malloc(sizeof *queued));
    *queued = work;
    for (int i = 0; i < work.use_count; i++)
        work.uses[i]->users++;
    if (stream->length == QUEUE_CAPACITY)
        run_oldest(stream);
    *(stream->oldest ? &stream->newest->next : &stream->oldest) = queued;
    stream->newest = queued;
    stream->length++;
    log_stream(stream, "queued", work.text);
    return OK;
}

enum status synchronise_stream(void *stream)
{
    if (check_own(STREAM, stream))
        return INVALID_HANDLE;
    log_stream(stream, "wait", "for-stream");
    finish_stream(stream);
    return OK;
}

enum status await_event(void *stream, void *handle)
{
    const struct event *event = handle;
    if (check_own(STREAM, stream) || check_live(EVENT, event))
        return INVALID_HANDLE;
    if (!event->mark)
        return OK;
    char *text =
        new_text("await device=%d of=%d", event->object.device, event->mark->stream_number);
    return queue_work(stream, (struct work){text, .awaits = share(event->mark)});
}

static void destroy_event(void *event)
{
    release(((struct event *)event)->mark);
}

enum status create_event(void **handle, bool is_timed)
{
    struct event *event = *handle = new_object(EVENT, sizeof *event, destroy_event);
    event->is_timed = is_timed;
    return OK;
}

enum status record_event(void *handle, void *stream)
{
    struct event *event = handle;
    if (check_own(EVENT, event) || check_own(STREAM, stream))
        return INVALID_HANDLE;
    release(event->mark);
    event->mark = must(malloc(sizeof *event->mark));
    *event->mark = (struct mark){1, ((struct stream *)stream)->number, .stream = stream};
    return queue_work(stream, (struct work){new_text("record"), .reaches = share(event->mark)});
}

enum status synchronise_event(void *handle)
{
    const struct event *event = handle;
    if (check_live(EVENT, event))
        return INVALID_HANDLE;
    log_line("%s:%d wait stream=%d for-event", vendor.name, event->object.device,
             event->mark ? event->mark->stream_number : 0);
    reach(event->mark);
    return faults[event->object.device];
}

enum status query_event(void *handle)
{
    const struct event *event = handle;
    if (check_live(EVENT, event))
        return INVALID_HANDLE;
    return event->mark && event->mark->stream ? NOT_READY : OK;
}

enum status time_events(float *milliseconds, void *start, void *end)
{
    const struct event *a = start, *b = end;
    if (check_own(EVENT, a) || check_own(EVENT, b))
        return INVALID_HANDLE;
    if (!a->is_timed || !b->is_timed || !a->mark || !b->mark)
        return refuse(INVALID_HANDLE, "an event is untimed, or was never recorded");
    if (a->mark->stream || b->mark->stream)
        return refuse(NOT_READY, "an event has not been reached");
    struct timespec from = a->mark->time, to = b->mark->time;
    *milliseconds = (to.tv_sec - from.tv_sec) * 1e3 + (to.tv_nsec - from.tv_nsec) * 1e-6;
    *milliseconds /= (float)(setting("YOKE_DOUBLE_SPEEDUP", 1) ?: 1);
    return OK;
}
