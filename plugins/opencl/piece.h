/* Shares a box out among work-groups. */
#ifndef OPENCL_PIECE_H
#define OPENCL_PIECE_H

#include "opencl.h"
#include "piece.cl"

/* A kernel's parameters, before its buffers. */
enum {
    PIECE_PARAMETER,
    LIST_PARAMETER,
    SCRATCH_PARAMETER,
    POOL_PARAMETER,
    FIXED_PARAMETERS
};

/* Defines YOKE_BLOCK, YOKE_KERNEL and YOKE_EACH_ELEMENT. */
void piece_emit(FILE *out, const struct form *form);

/* It leaves no totals. An empty box gets one group. */
struct yoke_piece piece_over(const yoke_device *device, const struct form *form,
                             const yoke_box *box);

int64_t piece_groups(const struct yoke_piece *piece);

/* The kernel has all its other arguments. */
yoke_status piece_launch(const yoke_device *device, cl_command_queue queue,
                         const yoke_kernel *kernel, const struct yoke_piece *piece, cl_event *event,
                         yoke_error *error);

static inline yoke_status pass_memory(const yoke_device *device, const yoke_kernel *kernel,
                                      int number, cl_mem memory, yoke_error *error)
{
    return DRIVER_CALL(clSetKernelArg, kernel->function, number, sizeof memory, &memory);
}

#endif
