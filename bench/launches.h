/* Times launches in one way for Yoke, for plain CUDA and for StarPU. */
#ifndef BENCH_LAUNCHES_H
#define BENCH_LAUNCHES_H

#include <stdio.h>
#include <stdlib.h>

#include "bench/clock.h"

enum {
    /* Yoke's queue goes to the device each 256 steps, and the driver's holds about 1,000. So all of
     * a batch is submitted, and none of it blocks. */
    BATCH = 512,
    WARM_BATCHES = 10,
    TIMED_BATCHES = 101,
    SUSTAINED_BATCHES = 200,
    ALL_LAUNCHES = BATCH * (WARM_BATCHES + TIMED_BATCHES + SUSTAINED_BATCHES)
};

static inline int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Prints a launch's seconds: the host's alone, and the wall time when they never stop coming. */
static inline void time_launches(void (*submit_batch)(void), void (*finish_all)(void))
{
    double seconds[WARM_BATCHES + TIMED_BATCHES], *timed = seconds + WARM_BATCHES;
    for (int batch = 0; batch < WARM_BATCHES + TIMED_BATCHES; batch++) {
        const double began = seconds_now();
        submit_batch();
        seconds[batch] = seconds_now() - began;
        finish_all();
    }
    qsort(timed, TIMED_BATCHES, sizeof *timed, compare_seconds);

    const double began = seconds_now();
    for (int batch = 0; batch < SUSTAINED_BATCHES; batch++)
        submit_batch();
    finish_all();
    const double sustained = (seconds_now() - began) / SUSTAINED_BATCHES;
    printf("seconds=%g sustained=%g\n", timed[TIMED_BATCHES / 2] / BATCH, sustained / BATCH);
}

#endif
