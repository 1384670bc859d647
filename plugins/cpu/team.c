#include "plugins/cpu/team.h"

#include <omp.h>
#include <stdlib.h>

#include "plugins/cpu/signal_stack.h"
#include "yoke_floats.h"

#define PATIENCE 0.5

void *job_provide_scratch(yoke_device *device, struct job *job, size_t size)
{
    const size_t whole = size + (size_t)job->schedule->workers * CACHE_LINE;
    if (whole > device->scratch_size) {
        free(device->scratch);
        device->scratch = aligned_alloc(CACHE_LINE, whole);
        device->scratch_size = device->scratch ? whole : 0;
    }
    job->claims = device->scratch ? (atomic_int *)((char *)device->scratch + size) : NULL;
    return device->scratch;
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

static void run_if_unclaimed(const struct job *job, int phase, int worker)
{
    atomic_int *claim = &job->claims[worker];
    if (atomic_load_explicit(claim, memory_order_relaxed) == phase &&
        atomic_exchange_explicit(claim, phase + 1, memory_order_relaxed) == phase)
        job->run_phase(job, phase, worker);
}

/* Cores differ in speed, if only through their neighbours. So with several workers to a thread, one
 * that has done its own takes those that others have not reached, from the far end. */
static void run_share(const struct job *job, int phase, int thread, int threads)
{
    const int workers = job->schedule->workers;
    if (workers <= threads) {
        if (thread < workers)
            job->run_phase(job, phase, thread);
        return;
    }
    const int first = workers * thread / threads, end = workers * (thread + 1) / threads;
    for (int worker = first; worker < end; worker++)
        run_if_unclaimed(job, phase, worker);
    for (int back = 1; back <= workers - (end - first); back++)
        run_if_unclaimed(job, phase, (first - back + workers) % workers);
}

/* Returns the time that this thread was busy. */
static double run_as_thread(const struct job *job, atomic_int *arrivals)
{
    const yoke_schedule *schedule = job->schedule;
    const int threads = omp_get_num_threads();
    const yoke_float_state callers = yoke_kit_enter_floats(job->keeps_denormals);
    signal_stack_provide();
    double busy = 0;
    for (int phase = 0; phase < schedule->phases; phase++) {
        if (phase > 0) {
#pragma omp barrier
        }
        const double start = omp_get_wtime();
        run_share(job, phase, omp_get_thread_num(), threads);
        busy += omp_get_wtime() - start;
        await_others(arrivals, threads * (phase + 1), busy);
    }
    yoke_kit_leave_floats(callers);
    return busy;
}

double job_run_in_parallel(const struct job *job, int threads)
{
    atomic_int arrivals = 0;
    double busy = 0;
    for (int worker = 0; worker < job->schedule->workers; worker++)
        atomic_init(&job->claims[worker], 0);
#pragma omp parallel num_threads(threads) reduction(+ : busy)
    busy += run_as_thread(job, &arrivals);
    return busy;
}

void job_run_alone(const struct job *job)
{
    for (int phase = 0; phase < job->schedule->phases; phase++)
        for (int worker = 0; worker < job->schedule->workers; worker++)
            job->run_phase(job, phase, worker);
}
