/* Several launches at once, tile by tile. */
#include <omp.h>
#include <stdlib.h>

#include "plugins/cpu/run.h"
#include "plugins/cpu/team.h"
#include "yoke_floats.h"

/* A worker's scratch is the time that it has spent on each launch, then each run's own. */
struct chain_job {
    struct job job;
    struct run *runs;
    int count;
    union total *scratch;
    int64_t stride;
};

static union total *clocks_of(const struct chain_job *chain, int worker)
{
    return chain->scratch + worker * chain->stride;
}

/* A chain that runs alone may be on any thread of a team of the host program's. */
static volatile int *own_link(const yoke_device *device)
{
    return &device->running_links[omp_get_thread_num() % device->info.workers].number;
}

int cpu_running_link(yoke_device *device)
{
    return *own_link(device);
}

static void run_phase(const struct job *job, int phase, int worker)
{
    const struct chain_job *chain = (const struct chain_job *)job;
    const yoke_task *end = job_tasks(job, phase, worker + 1);
    union total *clocks = clocks_of(chain, worker);
    for (int i = 0; i < chain->count && phase == 0; i++) {
        run_begin_worker(&chain->runs[i], worker);
        clocks[i].real = 0;
    }
    volatile int *link = own_link(chain->runs->device);
    double before = omp_get_wtime();
    for (const yoke_task *task = job_tasks(job, phase, worker); task < end; task++) {
        *link = task->loop;
        run_box(&chain->runs[task->loop], worker, &task->box);
        const double now = omp_get_wtime();
        clocks[task->loop].real += now - before;
        before = now;
    }
    for (int i = 0; i < chain->count && phase == job->schedule->phases - 1; i++)
        run_end_worker(&chain->runs[i], worker);
}

static int count_uses(const yoke_launch *launches, int count, const yoke_buffer *buffer)
{
    int uses = 0;
    for (const yoke_launch *launch = launches; launch < launches + count; launch++)
        for (int i = 0; i < launch->work->kernel->arg_count; i++)
            uses += launch->bindings[i].data == buffer;
    return uses;
}

/* Tiles keep in cache what they write, unless nothing else in the chain wants it. */
static enum reach reach_in_chain(const yoke_device *device, const yoke_launch *launches, int count,
                                 const yoke_launch *launch)
{
    const yoke_kernel *kernel = launch->work->kernel;
    bool streams = false;
    for (int i = 0; i < kernel->arg_count; i++) {
        if (kernel->may_stream[i] && count_uses(launches, count, launch->bindings[i].data) > 1)
            return BEYOND_CORE;
        streams |= kernel->may_stream[i];
    }
    return streams && run_reach(device, launch->work->bytes) == BEYOND_CACHE ? BEYOND_CACHE
                                                                             : BEYOND_CORE;
}

static bool provide_runs(yoke_device *device, const yoke_launch *launches, struct chain_job *chain)
{
    const int64_t line = CACHE_LINE / sizeof(union total),
                  clocks = (chain->count / line + 1) * line;
    chain->stride = clocks;
    for (int i = 0; i < chain->count; i++)
        chain->stride += run_stride(launches[i].work->kernel);
    chain->scratch = job_provide_scratch(
        device, &chain->job, chain->job.schedule->workers * chain->stride * sizeof(union total));
    for (int64_t i = 0, offset = clocks; i < chain->count && chain->scratch; i++) {
        const enum reach reach = reach_in_chain(device, launches, chain->count, &launches[i]);
        chain->runs[i] =
            (struct run){device, &launches[i], reach, chain->scratch + offset, chain->stride};
        offset += run_stride(launches[i].work->kernel);
    }
    return chain->scratch;
}

static void run_all(const struct chain_job *chain, int threads)
{
    const int workers = chain->job.schedule->workers;
    if (workers > 1)
        job_run_in_parallel(&chain->job, threads);
    const yoke_float_state callers = yoke_kit_enter_floats(chain->job.keeps_denormals);
    if (workers == 1)
        job_run_alone(&chain->job);
    for (int i = 0; i < chain->count; i++)
        run_finish(&chain->runs[i], workers);
    yoke_kit_leave_floats(callers);
}

/* The wall time goes to the launches as the workers' time did. */
static void divide_time(const struct chain_job *chain, double wall, double *seconds)
{
    double busy = 0;
    for (int i = 0; i < chain->count; i++) {
        seconds[i] = 0;
        for (int worker = 0; worker < chain->job.schedule->workers; worker++)
            seconds[i] += clocks_of(chain, worker)[i].real;
        busy += seconds[i];
    }
    for (int i = 0; i < chain->count && busy > 0; i++)
        seconds[i] *= wall / busy;
}

yoke_status cpu_run_chain(yoke_device *device, const yoke_chain *chain, yoke_error *error)
{
    const double start = omp_get_wtime();
    struct chain_job job = {
        {chain->schedule, run_phase, chain->launches->work->kernel->keeps_denormals, NULL},
        .runs = malloc(chain->count * sizeof *job.runs),
        .count = chain->count};
    const bool has_memory = job.runs && provide_runs(device, chain->launches, &job);
    if (has_memory) {
        run_all(&job, device->info.workers);
        divide_time(&job, omp_get_wtime() - start, chain->seconds);
    }
    free(job.runs);
    for (int i = 0; i < chain->count; i++)
        YOKE_TRY(run_verdict(&chain->launches[i], error));
    return has_memory ? YOKE_OK : YOKE_OUT_OF_MEMORY(error);
}
