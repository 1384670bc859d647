/* One strided copy on one stream, by the copy engine if it can, and else by a kernel. */
#ifndef PLUGINS_GPU_MOVE_H
#define PLUGINS_GPU_MOVE_H

#include "plugins/gpu/gpu.h"
#include "plugins/gpu/view.h"

struct move {
    struct yoke_move values;
    int64_t value_size;
    enum lane lane;
    bool avoids_kernels;
};

/* With neither view set. */
struct move move_of(const yoke_buffer *like, const int64_t count[3], enum lane lane);

/* A listed region's view still needs the list's address on the device. */
struct yoke_view view_of(const yoke_buffer *buffer, const yoke_region *region);

/* How move_issue does it, in a lasting word. */
const char *move_way(const yoke_device *device, const struct move *move);

yoke_status move_issue(yoke_device *device, const struct move *move, yoke_error *error);
yoke_status move_by_kernel(yoke_device *device, const struct move *move, yoke_error *error);

#endif
