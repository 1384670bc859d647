#include <math.h>
#include <omp.h>

#include "plugins/cpu/run.h"
#include "plugins/cpu/team.h"
#include "yoke_floats.h"

/* Seconds of work below which waking the threads costs more than they save. */
#define WORTH_THREADS 5e-6

/* Seconds below which reading the clock is a large part of a launch. */
#define WORTH_TIMING 1e-6

enum {
    UNTIMED_LAUNCHES = 15
};

struct lone_job {
    struct job job;
    struct run run;
};

static void run_phase(const struct job *job, int phase, int worker)
{
    const struct run *run = &((const struct lone_job *)job)->run;
    const yoke_task *end = job_tasks(job, phase, worker + 1);
    if (phase == 0)
        run_begin_worker(run, worker);
    for (const yoke_task *task = job_tasks(job, phase, worker); task < end; task++)
        run_box(run, worker, &task->box);
    if (phase == job->schedule->phases - 1)
        run_end_worker(run, worker);
}

static double count_elements(const yoke_schedule *schedule)
{
    int64_t elements = 0;
    for (int64_t task = 0; task < yoke_task_count(schedule); task++)
        elements += yoke_volume(schedule->tasks[task].box.count);
    return (double)elements;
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
static double run_all(const struct lone_job *lone, bool is_parallel)
{
    const struct job *job = &lone->job;
    const double busy = is_parallel ? job_run_in_parallel(job, lone->run.device->info.workers) : 0;
    const yoke_float_state callers = yoke_kit_enter_floats(job->keeps_denormals);
    if (!is_parallel)
        job_run_alone(job);
    run_finish(&lone->run, job->schedule->workers);
    yoke_kit_leave_floats(callers);
    return busy;
}

static void run_timed(yoke_device *device, const struct lone_job *lone, double elements)
{
    yoke_kernel *kernel = lone->run.launch->work->kernel;
    const int workers = lone->job.schedule->workers;
    const double start = omp_get_wtime(), expected = kernel->seconds_per_element * elements;
    const double busy = run_all(
        lone, workers > 1 && (expected == 0 || expected > WORTH_THREADS + device->thread_toll));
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
    const yoke_schedule *schedule = launch->work->schedule;
    const double elements = count_elements(schedule);
    struct lone_job lone = {{schedule, run_phase, kernel->keeps_denormals, NULL},
                            {device, launch,
                             run_reach(device, elements * (double)kernel->element_bytes), NULL,
                             run_stride(kernel)}};
    lone.run.scratch = job_provide_scratch(
        device, &lone.job, schedule->workers * lone.run.stride * sizeof(union total));
    if (!lone.run.scratch)
        return YOKE_OUT_OF_MEMORY(error);
    if (kernel->timed_elements == elements && kernel->untimed_left-- > 0)
        run_all(&lone, false);
    else
        run_timed(device, &lone, elements);
    *launch->work->seconds += kernel->timed_seconds;
    return run_verdict(launch, error);
}
