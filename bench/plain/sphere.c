/* plain-sphere STEPS MESH */
#include "bench/mesh_file.h"
#include "bench/plain/plain.h"
#include "bench/plain/rows.h"

#define gamma 1.4 /* math.h has a function of this name */
static const double mach = 0.5, cfl = 0.8;

#include "bench/sphere/kernels.c" /* NOLINT(bugprone-suspicious-include): to inline the same kernels */

static struct mesh_file mesh;
static int (*face_cells)[2], *boundary_cell, *is_wall;
static double (*centre)[3], (*face_normal)[3], (*boundary_normal)[3];
static double (*q)[5], (*outflow)[5], *swept, far[5];

static void load(const char *path)
{
    mesh = open_mesh(path);
    order_well(&mesh, 4);
    face_cells = read_map(&mesh, "face_cells", FACES, CELLS, 2);
    boundary_cell = read_map(&mesh, "boundary_cell", BOUNDARY, CELLS, 1);
    centre = read_field(&mesh, "centre", CELLS);
    face_normal = read_field(&mesh, "face_normal", FACES);
    boundary_normal = read_field(&mesh, "boundary_normal", BOUNDARY);
    is_wall = read_walls(&mesh, "boundary[body]");
    close_mesh(&mesh);
    q = zeros(mesh.size[CELLS], sizeof *q);
    outflow = zeros(mesh.size[CELLS], sizeof *outflow);
    swept = zeros(mesh.size[CELLS], sizeof *swept);
}

static void all_fluxes(void)
{
    for (int64_t face = 0; face < mesh.size[FACES]; face++) {
        double states[2][5], leaving[2][5], sweep[2];
        gather(2, 5, face_cells[face], q, states);
        clear(2, 5, leaving);
        flux(face_normal[face], states, leaving, sweep);
        add(2, 5, face_cells[face], leaving, outflow);
        add(2, 1, face_cells[face], sweep, swept);
    }
    for (int64_t face = 0; face < mesh.size[BOUNDARY]; face++) {
        const int cell = boundary_cell[face];
        double leaving[5], sweep;
        if (is_wall[face])
            wall(boundary_normal[face], q[cell], leaving, &sweep);
        else
            farfield(boundary_normal[face], q[cell], far, leaving, &sweep);
        add(1, 5, &cell, leaving, outflow);
        swept[cell] += sweep;
    }
}

static void advance_all(double (*restrict state)[5], double (*restrict leaving)[5],
                        double *restrict sweep)
{
    for (int64_t cell = 0; cell < mesh.size[CELLS]; cell++)
        advance(state[cell], leaving[cell], &sweep[cell]);
}

__attribute__((noinline, flatten)) static void step(void)
{
    all_fluxes();
    advance_all(q, outflow, swept);
}

int main(int argc, char **argv)
{
    const long steps = begin_run(argc, argv);
    load(argv[2]);
    free_stream(far);
    for (int64_t cell = 0; cell < mesh.size[CELLS]; cell++)
        start(far, centre[cell], q[cell]);

    const double began = seconds_now();
    for (long done = 0; done < steps; done++)
        step();
    const double seconds = seconds_now() - began;

    double unrest = 0;
    for (int64_t cell = 0; cell < mesh.size[CELLS]; cell++)
        measure(far, q[cell], &unrest);
    printf("unrest=%.17g seconds=%g\n", unrest, seconds);
    return 0;
}
