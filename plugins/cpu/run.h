/* A launch while its workers run it, alone or in a chain. */
#ifndef PLUGINS_CPU_RUN_H
#define PLUGINS_CPU_RUN_H

#include "plugins/cpu/cpu.h"

struct run {
    const yoke_device *device;
    const yoke_launch *launch;
    enum reach reach;
    union total *scratch; /* for each worker its totals, then its table of pointers */
    int64_t stride;       /* between workers */
};

/* The least stride. It is whole pairs of cache lines, since processors fetch them so. */
static inline int64_t run_stride(const yoke_kernel *kernel)
{
    const int64_t grain = (int64_t)(CACHE_LINE / sizeof(union total)) * 2;
    return ((kernel->total_count + POINTERS * kernel->arg_count) / grain + 1) * grain;
}

enum reach run_reach(const yoke_device *device, double bytes);

union total *run_totals(const struct run *run, int worker);

void run_begin_worker(const struct run *run, int worker);
void run_box(const struct run *run, int worker, const yoke_box *box);
void run_end_worker(const struct run *run, int worker);

/* Once all workers have ended. */
void run_finish(const struct run *run, int workers);

/* Once it has finished. Fails if the kernel has used AT with no stencil. */
yoke_status run_verdict(const yoke_launch *launch, yoke_error *error);

#endif
