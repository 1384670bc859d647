/* The Airfoil benchmark: 2-D Euler equations on quadrilaterals, central fluxes with scalar
 * dissipation, local time steps. A state is (density, two momenta, total energy). */
#include <math.h>

static double pressure(const double q[4])
{
    return (gam - 1) * (q[3] - 0.5 * (1 / q[0]) * (q[1] * q[1] + q[2] * q[2]));
}

static void carried(const double q[4], double nx, double ny, double f[4])
{
    double p = pressure(q), flow = (1 / q[0]) * (q[1] * nx + q[2] * ny);
    f[0] = flow * q[0];
    f[1] = flow * q[1] + p * nx;
    f[2] = flow * q[2] + p * ny;
    f[3] = flow * (q[3] + p);
}

/* What crosses the face with ends x, from state a to state b. */
static void crossing(const double x[2][2], const double a[4], const double b[4], double damping,
                     double f[4])
{
    double nx = x[1][1] - x[0][1], ny = x[0][0] - x[1][0], fa[4], fb[4];
    carried(a, nx, ny, fa);
    carried(b, nx, ny, fb);
    for (int k = 0; k < 4; k++)
        f[k] = 0.5 * (fa[k] + fb[k]) + damping * (a[k] - b[k]);
}

void free_stream(double far[4])
{
    double speed = sqrt(gam) * mach;
    far[0] = 1;
    far[1] = speed;
    far[2] = 0;
    far[3] = 1 / (gam - 1) + 0.5 * speed * speed;
}

void start(const double far[4], double q[4], long *ncells)
{
    for (int k = 0; k < 4; k++)
        q[k] = far[k];
    *ncells = 1;
}

void keep(const double q[4], double q0[4])
{
    for (int k = 0; k < 4; k++)
        q0[k] = q[k];
}

/* A cell's area over its time step. */
void radius(const double x[4][2], const double q[4], double *adt)
{
    double inverse = 1 / q[0], u = inverse * q[1], v = inverse * q[2];
    double sound = sqrt(gam * (gam - 1) * (inverse * q[3] - 0.5 * (u * u + v * v))), total = 0;
    for (int i = 0; i < 4; i++) {
        double dx = x[(i + 1) % 4][0] - x[i][0], dy = x[(i + 1) % 4][1] - x[i][1];
        total += fabs(u * dy - v * dx) + sound * sqrt(dx * dx + dy * dy);
    }
    *adt = total / cfl;
}

void flux(const double x[2][2], const double q[2][4], const double adt[2], double res[2][4])
{
    double f[4];
    crossing(x, q[0], q[1], 0.5 * (adt[0] + adt[1]) * eps, f);
    for (int k = 0; k < 4; k++) {
        res[0][k] += f[k];
        res[1][k] -= f[k];
    }
}

void wall(const double x[2][2], const double q[4], double res[4])
{
    res[1] += pressure(q) * (x[1][1] - x[0][1]);
    res[2] += pressure(q) * (x[0][0] - x[1][0]);
}

void farfield(const double x[2][2], const double q[4], const double *adt, const double far[4],
              double res[4])
{
    crossing(x, q, far, *adt * eps, res);
}

void advance(const double q0[4], const double *adt, double q[4], double res[4], double *change)
{
    double dt = 1 / *adt;
    for (int k = 0; k < 4; k++) {
        double delta = dt * res[k];
        q[k] = q0[k] - delta;
        res[k] = 0;
        *change += delta * delta;
    }
}

void norm(const double *change, const long *ncells, double *rms)
{
    *rms = sqrt(*change / *ncells);
}
