#include <math.h>
#include <omp.h>
#include <stdatomic.h>
#include <stdlib.h>

#include "plugins/cpu/float_state.h"
#include "plugins/cpu/totals.h"

/* Seconds of work below which waking the threads costs more than they save. */
#define WORTH_THREADS 5e-6

#define PATIENCE 0.5

/* Seconds below which reading the clock is a large part of a launch. */
#define WORTH_TIMING 1e-6

enum {
    UNTIMED_LAUNCHES = 15,
    FEWEST_ROWS = 8 /* in a block; with fewer, its rim costs more than the block saves */
};

/* Each worker's scratch is its totals, then its table of pointers. The claims come last. */
struct run {
    const yoke_device *device;
    const yoke_work *work;
    const yoke_binding *bindings;
    int64_t stride; /* between workers, in totals */
    enum reach reach;
};

static union total *totals_of(const struct run *run, int worker)
{
    return (union total *)run->device->scratch + worker * run->stride;
}

static void **pointers_of(const struct run *run, int worker)
{
    return (void **)(totals_of(run, worker) + run->work->kernel->total_count);
}

/* For each worker, how many of its phases have been taken up. */
static atomic_int *claims_of(const struct run *run)
{
    return (atomic_int *)totals_of(run, run->work->schedule->workers);
}

static void *values_of(const yoke_buffer *buffer)
{
    return buffer ? buffer->values : NULL;
}

static void begin_worker(const struct run *run, int worker)
{
    const yoke_kernel *kernel = run->work->kernel;
    void **pointers = pointers_of(run, worker);
    for (int i = 0; i < kernel->arg_count; i++) {
        const yoke_binding *binding = &run->bindings[i];
        pointers[POINTERS * i + DATA] = values_of(binding->data);
        pointers[POINTERS * i + MAP] = values_of(binding->map);
        pointers[POINTERS * i + WEIGHTS] = values_of(binding->weights);
    }
    for (int r = 0; r < kernel->reduction_count; r++)
        pointers[POINTERS * kernel->reductions[r].arg + DATA] =
            totals_of(run, worker) + kernel->reductions[r].offset;
    totals_begin(kernel, totals_of(run, worker));
}

/* A 3-D stencil runs in equal blocks of rows, so that the planes it reads again are still in cache.
 */
static int64_t rows_per_block(const struct run *run, const struct compiled_loop *loop,
                              const yoke_box *box)
{
    if (!loop->column_bytes)
        return box->count[1];
    const int64_t fitting = run->device->block_bytes / (loop->column_bytes * box->count[2]);
    const int64_t blocks =
        (box->count[1] - 1) / (fitting < FEWEST_ROWS ? FEWEST_ROWS : fitting) + 1;
    return (box->count[1] - 1) / blocks + 1;
}

static void run_task(const struct run *run, const yoke_task *task, void *const *pointers)
{
    const struct compiled_loop *loop = &run->work->kernel->loops[task->loop];
    const int64_t rows = rows_per_block(run, loop, &task->box);
    yoke_box block = task->box;
    for (int64_t left = block.count[1]; left > 0;
         left -= rows, block.start[1] += rows * loop->row_step) {
        block.count[1] = left < rows ? left : rows;
        loop->run(pointers + POINTERS * loop->first_arg, &block, run->reach);
    }
}

static void run_phase(const struct run *run, int phase, int worker)
{
    const yoke_schedule *schedule = run->work->schedule;
    const int64_t *first = schedule->first + phase * schedule->workers + worker;
    if (phase == 0)
        begin_worker(run, worker);
    for (int64_t task = first[0]; task < first[1]; task++)
        run_task(run, &schedule->tasks[task], pointers_of(run, worker));
    if (phase == schedule->phases - 1)
        totals_fold(run->work->kernel, totals_of(run, worker));
}

/* A thread that sleeps at a barrier is slow to wake, and one that spins without end starves others
 * on busy cores. So it first spins for a fraction of the time that it worked. */
static void await_others(atomic_int *arrivals, int expected, double worked)
{
    const double deadline = omp_get_wtime() + PATIENCE * worked;
    atomic_fetch_add_explicit(arrivals, 1, memory_order_relaxed);
    while (atomic_load_explicit(arrivals, memory_order_relaxed) < expected &&
           omp_get_wtime() < deadline)
        continue;
}

static void run_if_unclaimed(const struct run *run, int phase, int worker)
{
    atomic_int *claim = &claims_of(run)[worker];
    if (atomic_load_explicit(claim, memory_order_relaxed) == phase &&
        atomic_exchange_explicit(claim, phase + 1, memory_order_relaxed) == phase)
        run_phase(run, phase, worker);
}

/* Cores differ in speed, if only through their neighbours. So with several workers to a thread, one
 * that has done its own takes those that others have not reached, from the far end. */
static void run_share(const struct run *run, int phase, int thread, int threads)
{
    const int workers = run->work->schedule->workers;
    if (workers <= threads) {
        if (thread < workers)
            run_phase(run, phase, thread);
        return;
    }
    const int first = workers * thread / threads, end = workers * (thread + 1) / threads;
    for (int worker = first; worker < end; worker++)
        run_if_unclaimed(run, phase, worker);
    for (int back = 1; back <= workers - (end - first); back++)
        run_if_unclaimed(run, phase, (first - back + workers) % workers);
}

