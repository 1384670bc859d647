/* Diffusion of a sine mode, which shrinks by 0.4 + 0.6 cos(pi / (n + 1)) a step. */
#include <math.h>

void start(const long i[3], double *u)
{
    *u = 1;
    for (int axis = 0; axis < 3; axis++)
        *u *= sin(M_PI * (i[axis] + 1) / (n + 1));
}

void diffuse(const double *old, double *new)
{
    *new = 0.4 * old[AT(0, 0, 0)] +
           0.1 * ((old[AT(-1, 0, 0)] + old[AT(1, 0, 0)]) + (old[AT(0, -1, 0)] + old[AT(0, 1, 0)]) +
                  (old[AT(0, 0, -1)] + old[AT(0, 0, 1)]));
}

void measure(const double *u, double *energy)
{
    *energy += *u * *u;
}
