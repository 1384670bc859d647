#include "plugins/sim/sim.h"

#include <stdlib.h>

#include "yoke_kit.h"

yoke_status sim_load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                     yoke_kernel **loaded, yoke_error *error)
{
    const yoke_signature *loop = unit->loop;
    yoke_kernel *kernel = calloc(1, sizeof *kernel + loop->arg_count * sizeof *kernel->writes);
    if (!kernel)
        return YOKE_OUT_OF_MEMORY(error);
    kernel->arg_count = loop->arg_count;
    for (int i = 0; i < loop->arg_count; i++)
        kernel->writes[i] = loop->args[i]->mode != YOKE_READ;
    const yoke_status status =
        device->cpu->load(device->host, unit, binary, size, &kernel->real, error);
    if (status == YOKE_OK)
        *loaded = kernel;
    else
        free(kernel);
    return status;
}

void sim_unload(yoke_device *device, yoke_kernel *kernel)
{
    device->cpu->unload(device->host, kernel->real);
    free(kernel);
}
