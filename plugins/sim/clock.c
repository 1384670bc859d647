#include <math.h>

#include "plugins/sim/sim.h"

double sim_cost(const struct resource *resource, double bytes)
{
    return resource->latency + bytes / resource->rate;
}

double sim_occupy(yoke_device *device, struct resource *resource, double ready, double seconds)
{
    resource->free_at = fmax(fmax(*device->clock, resource->free_at), ready) + seconds;
    /* The CPU's work is the host's own, so the host can do nothing else meanwhile. */
    if (device->info.has_host_memory)
        *device->clock = resource->free_at;
    return resource->free_at;
}

yoke_status sim_collect(yoke_device *device, yoke_error *error)
{
    (void)error;
    *device->clock = fmax(*device->clock, device->down.free_at);
    return YOKE_OK;
}

yoke_status sim_wait(yoke_device *device, yoke_error *error)
{
    *device->clock = fmax(*device->clock, fmax(device->cores.free_at, device->up.free_at));
    return sim_collect(device, error);
}
