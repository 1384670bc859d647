/* plain-heat STEPS */
#include "bench/plain/plain.h"

enum {
    n = 384,
    ROW = n + 2,
    PLANE = ROW * ROW
};

#define AT(i, j, k) ((i) * (long)PLANE + (j) * (long)ROW + (k))

#include "examples/heat/kernels.c" /* NOLINT(bugprone-suspicious-include): to inline the same kernels */

#define EACH_PLANE for (long i = 0; i < n; i++)
#define EACH_IN_PLANE            \
    for (long j = 0; j < n; j++) \
        for (long k = 0, at = AT(i + 1, j + 1, 1); k < n; k++, at++)
#define EACH_NODE \
    EACH_PLANE    \
        EACH_IN_PLANE

__attribute__((noinline, flatten)) static void diffuse_plane(long i, const double *restrict u,
                                                             double *restrict next)
{
    EACH_IN_PLANE
        diffuse(u + at, next + at);
}

static void step(const double *u, double *next)
{
#pragma omp parallel for
    EACH_PLANE
        diffuse_plane(i, u, next);
}

int main(int argc, char **argv)
{
    const long steps = begin_run(argc, argv);
    double *u[] = {zeros(ROW * PLANE, sizeof(double)), zeros(ROW * PLANE, sizeof(double))};
    EACH_NODE
        start((const long[]){i, j, k}, u[0] + at);

    const double began = seconds_now();
    for (long done = 0; done < steps; done++)
        step(u[done % 2], u[1 - done % 2]);
    const double seconds = seconds_now() - began;

    double energy = 0;
    EACH_NODE
        measure(u[steps % 2] + at, &energy);
    printf("energy=%.17g seconds=%g\n", energy, seconds);
    free(u[0]);
    free(u[1]);
    return 0;
}
