#include "plugins/gpu/epochs.h"

#include <time.h>

/* In seconds. Clocks that differ by 50 parts in a million part by 5 us in a lifetime. */
#define LIFETIME 0.1
#define PROMPT 50e-6

enum {
    ATTEMPTS = 4
};

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The event is reached between two readings of the clock, so a slow attempt says little. */
static yoke_status tie(yoke_device *device, struct epoch *epoch, yoke_error *error)
{
    struct epochs *epochs = &device->timers.epochs;
    if (!epochs->stream)
        GPU_TRY(&device->driver, stream_create, &epochs->stream, GPU_STREAM_NON_BLOCKING, 0);
    if (!epoch->event)
        GPU_TRY(&device->driver, event_create, &epoch->event, 0);
    for (int attempt = 1;; attempt++) {
        const double before = now();
        GPU_TRY(&device->driver, event_record, epoch->event, epochs->stream);
        GPU_TRY(&device->driver, event_synchronize, epoch->event);
        const double after = now();
        epoch->seconds = (before + after) / 2;
        if (after - before < PROMPT || attempt == ATTEMPTS)
            return YOKE_OK;
    }
}

bool epoch_is_due(const yoke_device *device)
{
    const struct epoch *latest = &device->timers.epochs.both[device->timers.epochs.latest];
    return !latest->event || now() - latest->seconds > LIFETIME;
}

yoke_status epoch_latest(yoke_device *device, struct epoch **epoch, yoke_error *error)
{
    struct epochs *epochs = &device->timers.epochs;
    const int older = 1 - epochs->latest;
    if (epochs->both[older].users == 0 && epoch_is_due(device)) {
        YOKE_TRY(tie(device, &epochs->both[older], error));
        epochs->latest = older;
    }
    *epoch = &epochs->both[epochs->latest];
    return YOKE_OK;
}

yoke_status epoch_place(const yoke_device *device, const struct epoch *epoch, gpu_event event,
                        double *seconds, yoke_error *error)
{
    float milliseconds;
    GPU_TRY(&device->driver, event_elapsed, &milliseconds, epoch->event, event);
    *seconds = epoch->seconds + 1e-3 * milliseconds;
    return YOKE_OK;
}

void epochs_destroy(yoke_device *device)
{
    const struct epochs *epochs = &device->timers.epochs;
    for (int i = 0; i < 2; i++)
        if (epochs->both[i].event)
            (void)device->driver.event_destroy.call(epochs->both[i].event);
    if (epochs->stream)
        (void)device->driver.stream_destroy.call(epochs->stream);
}
