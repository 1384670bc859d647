/* Steady 2-D Euler flow by second-order finite volumes. Each cell holds a flow and a limited slope,
 * each face an upwind flux, and every cell marches at its own pace until nothing changes.
 * A kernel handles one element; case.cfg says over what it runs and what it is given. */
#include "gas.h"

static void offset(const double from[2], const double to[2], double d[2])
{
    d[0] = to[0] - from[0];
    d[1] = to[1] - from[1];
}

/* A slope holds the four derivatives by x, then the four by y. */
static double rise(const double slope[8], int k, const double d[2])
{
    return slope[k] * d[0] + slope[4 + k] * d[1];
}

static void extrapolate(const double flow[4], const double slope[8], const double centre[2],
                        const double point[2], double there[4])
{
    double d[2];
    offset(centre, point, d);
    for (int k = 0; k < 4; k++)
        there[k] = flow[k] + rise(slope, k, d);
}

void free_stream(double far[4])
{
    far[DENSITY] = 1;
    far[U] = mach * cos(angle * M_PI / 180);
    far[V] = mach * sin(angle * M_PI / 180);
    far[PRESSURE] = 1 / gamma;
}

void start(const double far[4], double flow[4], double average[4])
{
    for (int k = 0; k < 4; k++)
        flow[k] = far[k];
    to_conserved(far, average);
}

/* Slopes are least-squares fits to a cell's neighbours, the nearer ones counting for more. This is
 * the fit's symmetric matrix (xx, xy, yy), which depends on the mesh alone. */
void fit_matrix(const double centre[2][2], double matrix[2][3])
{
    double d[2];
    offset(centre[0], centre[1], d);
    double weight = 1 / dot(d, d);
    for (int side = 0; side < 2; side++) {
        matrix[side][0] += weight * d[0] * d[0];
        matrix[side][1] += weight * d[0] * d[1];
        matrix[side][2] += weight * d[1] * d[1];
    }
}

/* `pace` is a cell's time step over its volume: as long as its own fastest waves allow. */
void begin_step(const double x[mesh_cell_arity][2], const double flow[4], double before[4],
                double *pace)
{
    double sound = sound_speed(flow), swept = 0;
    for (int i = 0; i < mesh_cell_arity; i++) {
        const double *a = x[i], *b = x[(i + 1) % mesh_cell_arity];
        double normal[2] = {b[1] - a[1], a[0] - b[0]};
        swept += 0.5 * (fabs(velocity_along(flow, normal)) + sound * length(normal));
    }
    *pace = cfl / swept;
    to_conserved(flow, before);
}

/* Local time steps trap sound among the small cells, where it would ring on and on. A gentle pull
 * towards the recent average (selective frequency damping) stills it, and is nil once steady. */
void damp(double before[4], double average[4])
{
    for (int k = 0; k < 4; k++) {
        double swing = before[k] - average[k];
        before[k] -= damping * swing;
        average[k] += swing / memory;
    }
}

void clear_bounds(double low[4], double high[4])
{
    for (int k = 0; k < 4; k++) {
        low[k] = INFINITY;
        high[k] = -INFINITY;
    }
}

/* With `min` and `max` arguments, each node ends up with the extremes of the cells around it. */
void bounds(const double flow[4], double low[mesh_cell_arity][4], double high[mesh_cell_arity][4])
{
    for (int i = 0; i < mesh_cell_arity; i++)
        for (int k = 0; k < 4; k++)
            low[i][k] = high[i][k] = flow[k];
}

/* Gathers the fit's right-hand side in `slope`. */
void differences(const double centre[2][2], const double flow[2][4], double slope[2][8])
{
    double d[2];
    offset(centre[0], centre[1], d);
    double weight = 1 / dot(d, d);
    for (int side = 0; side < 2; side++)
        for (int k = 0; k < 4; k++) {
            slope[side][k] += weight * d[0] * (flow[1][k] - flow[0][k]);
            slope[side][4 + k] += weight * d[1] * (flow[1][k] - flow[0][k]);
        }
}

/* Solves the fit. The nudge gives a slope even to a corner cell with a single neighbour. */
void fit(const double matrix[3], double slope[8])
{
    const double nudge = 1e-9;
    double xx = matrix[0] + nudge, xy = matrix[1], yy = matrix[2] + nudge;
    double inverse = 1 / (xx * yy - xy * xy);
    for (int k = 0; k < 4; k++) {
        double by_x = slope[k], by_y = slope[4 + k];
        slope[k] = inverse * (yy * by_x - xy * by_y);
        slope[4 + k] = inverse * (xx * by_y - xy * by_x);
    }
}

