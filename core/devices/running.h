/* What a device is running for the host's own threads, so that a crash can be blamed on it. */
#ifndef CORE_DEVICES_RUNNING_H
#define CORE_DEVICES_RUNNING_H

#include "core/devices/device.h"

struct running {
    const char *name;            /* of the loop or the chain; NULL between launches */
    const yoke_chain *chain;     /* or NULL */
    const struct device *device; /* that runs the chain */
};

/* Safe in a signal handler. */
static inline const char *running_loop(const struct running *running)
{
    const struct device *device = running->device;
    if (!running->chain || !device->table->running_link)
        return running->name;
    const int link = device->table->running_link(device->handle);
    return link >= 0 && link < running->chain->count ? running->chain->launches[link].work->name
                                                     : running->name;
}

#endif
