/* A batch as the driver's graph: a chain of kernels, which one call launches. */
#ifndef PLUGINS_GPU_GRAPH_H
#define PLUGINS_GPU_GRAPH_H

#include "plugins/gpu/batch.h"

struct graph {
    gpu_graph nodes;
    gpu_executable executable; /* NULL until it is built */
    int64_t operation;         /* of its last launch */
};

/* Nothing runs. After a failure the streams are as they were, and the graph is still empty. */
yoke_status graph_build(yoke_device *device, const struct batch *batch, struct graph *graph,
                        yoke_error *error);

/* The batch must match the one that it was built from. */
yoke_status graph_launch(yoke_device *device, const struct batch *batch, struct graph *graph,
                         yoke_error *error);

/* Leaves it empty. */
void graph_destroy(yoke_device *device, struct graph *graph);

#endif
