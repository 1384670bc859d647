/* In OpenCL C a plain pointer can't point at a buffer, unless the device says so. A stencil is then
 * gathered into a private *window*, which the compiler keeps in registers if the offsets are fixed.
 * One that is too large for that is read in place, on a device that allows it. */
#ifndef OPENCL_WINDOW_H
#define OPENCL_WINDOW_H

#include "opencl.h"

enum {
    FEW_VALUES = 128 /* that are worth gathering, and unrolling for */
};

/* All of a loop's stencils share AT and COMP, and so these. */
struct window {
    bool is_in_place;
    int64_t stride[3], pitch; /* from one component to the next */
    int64_t values;           /* in all the private arrays */
};

struct window window_of(const yoke_device *device, const yoke_signature *loop);

/* Defines AT and COMP. */
void window_emit_macros(FILE *out, const yoke_device *device, const yoke_unit *unit);

/* Declares `yoke_argN`, for the element at `yoke_at`. */
void window_emit(yoke_writer *writer, const struct window *window, const yoke_arg *arg, int number);

static inline bool can_point_at_buffers(const yoke_device *device)
{
    return device->facts.is_generic || device->facts.is_flat;
}

#endif
