/* What the loops over Gmsh meshes share. Once inlined, the copies of rows cost nothing. */
#ifndef BENCH_PLAIN_ROWS_H
#define BENCH_PLAIN_ROWS_H

#include <math.h>

/* The library's fmin and fmax would be calls, which Yoke's kernels are spared too. */
static inline double lesser(double a, double b)
{
    return a < b ? a : b;
}

static inline double greater(double a, double b)
{
    return a > b ? a : b;
}

#define fmin lesser
#define fmax greater

/* Copies `count` rows of `dim` values, from the places that a map gives. */
static inline void gather(int count, int dim, const int *places, const void *field, void *rows)
{
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
#pragma GCC unroll 8
        for (int k = 0; k < dim; k++)
            ((double *)rows)[i * dim + k] = ((const double *)field)[(long)places[i] * dim + k];
}

/* Adding to -0.0 changes nothing, so the compiler drops a kernel's first addition. */
static inline void clear(int count, int dim, void *rows)
{
#pragma GCC unroll 16
    for (int i = 0; i < count * dim; i++)
        ((double *)rows)[i] = -0.0;
}

static inline void add(int count, int dim, const int *places, const void *rows, void *field)
{
#pragma GCC unroll 4
    for (int i = 0; i < count; i++)
#pragma GCC unroll 8
        for (int k = 0; k < dim; k++)
            ((double *)field)[(long)places[i] * dim + k] += ((const double *)rows)[i * dim + k];
}

#endif