/* Any number of threads can stand in for the workers, with the same result. Returns the time that
 * this thread was busy. */
static double run_as_thread(const struct run *run, atomic_int *arrivals)
{
    const yoke_schedule *schedule = run->work->schedule;
    const int threads = omp_get_num_threads();
    const float_state callers = float_state_enter(run->work->kernel->keeps_denormals);
    double busy = 0;
    for (int phase = 0; phase < schedule->phases; phase++) {
        if (phase > 0) {
#pragma omp barrier
        }
        const double start = omp_get_wtime();
        run_share(run, phase, omp_get_thread_num(), threads);
        busy += omp_get_wtime() - start;
        await_others(arrivals, threads * (phase + 1), busy);
    }
    float_state_leave(callers);
    return busy;
}

static double run_in_parallel(const struct run *run)
{
    atomic_int arrivals = 0;
    double busy = 0;
    for (int worker = 0; worker < run->work->schedule->workers; worker++)
        atomic_init(&claims_of(run)[worker], 0);
#pragma omp parallel num_threads(run->device->info.workers) reduction(+ : busy)
    busy += run_as_thread(run, &arrivals);
    return busy;
}

static void run_alone(const struct run *run)
{
    for (int phase = 0; phase < run->work->schedule->phases; phase++)
        for (int worker = 0; worker < run->work->schedule->workers; worker++)
            run_phase(run, phase, worker);
}

static yoke_status reserve_scratch(yoke_device *device, size_t size, yoke_error *error)
{
    if (size <= device->scratch_size)
        return YOKE_OK;
    free(device->scratch);
    device->scratch = aligned_alloc(CACHE_LINE, size);
    device->scratch_size = device->scratch ? size : 0;
    return device->scratch ? YOKE_OK : YOKE_OUT_OF_MEMORY(error);
}

static double count_elements(const yoke_schedule *schedule)
{
    int64_t elements = 0;
    for (int64_t task = 0; task < schedule->first[schedule->phases * schedule->workers]; task++)
        elements += yoke_volume(schedule->tasks[task].box.count);
    return (double)elements;
}

static enum reach reach_of(const yoke_device *device, double bytes)
{
    const double own = (double)device->core_cache * device->info.workers;
    return bytes <= own                                        ? IN_CORE
           : bytes <= 2 * (own + (double)device->shared_cache) ? BEYOND_CORE
                                                               : BEYOND_CACHE;
}

/* Whole pairs of cache lines, since processors fetch them so. */
static int64_t scratch_stride(const yoke_kernel *kernel)
{
    const int64_t grain = (int64_t)(CACHE_LINE / sizeof(union total)) * 2;
    return ((kernel->total_count + POINTERS * kernel->arg_count) / grain + 1) * grain;
}

/* On cores that others use too, a launch may wait far longer for its threads than its work takes.
 * Each such loss raises the bar for using threads, and working alone wears it down again. */
static void learn_toll(yoke_device *device, double seconds, double busy)
{
    const double change =
        busy > 0 ? (fmax(seconds - busy, 0) - device->thread_toll) / 16 : -seconds / 200;
    device->thread_toll = fmax(device->thread_toll + change, 0);
}

/* Returns the time that threads were busy, or 0 if it ran on this one alone. */
static double run_all(const struct run *run, const yoke_launch *launch, bool is_parallel)
{
    const double busy = is_parallel ? run_in_parallel(run) : 0;
    const float_state callers = float_state_enter(run->work->kernel->keeps_denormals);
    if (!is_parallel)
        run_alone(run);
    totals_finish(launch, totals_of(run, 0), run->stride);
    float_state_leave(callers);
    return busy;
}

static void run_timed(yoke_device *device, const struct run *run, const yoke_launch *launch,
                      double elements)
{
    yoke_kernel *kernel = launch->work->kernel;
    const int workers = launch->work->schedule->workers;
    const double start = omp_get_wtime(), expected = kernel->seconds_per_element * elements;
    const double busy =
        run_all(run, launch,
                workers > 1 && (expected == 0 || expected > WORTH_THREADS + device->thread_toll));
    const double seconds = omp_get_wtime() - start;
    if (workers > 1)
        kernel->seconds_per_element = (busy > 0 ? busy : seconds) / elements;
    learn_toll(device, seconds, busy);
    kernel->timed_elements = elements;
    kernel->timed_seconds = seconds;
    kernel->untimed_left = seconds < WORTH_TIMING ? UNTIMED_LAUNCHES : 0;
}

yoke_status cpu_launch(yoke_device *device, const yoke_launch *launch, yoke_error *error)
{
    yoke_kernel *kernel = launch->work->kernel;
    const double elements = count_elements(launch->work->schedule);
    const struct run run = {device, launch->work, launch->bindings, scratch_stride(kernel),
                            reach_of(device, elements * (double)kernel->element_bytes)};
    YOKE_TRY(reserve_scratch(
        device, launch->work->schedule->workers * (run.stride * sizeof(union total) + CACHE_LINE),
        error));
    if (kernel->timed_elements == elements && kernel->untimed_left-- > 0)
        run_all(&run, launch, false);
    else
        run_timed(device, &run, launch, elements);
    *launch->work->seconds += kernel->timed_seconds;
    return YOKE_OK;
}
