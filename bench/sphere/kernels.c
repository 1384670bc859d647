/* 3-D Euler flow by first-order finite volumes, with Rusanov's flux and local time steps.
 * A state is (density, three momenta, total energy), and a normal is as long as its face is large.
 */
#include <math.h>

static double dot(const double a[3], const double b[3])
{
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2];
}

/* Finds what a state carries across a face, and returns the volume that its fastest wave sweeps. */
static double carried(const double q[5], const double normal[3], double f[5])
{
    double inverse = 1 / q[0], flow = inverse * dot(&q[1], normal);
    double pressure = (gamma - 1) * (q[4] - 0.5 * inverse * dot(&q[1], &q[1]));
    f[0] = flow * q[0];
    for (int axis = 0; axis < 3; axis++)
        f[1 + axis] = flow * q[1 + axis] + pressure * normal[axis];
    f[4] = flow * (q[4] + pressure);
    return fabs(flow) + sqrt(gamma * pressure * inverse * dot(normal, normal));
}

/* The same between two states, from a to b. */
static double crossing(const double a[5], const double b[5], const double normal[3], double f[5])
{
    double fa[5], fb[5], swept = fmax(carried(a, normal, fa), carried(b, normal, fb));
    for (int k = 0; k < 5; k++)
        f[k] = 0.5 * (fa[k] + fb[k] + swept * (a[k] - b[k]));
    return swept;
}

void free_stream(double far[5])
{
    far[0] = 1;
    far[1] = mach;
    far[2] = far[3] = 0;
    far[4] = 1 / (gamma * (gamma - 1)) + 0.5 * mach * mach;
}

/* The blast's extra energy reaches every cell, so that every face bears on the answer. */
void start(const double far[5], const double centre[3], double q[5])
{
    double from_blast[3] = {centre[0] + 1, centre[1] - 0.5, centre[2]};
    for (int k = 0; k < 5; k++)
        q[k] = far[k];
    q[4] += 1 / (1 + dot(from_blast, from_blast));
}

void flux(const double normal[3], const double q[2][5], double outflow[2][5], double swept[2])
{
    double f[5];
    swept[0] = swept[1] = crossing(q[0], q[1], normal, f);
    for (int k = 0; k < 5; k++) {
        outflow[0][k] += f[k];
        outflow[1][k] -= f[k];
    }
}

/* Against its own mirror image the gas slips along the wall. */
void wall(const double normal[3], const double q[5], double outflow[5], double *swept)
{
    double bounce = 2 * dot(&q[1], normal) / dot(normal, normal);
    double mirror[5] = {q[0], q[1] - bounce * normal[0], q[2] - bounce * normal[1],
                        q[3] - bounce * normal[2], q[4]};
    *swept = crossing(q, mirror, normal, outflow);
}

void farfield(const double normal[3], const double q[5], const double far[5], double outflow[5],
              double *swept)
{
    *swept = crossing(q, far, normal, outflow);
}

void advance(double q[5], double outflow[5], double *swept)
{
    double pace = cfl / *swept;
    for (int k = 0; k < 5; k++) {
        q[k] -= pace * outflow[k];
        outflow[k] = 0;
    }
    *swept = 0;
}

void measure(const double far[5], const double q[5], double *unrest)
{
    for (int k = 0; k < 5; k++)
        *unrest += (q[k] - far[k]) * (q[k] - far[k]);
}
