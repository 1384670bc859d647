/* A kernel's parameters have room for some hundred buffers. Any more are copied into one *pool* for
 * the launch, which starts with their offsets in bytes, and those that it changes are copied back.
 */
#ifndef OPENCL_POOL_H
#define OPENCL_POOL_H

#include "opencl.h"

static inline const yoke_buffer *bound_to(const yoke_launch *launch, int number)
{
    const struct parameter *parameter = &launch->work->kernel->form.parameters[number];
    const yoke_binding *binding = &launch->bindings[parameter->arg];
    return parameter->part == DATA  ? binding->data
           : parameter->part == MAP ? binding->map
                                    : binding->weights;
}

/* Each is a part of the launch's job. */
yoke_status pool_fill(yoke_device *device, const yoke_launch *launch, yoke_error *error);
yoke_status pool_empty(yoke_device *device, const yoke_launch *launch, yoke_error *error);

#endif
