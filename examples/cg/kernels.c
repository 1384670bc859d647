/* Conjugate gradients for a 2-D Poisson problem whose discrete solution is known. */
#include <math.h>

void exact(const long i[2], double *known)
{
    *known = sin(0.1 * i[0] * i[1]) + 0.01 * i[0];
}

void apply(const double *p, double *ap, double *pap)
{
    *ap = 4 * p[AT(0, 0)] - p[AT(-1, 0)] - p[AT(1, 0)] - p[AT(0, -1)] - p[AT(0, 1)];
    *pap = p[AT(0, 0)] * *ap;
}

void begin(const double *ap, double *r, double *p, double *rr)
{
    *r = *p = *ap;
    *rr = *r * *r;
}

void length(const double *rr, const double *pap, double *alpha, double *before)
{
    *alpha = *rr / *pap;
    *before = *rr;
}

void descend(const double *alpha, const double *p, const double *ap, double *u, double *r,
             double *rr)
{
    *u += *alpha * *p;
    *r -= *alpha * *ap;
    *rr = *r * *r;
}

void turn(const double *rr, const double *before, const double *r, double *p)
{
    *p = *r + *rr / *before * *p;
}

void compare(const double *u, const double *known, double *error)
{
    *error = fabs(*u - *known);
}