/* The share of a wanted change to keep when there is only so much room. It is smooth, so that the
 * flow can settle, and near 1 for changes whose square is well below `slack`. */
static double venkatakrishnan(double wanted, double room, double slack)
{
    double base = room * room + slack;
    return (base + 2 * wanted * room) / (base + wanted * room + 2 * wanted * wanted);
}

/* So that shocks do not ring, flattens a slope until each corner is within its node's bounds. */
void limit(const double x[mesh_cell_arity][2], const double low[mesh_cell_arity][4],
           const double high[mesh_cell_arity][4], const double centre[2], const double flow[4],
           double slope[8])
{
    double scale[4] = {flow[DENSITY], 1, 1, flow[PRESSURE]}, share[4] = {1, 1, 1, 1};
    for (int i = 0; i < mesh_cell_arity; i++) {
        double d[2];
        offset(centre, x[i], d);
        for (int k = 0; k < 4; k++) {
            double wanted = rise(slope, k, d), slack = ripple * scale[k];
            double room = (wanted > 0 ? high[i][k] : low[i][k]) - flow[k];
            share[k] = fmin(share[k], venkatakrishnan(wanted, room, slack * slack));
        }
    }
    for (int k = 0; k < 4; k++) {
        slope[k] *= share[k];
        slope[4 + k] *= share[k];
    }
}

void flux(const double normal[2], const double middle[2], const double centre[2][2],
          const double flow[2][4], const double slope[2][8], double outflow[2][4])
{
    double left[4], right[4], crossing[4];
    extrapolate(flow[0], slope[0], centre[0], middle, left);
    extrapolate(flow[1], slope[1], centre[1], middle, right);
    upwind_flux(left, right, normal, crossing);
    for (int k = 0; k < 4; k++) {
        outflow[0][k] += crossing[k];
        outflow[1][k] -= crossing[k];
    }
}

/* Against its own mirror image the gas slips along the wall, and only pressure crosses.
 * The force leaves out the free stream's pressure, which cancels around a closed body. */
void wall(const double normal[2], const double middle[2], const double centre[2],
          const double flow[4], const double slope[8], double outflow[4], double force[2])
{
    double inside[4];
    extrapolate(flow, slope, centre, middle, inside);
    double bounce = 2 * velocity_along(inside, normal) / dot(normal, normal);
    double mirror[4] = {inside[DENSITY], inside[U] - bounce * normal[0],
                        inside[V] - bounce * normal[1], inside[PRESSURE]};
    upwind_flux(inside, mirror, normal, outflow);
    force[0] = outflow[MOMENTUM_X] - normal[0] / gamma;
    force[1] = outflow[MOMENTUM_Y] - normal[1] / gamma;
}

/* Upwinding lets waves leave and the free stream enter, whether subsonic or supersonic. */
void farfield(const double normal[2], const double flow[4], const double far[4], double outflow[4])
{
    upwind_flux(flow, far, normal, outflow);
}

/* One of two Runge-Kutta stages, with the fraction by which van Leer, Tai and Powell damp an upwind
 * scheme's errors best. It also empties the two sums, ready for the next stage. */
void advance(const long *stage, const double before[4], const double *pace, double flow[4],
             double outflow[4], double slope[8])
{
    double fraction = *stage == 1 ? 0.4242 : 1, conserved[4];
    for (int k = 0; k < 4; k++) {
        conserved[k] = before[k] - fraction * *pace * outflow[k];
        outflow[k] = slope[k] = slope[4 + k] = 0;
    }
    to_flow(conserved, flow);
}

/* The last step's change of momentum, scaled so that neither a slow stream nor a timid step passes
 * for convergence. */
void change(const double before[4], const double flow[4], double *residual)
{
    double after[4], gained[2];
    to_conserved(flow, after);
    offset(&before[MOMENTUM_X], &after[MOMENTUM_X], gained);
    *residual = length(gained) / (mach * cfl);
}

/* One boundary face's part of the lift and drag coefficients. Only walls bear a force. */
void coefficients(const double force[2], const double far[4], double *lift, double *drag)
{
    double along[2] = {far[U] / mach, far[V] / mach}, across[2] = {-along[1], along[0]};
    double reference = kinetic_energy(far) * chord;
    *lift = dot(force, across) / reference;
    *drag = dot(force, along) / reference;
}

void local_mach(const double flow[4], double *mach_number)
{
    *mach_number = sqrt(flow[U] * flow[U] + flow[V] * flow[V]) / sound_speed(flow);
}
