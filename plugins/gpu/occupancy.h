#ifndef PLUGINS_GPU_OCCUPANCY_H
#define PLUGINS_GPU_OCCUPANCY_H

#include "plugins/gpu/gpu.h"

struct occupancy {
    int threads; /* of a block */
    int blocks;  /* that a multiprocessor holds at once */
};

/* The size of block that the user gave, if that is not NULL, or else one that keeps most threads
 * resident. */
yoke_status occupancy_choose(const yoke_device *device, const yoke_kernel *kernel,
                             const yoke_option *given, struct occupancy *chosen, yoke_error *error);

#endif
