/* Compiles several units at once, on as many threads as there are processors. */
#ifndef CORE_KERNELS_JOBS_H
#define CORE_KERNELS_JOBS_H

#include "core/kernels/kernels.h"

struct job {
    struct kernel_order *order;
    struct cache_key key;
    struct contents source, binary;
    bool needs_compiling;
};

/* Fills the binary of each job that needs compiling. The first to fail gives the message. */
yoke_status jobs_compile(struct job *jobs, int64_t count, const struct device *device,
                         yoke_error *error);

/* Collects what is written to a stream in `contents`, whose bytes the caller frees. */
FILE *capture_begin(struct contents *contents, yoke_error *error);
yoke_status capture_end(FILE *stream, yoke_status status, yoke_error *error);

#endif
