#include "program.h"

#include <stdlib.h>

#include "diagnose.h"
#include "form.h"

/* C rounds a float's quotient and root correctly, and OpenCL only if it is asked to. */
yoke_text program_options(const yoke_device *device, const yoke_code *code)
{
    return yoke_kit_text(
        "%s%s%s", device->facts.rounds_correctly ? " -cl-fp32-correctly-rounded-divide-sqrt" : "",
        code->numerics & YOKE_KEEP_DENORMALS ? "" : " -cl-denorms-are-zero",
        code->numerics & YOKE_REASSOCIATE ? " -cl-no-signed-zeros" : "");
}

static yoke_status read_log(const yoke_device *device, cl_program program, yoke_error *error)
{
    size_t size;
    DRIVER_TRY(clGetProgramBuildInfo, program, device->facts.id, CL_PROGRAM_BUILD_LOG, 0, NULL,
               &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = DRIVER_CALL(clGetProgramBuildInfo, program, device->facts.id,
                                           CL_PROGRAM_BUILD_LOG, size, log, NULL);
    if (status == YOKE_OK)
        diagnose_take_errors(log, error);
    free(log);
    return status == YOKE_OK ? YOKE_INVALID : status;
}

yoke_status program_build(const yoke_device *device, cl_program program, const char *language,
                          const yoke_code *code, yoke_error *error)
{
    const yoke_text own = program_options(device, code);
    const size_t size = strlen(language) + strlen(own.text) + strlen(device->flags) + 2;
    char *options = malloc(size);
    if (!options)
        return YOKE_OUT_OF_MEMORY(error);
    snprintf(options, size, "%s%s %s", language, own.text, device->flags);
    const cl_int result =
        device->driver.clBuildProgram(program, 1, &device->facts.id, options, NULL, NULL);
    free(options);
    if (result == CL_BUILD_PROGRAM_FAILURE || result == CL_INVALID_BUILD_OPTIONS)
        return read_log(device, program, error);
    return driver_check(result, "clBuildProgram", error);
}

yoke_status program_enter(const yoke_device *device, const yoke_unit *unit, yoke_kernel *kernel,
                          yoke_error *error)
{
    DRIVER_MAKE(kernel->function, clCreateKernel, kernel->program, KERNEL_NAME);
    return form_make(device, unit, &kernel->form, error);
}

void program_leave(const yoke_device *device, yoke_kernel *kernel)
{
    if (kernel->function)
        device->driver.clReleaseKernel(kernel->function);
    if (kernel->program)
        device->driver.clReleaseProgram(kernel->program);
    free(kernel->form.parameters);
    *kernel = (yoke_kernel){0};
}
