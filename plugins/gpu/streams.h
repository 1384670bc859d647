/* Keeps each buffer's work in order across the streams, and lets all else overlap. */
#ifndef PLUGINS_GPU_STREAMS_H
#define PLUGINS_GPU_STREAMS_H

#include "plugins/gpu/gpu.h"

yoke_status streams_create(yoke_device *device, yoke_error *error);
void streams_destroy(yoke_device *device);

/* An operation is begun, then told of each buffer that it uses, then handed to the driver. */
static inline int64_t stream_begin(yoke_device *device, enum lane lane)
{
    return ++device->streams[lane].issued;
}

yoke_status stream_use(yoke_device *device, enum lane lane, yoke_buffer *buffer, bool writes,
                       yoke_error *error);

/* Lets others wait for the operations so far, and not for those that follow. */
yoke_status stream_mark(yoke_device *device, enum lane lane, yoke_error *error);

/* The host waits for an operation, or for all. */
yoke_status stream_await(yoke_device *device, enum lane lane, int64_t operation, yoke_error *error);
yoke_status streams_finish(yoke_device *device, yoke_error *error);

#endif
