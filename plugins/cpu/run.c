#include "plugins/cpu/run.h"

#include "plugins/cpu/totals.h"

enum {
    FEWEST_ROWS = 8 /* in a block; with fewer, its rim costs more than the block saves */
};

enum reach run_reach(const yoke_device *device, double bytes)
{
    const double own = (double)device->core_cache * device->info.workers;
    return bytes <= own                                       ? IN_CORE
           : bytes <= 2 * (own + (double)device->cache_share) ? BEYOND_CORE
                                                              : BEYOND_CACHE;
}

union total *run_totals(const struct run *run, int worker)
{
    return run->scratch + worker * run->stride;
}

static void **pointers_of(const struct run *run, int worker)
{
    return (void **)(run_totals(run, worker) + run->launch->work->kernel->total_count);
}

static void *values_of(const yoke_buffer *buffer)
{
    return buffer ? buffer->values : NULL;
}

void run_begin_worker(const struct run *run, int worker)
{
    const yoke_kernel *kernel = run->launch->work->kernel;
    void **pointers = pointers_of(run, worker);
    for (int i = 0; i < kernel->arg_count; i++) {
        const yoke_binding *binding = &run->launch->bindings[i];
        pointers[POINTERS * i + DATA] = values_of(binding->data);
        pointers[POINTERS * i + MAP] = values_of(binding->map);
        pointers[POINTERS * i + WEIGHTS] = values_of(binding->weights);
    }
    for (int r = 0; r < kernel->reduction_count; r++)
        pointers[POINTERS * kernel->reductions[r].arg + DATA] =
            run_totals(run, worker) + kernel->reductions[r].offset;
    totals_begin(kernel, run_totals(run, worker));
}

/* A 3-D stencil runs in equal blocks of rows, so that the planes it reads again are still in cache.
 */
static int64_t rows_per_block(const struct run *run, const yoke_box *box)
{
    const int64_t column_bytes = run->launch->work->kernel->column_bytes;
    if (!column_bytes)
        return box->count[1];
    const int64_t fitting = run->device->block_bytes / (column_bytes * box->count[2]);
    const int64_t blocks =
        (box->count[1] - 1) / (fitting < FEWEST_ROWS ? FEWEST_ROWS : fitting) + 1;
    return (box->count[1] - 1) / blocks + 1;
}

void run_box(const struct run *run, int worker, const yoke_box *box)
{
    const yoke_kernel *kernel = run->launch->work->kernel;
    const int64_t rows = rows_per_block(run, box);
    yoke_box block = *box;
    for (int64_t left = block.count[1]; left > 0;
         left -= rows, block.start[1] += rows * kernel->row_step) {
        block.count[1] = left < rows ? left : rows;
        kernel->run(pointers_of(run, worker), &block, run->reach);
    }
}

void run_end_worker(const struct run *run, int worker)
{
    totals_fold(run->launch->work->kernel, run_totals(run, worker));
}

void run_finish(const struct run *run, int workers)
{
    totals_finish(run->launch, run->scratch, run->stride, workers);
}

yoke_status run_verdict(const yoke_launch *launch, yoke_error *error)
{
    int *has_strayed = launch->work->kernel->has_strayed;
    if (!has_strayed || !*has_strayed)
        return YOKE_OK;
    *has_strayed = 0;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "a kernel reaches for a neighbour with AT, but its loop has no stencil; "
                     "declare one, as in \"read u[star 1]\". --check names the line");
}
