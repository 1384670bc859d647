#include <math.h>

#include "plugins/sim/sim.h"

static double bytes_of(const yoke_buffer *buffer, const yoke_region *region)
{
    return (double)yoke_volume(region->count) * (double)buffer->element_size;
}

yoke_status sim_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                     void *values, yoke_error *error)
{
    const double end = sim_occupy(device, &device->down, buffer->written_at,
                                  sim_cost(&device->down, bytes_of(buffer, region)));
    ((yoke_buffer *)buffer)->used_at = fmax(buffer->used_at, end);
    return device->cpu->pack(device->host, buffer->real, region, values, error);
}

yoke_status sim_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                       const void *values, yoke_error *error)
{
    buffer->written_at = buffer->used_at = sim_occupy(
        device, &device->up, buffer->used_at, sim_cost(&device->up, bytes_of(buffer, region)));
    return device->cpu->unpack(device->host, buffer->real, region, values, error);
}

/* It takes as long as a launch that reads and writes the values. */
yoke_status sim_copy(yoke_device *device, yoke_copy *copy, yoke_error *error)
{
    const double end =
        sim_occupy(device, &device->cores, fmax(copy->from->written_at, copy->to->used_at),
                   sim_cost(&device->cores, 2 * bytes_of(copy->to, copy->target)));
    copy->from->used_at = fmax(copy->from->used_at, end);
    copy->to->written_at = copy->to->used_at = end;
    yoke_copy real = *copy;
    real.from = copy->from->real;
    real.to = copy->to->real;
    copy->way = "simulated";
    return device->cpu->copy(device->host, &real, error);
}

/* Start values cost no time. */
yoke_status sim_fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                     const void *element, yoke_error *error)
{
    return device->cpu->fill(device->host, buffer->real, region, element, error);
}
