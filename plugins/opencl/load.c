#include <stdlib.h>

#include "program.h"

static yoke_status load(const yoke_device *device, const yoke_unit *unit,
                        const unsigned char *binary, size_t size, yoke_kernel *kernel,
                        yoke_error *error)
{
    DRIVER_MAKE(kernel->program, clCreateProgramWithBinary, device->context, 1, &device->facts.id,
                &size, &binary, NULL);
    const yoke_status status = program_build(device, kernel->program, "", unit->code, error);
    if (status != YOKE_INVALID)
        return status == YOKE_OK ? program_enter(device, unit, kernel, error) : status;
    yoke_error_prefix(error, "the OpenCL driver does not take the kernel's binary");
    return YOKE_FAILED;
}

yoke_status opencl_load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **loaded, yoke_error *error)
{
    yoke_kernel *kernel = calloc(1, sizeof *kernel);
    if (!kernel)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = load(device, unit, binary, size, kernel, error);
    if (status != YOKE_OK) {
        opencl_unload(device, kernel);
        return status;
    }
    if (!unit->loop)
        device->mover = kernel;
    *loaded = kernel;
    return YOKE_OK;
}

/* OpenCL keeps the code until its launches are done. */
void opencl_unload(yoke_device *device, yoke_kernel *kernel)
{
    if (device->mover == kernel)
        device->mover = NULL;
    program_leave(device, kernel);
    free(kernel);
}
