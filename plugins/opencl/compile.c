#include <stdlib.h>

#include "diagnose.h"
#include "move.h"
#include "piece.h"
#include "places.h"
#include "program.h"

/* The user's headers are part of the source. */
yoke_status opencl_identify(yoke_device *device, const yoke_code *code, FILE *out,
                            yoke_error *error)
{
    (void)error;
    const struct facts *facts = &device->facts;
    fprintf(out, "%s\n%s\n%s\n%d %d\n%s %s\n", facts->platform_name.text, facts->name.text,
            facts->versions.text, facts->language, facts->is_generic,
            program_options(device, code).text, device->flags);
    return YOKE_OK;
}

static yoke_status build_in(const yoke_device *device, const yoke_unit *unit, const char *source,
                            const char *language, yoke_kernel *kernel, yoke_error *error)
{
    program_leave(device, kernel);
    DRIVER_MAKE(kernel->program, clCreateProgramWithSource, device->context, 1, &source, NULL);
    const yoke_status status = program_build(device, kernel->program, language, unit->code, error);
    if (status != YOKE_INVALID)
        return status;
    places_restore(source, error);
    return diagnose(device, unit, error);
}

/* Only without generic pointers is a signature one type, which a prototype can check. So a device
 * that has them is first given OpenCL C 1.2, and most kernels need no more. */
static yoke_status build(const yoke_device *device, const yoke_unit *unit, const char *source,
                         yoke_kernel *kernel, yoke_error *error)
{
    const struct facts *facts = &device->facts;
    if (facts->language == 1 || facts->is_generic) {
        const yoke_status status = build_in(device, unit, source, "-cl-std=CL1.2", kernel, error);
        if (status != YOKE_DECLINED || facts->language == 1)
            return status;
    }
    return build_in(device, unit, source, yoke_kit_text("-cl-std=CL%d.0", facts->language).text,
                    kernel, error);
}

static yoke_status launch_idly(const yoke_device *device, const yoke_unit *unit,
                               const yoke_kernel *kernel, cl_command_queue queue, yoke_error *error)
{
    const struct yoke_piece nothing = piece_over(device, &kernel->form, &(yoke_box){0});
    if (!unit->loop)
        YOKE_TRY(move_pass(device, kernel, &(struct move){0}, error));
    for (int i = 1; unit->loop && i < FIXED_PARAMETERS + kernel->form.passed; i++)
        YOKE_TRY(pass_memory(device, kernel, i, NULL, error));
    YOKE_TRY(piece_launch(device, queue, kernel, &nothing, NULL, error));
    return DRIVER_CALL(clFinish, queue);
}

/* PoCL makes a kernel's machine code at its first launch, and its binary holds that code only from
 * then on. So a launch over no elements, with no buffers, spares a warm run all compiling. */
static yoke_status rehearse(const yoke_device *device, const yoke_unit *unit, yoke_kernel *kernel,
                            yoke_error *error)
{
    cl_command_queue queue;
    YOKE_TRY(program_enter(device, unit, kernel, error));
    DRIVER_MAKE(queue, clCreateCommandQueue, device->context, device->facts.id, 0);
    const yoke_status status = launch_idly(device, unit, kernel, queue, error);
    device->driver.clReleaseCommandQueue(queue);
    return status;
}

static yoke_status write_binary(const yoke_device *device, cl_program program, FILE *out,
                                yoke_error *error)
{
    size_t size = 0;
    DRIVER_TRY(clGetProgramInfo, program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL);
    if (size == 0)
        return YOKE_FAIL(error, YOKE_FAILED, "the OpenCL driver gives no binary of the kernel");
    unsigned char *bytes = calloc(size, 1);
    if (!bytes)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status =
        DRIVER_CALL(clGetProgramInfo, program, CL_PROGRAM_BINARIES, sizeof bytes, &bytes, NULL);
    fwrite(bytes, 1, size, out);
    free(bytes);
    return status;
}

yoke_status opencl_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                           FILE *binary, yoke_error *error)
{
    if (!device->context)
        return YOKE_FAIL(error, YOKE_FAILED,
                         "OpenCL compiles only for a device that is present: %s",
                         device->absence.message);
    yoke_kernel kernel = {0};
    yoke_status status = build(device, unit, source, &kernel, error);
    if (status == YOKE_OK && device->facts.is_pocl)
        status = rehearse(device, unit, &kernel, error);
    if (status == YOKE_OK)
        status = write_binary(device, kernel.program, binary, error);
    program_leave(device, &kernel);
    return status;
}
