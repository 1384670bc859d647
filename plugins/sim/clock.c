#include <math.h>

#include "plugins/sim/sim.h"

double sim_cost(const struct resource *resource, double bytes)
{
    return resource->latency + bytes / resource->rate;
}

double sim_start(const yoke_device *device, const struct resource *resource, double ready)
{
    return fmax(fmax(*device->clock, resource->free_at), ready);
}

double sim_occupy(yoke_device *device, struct resource *resource, const yoke_timing *timing)
{
    resource->free_at = timing->start + timing->seconds;
    /* The CPU's work is the host's own, so the host can do nothing else meanwhile. */
    if (device->info.has_host_memory)
        *device->clock = resource->free_at;
    if (device->observer && (resource == &device->cores || !device->info.has_host_memory))
        device->observer->tell(device->observer, timing);
    return resource->free_at;
}
