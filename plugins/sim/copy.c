#include <math.h>

#include "plugins/sim/sim.h"

static double bytes_of(const yoke_buffer *buffer, const yoke_region *region)
{
    return (double)yoke_volume(region->count) * (double)buffer->element_size;
}

/* Says when the bytes have moved. */
static double move(yoke_device *device, struct resource *resource, yoke_activity activity,
                   double ready, double bytes)
{
    return sim_occupy(device, resource,
                      &(yoke_timing){activity, NULL, bytes, sim_start(device, resource, ready),
                                     sim_cost(resource, bytes)});
}

yoke_status sim_pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                     void *values, yoke_error *error)
{
    const double end =
        move(device, &device->down, YOKE_DOWNLOAD, buffer->written_at, bytes_of(buffer, region));
    ((yoke_buffer *)buffer)->used_at = fmax(buffer->used_at, end);
    return device->cpu->pack(device->host, buffer->real, region, values, error);
}

yoke_status sim_unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                       const void *values, yoke_error *error)
{
    buffer->written_at = buffer->used_at =
        move(device, &device->up, YOKE_UPLOAD, buffer->used_at, bytes_of(buffer, region));
    return device->cpu->unpack(device->host, buffer->real, region, values, error);
}

/* It takes as long as a launch that reads and writes the values. */
yoke_status sim_copy(yoke_device *device, yoke_copy *copy, yoke_error *error)
{
    const double end =
        move(device, &device->cores, YOKE_COPY, fmax(copy->from->written_at, copy->to->used_at),
             2 * bytes_of(copy->to, copy->target));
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
