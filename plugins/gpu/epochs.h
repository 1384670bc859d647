/* Puts events on the host's clock, by their distance from an epoch. That distance is a float of
 * milliseconds, and the two clocks drift apart, so an epoch is soon replaced. */
#ifndef PLUGINS_GPU_EPOCHS_H
#define PLUGINS_GPU_EPOCHS_H

#include "plugins/gpu/gpu.h"

/* Whether epoch_latest would rather make a new one. It can't while the older has users. */
bool epoch_is_due(const yoke_device *device);

/* An epoch before any event that is recorded from now on. Making one takes a short wait. */
yoke_status epoch_latest(yoke_device *device, struct epoch **epoch, yoke_error *error);

/* When the event was reached, on CLOCK_MONOTONIC. */
yoke_status epoch_place(const yoke_device *device, const struct epoch *epoch, gpu_event event,
                        double *seconds, yoke_error *error);

void epochs_destroy(yoke_device *device);

#endif
