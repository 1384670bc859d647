/* Threads that stand in for a schedule's workers, phase by phase. Any number of them gives the same
 * result. */
#ifndef PLUGINS_CPU_TEAM_H
#define PLUGINS_CPU_TEAM_H

#include <stdatomic.h>

#include "plugins/cpu/cpu.h"

struct job {
    const yoke_schedule *schedule;
    void (*run_phase)(const struct job *job, int phase, int worker);
    bool keeps_denormals;
    atomic_int *claims; /* for each worker, how many of its phases have been taken up */
};

/* The first task of a worker in a phase. Those of the next worker follow its last. */
static inline const yoke_task *job_tasks(const struct job *job, int phase, int worker)
{
    return job->schedule->tasks + job->schedule->first[phase * job->schedule->workers + worker];
}

/* Gives the job its claims, and returns `size` bytes for its own use, which start a cache line and
 * last until the next call. NULL if there is no memory. */
void *job_provide_scratch(yoke_device *device, struct job *job, size_t size);

/* Returns the time that the threads were busy, in all. */
double job_run_in_parallel(const struct job *job, int threads);

/* On this thread, whose floating-point state the caller sees to. */
void job_run_alone(const struct job *job);

#endif
