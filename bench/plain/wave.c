/* plain-wave STEPS LAP, where the shot is fired again every LAP steps */
#include "bench/plain/plain.h"

typedef float real;

enum {
    nz = 384,
    HALO = 4,
    ROW = nz + 2 * HALO,
    PLANE = ROW * ROW,
    EARS = 5
};

static const double h = 10, dt = 0.0015, shot[3] = {203.3, 177.4, 131.7};
static const double ears[EARS][3] = {{171.3, 183.9, 122.4},
                                     {236.8, 151.2, 143.7},
                                     {208.1, 194.6, 187.2},
                                     {152.5, 228.3, 158.9},
                                     {197.7, 169.4, 4.6}};

#define AT(i, j, k) ((i) * (long)PLANE + (j) * (long)ROW + (k))

#include "examples/wave/kernels.c" /* NOLINT(bugprone-suspicious-include): to inline the same kernels */

#define EACH_PLANE for (long i = 0; i < nz; i++)
#define EACH_IN_PLANE             \
    for (long j = 0; j < nz; j++) \
        for (long k = 0, at = AT(i + HALO, j + HALO, HALO); k < nz; k++, at++)
#define EACH_NODE \
    EACH_PLANE    \
        EACH_IN_PLANE

__attribute__((noinline, flatten)) static void
propagate_plane(long i, const real *restrict u, const real *restrict m, real *restrict old)
{
    EACH_IN_PLANE
        propagate(u + at, m + at, old + at);
}

static void advance(const real *u, const real *m, real *old)
{
#pragma omp parallel for
    EACH_PLANE
        propagate_plane(i, u, m, old);
}

/* Finds one of the eight nodes around a point, and returns its weight. */
static double corner(const double point[3], int which, long *at)
{
    double share = 1;
    long node[3];
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = (long)(point[axis] / h) + (which >> axis & 1);
        share *= 1 - fabs(point[axis] / h - (double)node[axis]);
    }
    *at = AT(node[0] + HALO, node[1] + HALO, node[2] + HALO);
    return share;
}

static real sample(const real *field, const double point[3])
{
    double sum = 0;
    for (int which = 0; which < 8; which++) {
        long at;
        const double share = corner(point, which, &at);
        sum += share * field[at];
    }
    return (real)sum;
}

static void shoot_and_listen(long step, const real *m, real *u, real heard[EARS])
{
    real pulse;
    shoot(&step, (const real[]){sample(m, shot)}, &pulse);
    for (int which = 0; which < 8; which++) {
        long at;
        const double share = corner(shot, which, &at);
        u[at] += (real)(share * pulse);
    }
    for (int ear = 0; ear < EARS; ear++)
        listen((const real[]){sample(u, ears[ear])}, &heard[ear]);
}

int main(int argc, char **argv)
{
    const long steps = begin_run(argc, argv), lap = strtol(argv[2], NULL, 10);
    real *u[] = {zeros(ROW * PLANE, sizeof(real)), zeros(ROW * PLANE, sizeof(real))};
    real *m = zeros(ROW * PLANE, sizeof(real)), heard[EARS] = {0};
    EACH_NODE
        medium((const long[]){i, j, k}, m + at);

    const double began = seconds_now();
    for (long done = 0; done < steps; done++) {
        advance(u[done % 2], m, u[1 - done % 2]);
        shoot_and_listen(done % lap + 1, m, u[1 - done % 2], heard);
    }
    const double seconds = seconds_now() - began;

    double l2 = 0;
    EACH_NODE
        l2 += (double)u[steps % 2][at] * u[steps % 2][at];
    printf("l2=%.17g heard=%.9g,%.9g,%.9g,%.9g,%.9g seconds=%g\n", sqrt(l2), heard[0], heard[1],
           heard[2], heard[3], heard[4], seconds);
    free(u[0]);
    free(u[1]);
    free(m);
    return 0;
}
