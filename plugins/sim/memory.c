#include <math.h>
#include <stdlib.h>

#include "plugins/sim/sim.h"
#include "yoke_kit.h"

int64_t sim_available(yoke_device *device)
{
    return device->cpu->available(device->host);
}

/* A NaN as a double or a float, and a large number as an integer. */
static yoke_status poison(yoke_device *device, const yoke_array *array, yoke_buffer *buffer,
                          yoke_error *error)
{
    const yoke_region all = yoke_space_region(array->space);
    if (yoke_volume(all.count) == 0)
        return YOKE_OK;
    uint32_t *element = malloc(buffer->element_size);
    if (!element)
        return YOKE_OUT_OF_MEMORY(error);
    for (size_t word = 0; word < buffer->element_size / sizeof *element; word++)
        element[word] = 0x7FFDDEAD;
    const yoke_status status = device->cpu->fill(device->host, buffer->real, &all, element, error);
    free(element);
    return status;
}

yoke_status sim_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                         yoke_error *error)
{
    yoke_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return YOKE_OUT_OF_MEMORY(error);
    *buffer = (yoke_buffer){.element_size = array->dim * (int64_t)yoke_type_size(array->type)};
    yoke_status status = device->cpu->allocate(device->host, array, &buffer->real, error);
    if (status == YOKE_OK)
        status = poison(device, array, buffer, error);
    if (status == YOKE_OK)
        *allocated = buffer;
    else
        sim_release(device, buffer);
    return status;
}

void sim_release(yoke_device *device, yoke_buffer *buffer)
{
    /* Its memory is not free for another until its work is done. */
    *device->clock = fmax(*device->clock, buffer->used_at);
    if (buffer->real)
        device->cpu->release(device->host, buffer->real);
    free(buffer);
}
