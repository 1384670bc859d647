/* A perfect gas, and what it carries across a face. */
#ifndef GAS_H
#define GAS_H

#include <math.h>

/* A flow is (density, velocity, pressure). Its conserved form, and any flux, is (mass, momentum,
 * energy). The free stream's density and speed of sound are the units. */
enum {
    DENSITY,
    U,
    V,
    PRESSURE
};
enum {
    MASS,
    MOMENTUM_X,
    MOMENTUM_Y,
    ENERGY
};

static double dot(const double a[2], const double b[2])
{
    return a[0] * b[0] + a[1] * b[1];
}

static double length(const double a[2])
{
    return sqrt(dot(a, a));
}

static double sound_speed(const double flow[4])
{
    return sqrt(gamma * flow[PRESSURE] / flow[DENSITY]);
}

static double velocity_along(const double flow[4], const double direction[2])
{
    return flow[U] * direction[0] + flow[V] * direction[1];
}

static double kinetic_energy(const double flow[4])
{
    return 0.5 * flow[DENSITY] * (flow[U] * flow[U] + flow[V] * flow[V]);
}

static void to_conserved(const double flow[4], double conserved[4])
{
    conserved[MASS] = flow[DENSITY];
    conserved[MOMENTUM_X] = flow[DENSITY] * flow[U];
    conserved[MOMENTUM_Y] = flow[DENSITY] * flow[V];
    conserved[ENERGY] = flow[PRESSURE] * (1 / (gamma - 1)) + kinetic_energy(flow);
}

static void to_flow(const double conserved[4], double flow[4])
{
    flow[DENSITY] = conserved[MASS];
    flow[U] = conserved[MOMENTUM_X] / conserved[MASS];
    flow[V] = conserved[MOMENTUM_Y] / conserved[MASS];
    flow[PRESSURE] = (gamma - 1) * (conserved[ENERGY] - kinetic_energy(flow));
}

/* Toro's HLLC flux through a face whose normal points from `left` to `right`. Where the two flows
 * meet, a sound wave or shock runs each way with a contact between them; the face sees the side of
 * the contact that is upwind. Choosing values rather than paths keeps it vectorisable. */
static void upwind_flux(const double left[4], const double right[4], const double normal[2],
                        double flux[4])
{
    double area = length(normal), unit[2] = {normal[0] / area, normal[1] / area};
    double u_left = velocity_along(left, unit), c_left = sound_speed(left);
    double u_right = velocity_along(right, unit), c_right = sound_speed(right);

    double slowest = fmin(u_left - c_left, u_right - c_right);
    double fastest = fmax(u_left + c_left, u_right + c_right);
    double swept_left = left[DENSITY] * (slowest - u_left);
    double swept_right = right[DENSITY] * (fastest - u_right);
    double contact =
        (right[PRESSURE] - left[PRESSURE] + swept_left * u_left - swept_right * u_right) /
        (swept_left - swept_right);

    double flow[4], conserved[4];
    for (int k = 0; k < 4; k++)
        flow[k] = contact > 0 ? left[k] : right[k];
    to_conserved(flow, conserved);

    /* The upwind side's own flux, plus the jump across its wave unless that is swept past too. */
    double wave = contact > 0 ? fmin(slowest, 0.0) : fmax(fastest, 0.0);
    double u = velocity_along(flow, unit);
    double jump = wave == 0 ? 0 : wave * (contact - u) / (wave - contact);
    double push = flow[PRESSURE] + jump * flow[DENSITY] * (wave - u);
    double work = flow[PRESSURE] * (u + jump) + (push - flow[PRESSURE]) * contact;
    flux[MASS] = area * (u + jump) * conserved[MASS];
    flux[MOMENTUM_X] = area * ((u + jump) * conserved[MOMENTUM_X] + push * unit[0]);
    flux[MOMENTUM_Y] = area * ((u + jump) * conserved[MOMENTUM_Y] + push * unit[1]);
    flux[ENERGY] = area * ((u + jump) * conserved[ENERGY] + work);
}

#endif
