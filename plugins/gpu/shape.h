/* How threads are laid over a box. The blocks may cover only a part of it at once. */
#ifndef PLUGINS_GPU_SHAPE_H
#define PLUGINS_GPU_SHAPE_H

#include "plugins/gpu/gpu.h"

struct block_wish {
    int threads;    /* exactly */
    int widest_row; /* of those threads, unless there are too few rows to fill a block */
    int64_t most_blocks;
};

struct shape shape_over(const struct facts *facts, const int64_t count[3], struct block_wish wish);

yoke_status shape_launch(yoke_device *device, enum lane lane, gpu_function function,
                         const struct shape *shape, void **parameters, yoke_error *error);

static inline int64_t shape_blocks(const struct shape *shape)
{
    return (int64_t)shape->blocks[0] * shape->blocks[1] * shape->blocks[2];
}

static inline int64_t divide_up(int64_t count, int64_t by)
{
    return (count + by - 1) / by;
}

#endif
