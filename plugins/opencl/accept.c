/* What a loop's signature alone shows the device to lack. */
#include <inttypes.h>

#include "form.h"
#include "window.h"

#define DECLINE(...) YOKE_FAIL(error, YOKE_DECLINED, __VA_ARGS__)

enum {
    LARGEST_WINDOWS = 1 << 13 /* values of one element */
};

static yoke_status accept_numerics(const struct facts *facts, unsigned numerics, yoke_error *error)
{
    if (numerics & YOKE_REPRODUCIBLE &&
        !(facts->has_doubles && facts->keeps_denormals && facts->rounds_correctly))
        return DECLINE("a reproducible run needs doubles, and floats that are rounded as IEEE 754 "
                       "says, which this OpenCL device lacks");
    if (numerics & YOKE_KEEP_DENORMALS && !facts->keeps_denormals)
        return DECLINE("this OpenCL device can't keep denormals; set denormals = \"flush\"");
    return YOKE_OK;
}

static yoke_status accept_without_doubles(const yoke_arg *arg, int number, yoke_error *error)
{
    if (arg->data->type == YOKE_DOUBLE)
        return DECLINE("this OpenCL device has no doubles, and argument %d holds them; give it the "
                       "type \"float\"",
                       number + 1);
    if (arg->access == YOKE_WEIGHTED)
        return DECLINE("this OpenCL device has no doubles, in which a grid's points are weighted");
    if (arg->is_widened)
        return DECLINE(
            "this OpenCL device has no doubles, in which ranks and devices share a total "
            "of floats");
    return YOKE_OK;
}

static yoke_status accept_arg(const struct facts *facts, const yoke_signature *loop, int number,
                              yoke_error *error)
{
    const yoke_arg *arg = loop->args[number];
    if (!arg->data)
        return YOKE_OK;
    if (!facts->has_doubles)
        YOKE_TRY(accept_without_doubles(arg, number, error));
    if (!facts->has_long_atomics &&
        (arg->is_exact || (needs_atomics(loop, arg) && yoke_type_size(arg->data->type) == 8)))
        return DECLINE("this OpenCL device has no atomics of 64 bits, which argument %d needs",
                       number + 1);
    return YOKE_OK;
}

yoke_status opencl_accept(yoke_device *device, const yoke_unit *unit, yoke_error *error)
{
    if (!unit->loop)
        return YOKE_OK;
    const yoke_signature *loop = unit->loop;
    YOKE_TRY(accept_numerics(&device->facts, unit->code->numerics, error));
    for (int i = 0; i < loop->arg_count; i++)
        YOKE_TRY(accept_arg(&device->facts, loop, i, error));
    const int64_t values = window_of(device, loop).values;
    if (values > LARGEST_WINDOWS && !can_point_at_buffers(device))
        return DECLINE("this OpenCL device has no generic address space, so an element's stencils "
                       "are copied, and these take %" PRId64 " values where %d fit; narrow them",
                       values, LARGEST_WINDOWS);
    return YOKE_OK;
}
