/* Acoustic waves, eighth order in space, with a Ricker source and receivers between grid nodes. */
#include <math.h>

static const real weight[5] = {-205.0 / 72, 8.0 / 5, -1.0 / 5, 8.0 / 315, -1.0 / 560};

void medium(const long i[3], real *m)
{
    double speed = i[2] < nz / 2 ? 1500 : 2500;
    *m = dt * dt * speed * speed;
}

void propagate(const real *u, const real *m, real *old)
{
    real laplacian = 3 * weight[0] * u[AT(0, 0, 0)];
    for (int r = 1; r <= 4; r++)
        laplacian +=
            weight[r] * ((u[AT(-r, 0, 0)] + u[AT(r, 0, 0)]) + (u[AT(0, -r, 0)] + u[AT(0, r, 0)]) +
                         (u[AT(0, 0, -r)] + u[AT(0, 0, r)]));
    *old = 2 * u[AT(0, 0, 0)] - *old + *m * (real)(1 / (h * h)) * laplacian;
}

void shoot(const long *step, const real *m, real *u)
{
    double phase = M_PI * 25 * ((*step - 1) * dt - 0.04), a = phase * phase;
    *u = *m * (1 - 2 * a) * exp(-a);
}

void listen(const real *u, real *heard)
{
    *heard = *u;
}

void measure(const real *u, double *l2, double *low, double *high)
{
    *l2 = (double)*u * *u;
    *low = *high = *u;
}

void root(double *l2)
{
    *l2 = sqrt(*l2);
}
