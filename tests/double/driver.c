/* Calls, devices, and the objects that belong to them. */
#include "tests/double/driver.h"

#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

int current_device;
enum status faults[MAX_DEVICES];
struct object *objects[KIND_COUNT];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static const char *const kind_names[] = {"stream", "event", "module",          "function",
                                         "buffer", "graph", "executable graph"};

static struct object *first_object(enum kind kind, int device)
{
    struct object *object = objects[kind];
    while (object && object->device != device)
        object = object->next;
    return object;
}

static bool is_unused(int device)
{
    for (int kind = 0; kind < KIND_COUNT; kind++)
        if (first_object(kind, device))
            return false;
    return true;
}

enum status enter(const char *function, int device, int flags)
{
    pthread_mutex_lock(&lock);
    current_device = device;
    if (begin_call(function, !(flags & CLEANS_UP))) {
        /* The call may be the wait before a free, which should not be blamed for it. */
        finish_device(device);
        return strstr(function, "lloc") ? NO_MEMORY : INJECTED;
    }
    if (device_count() == 0)
        return NO_DEVICE;
    if (!(flags & ON_DEVICE))
        return OK;
    if (device < 0)
        return refuse(INVALID_CONTEXT, "no context is current");
    if (is_capturing(NULL) && !(flags & (CAPTURABLE | ENDS_CAPTURE)))
        return refuse(NOT_CAPTURABLE, "only launches are modelled during a capture");
    return flags & CLEANS_UP ? OK : faults[device];
}

enum status leave(enum status status, int flags)
{
    int device = current_device;
    if (flags & ON_DEVICE && device >= 0 && faults[device]) {
        finish_device(device); /* which now drops the work, so that all can be freed */
        status = status ?: faults[device];
        if (!vendor.has_contexts && is_unused(device))
            faults[device] = OK;
    }
    follow_capture(status, flags & ENDS_CAPTURE);
    close_buffers(-1);
    pthread_mutex_unlock(&lock);
    return status;
}

int device_count(void)
{
    return MIN(setting("YOKE_DOUBLE_DEVICES", 2), MAX_DEVICES);
}

int max_pitch(void)
{
    return MIN(setting("YOKE_DOUBLE_MAX_PITCH", INT_MAX), INT_MAX);
}

int max_grid(int axis)
{
    size_t most = axis == 0 ? INT_MAX : 65535;
    return MIN(setting("YOKE_DOUBLE_MAX_GRID", most), most);
}

enum status check_device(int device)
{
    if (device < 0 || device >= device_count())
        return refuse(INVALID_DEVICE, "there is no device %d", device);
    return OK;
}

enum status check_flags(unsigned flags, unsigned known)
{
    return flags & ~known ? refuse(INVALID_VALUE, "flags %#x are not known", flags & ~known) : OK;
}

enum status give(int *result, int value)
{
    *result = value;
    return OK;
}

void reset_device(int device)
{
    int leaked[KIND_COUNT] = {0};
    bool leaks = !is_unused(device);
    for (int kind = 0; kind < KIND_COUNT; kind++)
        for (struct object *object; (object = first_object(kind, device)); leaked[kind]++)
            delete_object(object);
    if (leaks)
        refuse(OK, "device %d leaked %d buffers, %d streams, %d events and %d modules", device,
               leaked[BUFFER], leaked[STREAM], leaked[EVENT], leaked[MODULE]);
    if (leaked[GRAPH] || leaked[EXECUTABLE])
        refuse(OK, "device %d leaked %d graphs", device, leaked[GRAPH] + leaked[EXECUTABLE]);
    faults[device] = OK;
}

void *new_object(enum kind kind, size_t size, void (*destroy)(void *object))
{
    struct object *object = must(calloc(1, size));
    *object = (struct object){objects[kind], kind, current_device, 0, destroy};
    objects[kind] = object;
    return object;
}

void delete_object(struct object *object)
{
    struct object **link = &objects[object->kind];
    while (*link != object)
        link = &(*link)->next;
    *link = object->next;
    if (object->destroy)
        object->destroy(object);
    if (object->kind == BUFFER || object->kind == MODULE)
        outdate_graphs(object);
    free(object);
}

enum status check_live(enum kind kind, const void *handle)
{
    for (const struct object *object = objects[kind]; object; object = object->next)
        if (object == handle)
            return OK;
    return refuse(INVALID_HANDLE, "%p is not a live %s", handle, kind_names[kind]);
}

enum status check_own(enum kind kind, const void *handle)
{
    const struct object *object = handle;
    if (check_live(kind, handle))
        return INVALID_HANDLE;
    if (object->device != current_device)
        return refuse(kind == BUFFER ? INVALID_VALUE : INVALID_HANDLE,
                      "the %s belongs to device %d, but device %d is current", kind_names[kind],
                      object->device, current_device);
    return OK;
}

enum status destroy_handle(enum kind kind, void *handle)
{
    struct object *object = handle;
    enum status status = check_own(kind, handle);
    if (status)
        return status;
    if (object->users)
        return refuse(INVALID_VALUE, "queued work still uses the %s", kind_names[kind]);
    delete_object(object);
    return OK;
}
