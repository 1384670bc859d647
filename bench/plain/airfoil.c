/* plain-airfoil STEPS MESH */
#include <string.h>

#include "bench/mesh.h"
#include "bench/plain/plain.h"

static const double gam = 1.4F, cfl = 0.9F, eps = 0.05F, mach = 0.4F;

#include "examples/airfoil/kernels.c" /* NOLINT(bugprone-suspicious-include): to inline the same kernels */

static struct mesh mesh;
static double (*q)[4], (*q0)[4], (*res)[4], *adt, far[4];

#define PLACE(node)                      \
    {                                    \
        mesh.x[node][0], mesh.x[node][1] \
    }
#define STATE(cell)                                    \
    {                                                  \
        q[cell][0], q[cell][1], q[cell][2], q[cell][3] \
    }

static void all_radii(void)
{
    for (int64_t cell = 0; cell < mesh.cells; cell++) {
        const int *node = mesh.cell_nodes[cell];
        radius((const double[4][2]){PLACE(node[0]), PLACE(node[1]), PLACE(node[2]), PLACE(node[3])},
               q[cell], &adt[cell]);
    }
}

static void all_fluxes(void)
{
    for (int64_t face = 0; face < mesh.faces; face++) {
        const int *node = mesh.face_nodes[face], a = mesh.face_cells[face][0],
                  b = mesh.face_cells[face][1];
        double change[2][4] = {{-0.0, -0.0, -0.0, -0.0}, {-0.0, -0.0, -0.0, -0.0}};
        flux((const double[2][2]){PLACE(node[0]), PLACE(node[1])},
             (const double[2][4]){STATE(a), STATE(b)}, (const double[]){adt[a], adt[b]}, change);
        for (int k = 0; k < 4; k++)
            res[a][k] += change[0][k];
        for (int k = 0; k < 4; k++)
            res[b][k] += change[1][k];
    }
    for (int64_t face = 0; face < mesh.boundary; face++) {
        const int *node = mesh.boundary_nodes[face], cell = mesh.boundary_cell[face];
        const double ends[2][2] = {PLACE(node[0]), PLACE(node[1])};
        double change[4] = {0};
        if (mesh.is_wall[face])
            wall(ends, q[cell], change);
        else
            farfield(ends, q[cell], &adt[cell], far, change);
        for (int k = 0; k < 4; k++)
            res[cell][k] += change[k];
    }
}

static double advance_all(double (*restrict before)[4], const double *restrict pace,
                          double (*restrict state)[4], double (*restrict residual)[4])
{
    double total = 0;
    for (int64_t cell = 0; cell < mesh.cells; cell++) {
        double change = -0.0;
        advance((const double *)before[cell], &pace[cell], state[cell], residual[cell], &change);
        total += change;
    }
    return total;
}

__attribute__((flatten)) static double step(void)
{
    double change = 0;
    for (int64_t cell = 0; cell < mesh.cells; cell++)
        keep(q[cell], q0[cell]);
    for (int stage = 0; stage < 2; stage++) {
        all_radii();
        all_fluxes();
        change = advance_all(q0, adt, q, res);
    }
    return change;
}

int main(int argc, char **argv)
{
    const long steps = begin_run(argc, argv);
    mesh = read_mesh(argv[2]);
    q = zeros(mesh.cells, sizeof *q);
    q0 = zeros(mesh.cells, sizeof *q0);
    res = zeros(mesh.cells, sizeof *res);
    adt = zeros(mesh.cells, sizeof *adt);
    free_stream(far);
    for (int64_t cell = 0; cell < mesh.cells; cell++)
        memcpy(q[cell], far, sizeof far);

    double change = 0;
    const double began = seconds_now();
    for (long done = 0; done < steps; done++)
        change = step();
    printf("rms=%.17g seconds=%g\n", sqrt(change / (double)mesh.cells), seconds_now() - began);
    return 0;
}
