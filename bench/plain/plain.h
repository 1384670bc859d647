/* Plain loops around the examples' own kernels. Those over grids use OpenMP's threads, and those
 * over meshes are serial. Each program prints its answers, by the case's names for them, and the
 * seconds that its time steps took. */
#ifndef BENCH_PLAIN_PLAIN_H
#define BENCH_PLAIN_PLAIN_H

#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#include "bench/clock.h"
#include "plugins/kit/yoke_floats.h"

/* Written through, so that no page fault falls in the timed steps. */
static inline void *zeros(size_t count, size_t size)
{
    volatile char *memory = calloc(count, size);
    if (!memory)
        abort();
    for (size_t byte = 0; byte < count * size; byte += 4096)
        memory[byte] = 0;
    return (void *)memory;
}

/* Flushes denormals as Yoke does, or the wave's faint front would slow only these loops. */
static inline long begin_run(int argc, char **argv)
{
#ifdef _OPENMP
#pragma omp parallel
#endif
    yoke_kit_enter_floats(false);
    if (argc < 2)
        abort();
    return strtol(argv[1], NULL, 10);
}

#endif
