/* Moves values between two regions on the device. */
#ifndef OPENCL_MOVE_H
#define OPENCL_MOVE_H

#include "move.cl"
#include "opencl.h"
#include "yoke_strides.h"

struct move {
    struct yoke_move values;
    int64_t count[3];
    cl_mem from, to; /* a listed view's positions are in the device's scratch */
};

/* The unit of no loops. */
void move_emit(FILE *out);

struct yoke_view view_of(const yoke_buffer *buffer, const yoke_region *region);

/* False if a list or tiles stand in the way. */
bool move_strides(const struct move *move, yoke_strides *strides);

/* For the rehearsal of the kernel too. */
yoke_status move_pass(const yoke_device *device, const yoke_kernel *mover, const struct move *move,
                      yoke_error *error);

/* Each is a part of a job. */
yoke_status move_by_kernel(yoke_device *device, const struct move *move, yoke_error *error);
yoke_status move_anyhow(yoke_device *device, const struct move *move, bool avoids_kernels,
                        const char **way, yoke_error *error);

#endif
