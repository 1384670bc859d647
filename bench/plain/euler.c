/* plain-euler STEPS MESH, for a mesh of triangles */
#include "bench/mesh_file.h"
#include "bench/plain/plain.h"
#include "bench/plain/rows.h"

enum {
    mesh_cell_arity = 3
};

#define gamma 1.4 /* math.h has a function of this name */
static const double mach = 0.8, angle = 1.25, chord = 1, cfl = 1.2;
static const double ripple = 0.02, damping = 0.005, memory = 50;

#include "examples/euler/kernels.c" /* NOLINT(bugprone-suspicious-include): to inline the same kernels */

static struct mesh_file mesh;
static int (*cell_nodes)[3], (*face_cells)[2], *boundary_cell, *is_wall;
static double (*x)[2], (*centre)[2], (*face_normal)[2], (*face_centre)[2];
static double (*boundary_normal)[2], (*boundary_centre)[2], (*force)[2];
static double (*flow)[4], (*slope)[8], (*matrix)[3], (*low)[4], (*high)[4];
static double (*before)[4], (*average)[4], (*outflow)[4], *pace, far[4];

#define EACH(element, set) for (int64_t element = 0; (element) < mesh.size[set]; (element)++)

/* For loops whose elements don't depend on each other. Clang does not know the pragma. */
#ifdef __clang__
#define EACH_ALONE EACH
#else
#define EACH_ALONE(element, set) _Pragma("GCC ivdep") EACH (element, set)
#endif

static void load(const char *path)
{
    mesh = open_mesh(path);
    order_well(&mesh, 3);
    cell_nodes = read_map(&mesh, "cell_nodes", CELLS, NODES, 3);
    face_cells = read_map(&mesh, "face_cells", FACES, CELLS, 2);
    boundary_cell = read_map(&mesh, "boundary_cell", BOUNDARY, CELLS, 1);
    x = read_field(&mesh, "x", NODES);
    centre = read_field(&mesh, "centre", CELLS);
    face_normal = read_field(&mesh, "face_normal", FACES);
    face_centre = read_field(&mesh, "face_centre", FACES);
    boundary_normal = read_field(&mesh, "boundary_normal", BOUNDARY);
    boundary_centre = read_field(&mesh, "boundary_centre", BOUNDARY);
    is_wall = read_walls(&mesh, "boundary[airfoil]");
    close_mesh(&mesh);
}

static void make_fields(void)
{
    const int64_t cells = mesh.size[CELLS];
    flow = zeros(cells, sizeof *flow);
    slope = zeros(cells, sizeof *slope);
    matrix = zeros(cells, sizeof *matrix);
    before = zeros(cells, sizeof *before);
    average = zeros(cells, sizeof *average);
    outflow = zeros(cells, sizeof *outflow);
    pace = zeros(cells, sizeof *pace);
    low = zeros(mesh.size[NODES], sizeof *low);
    high = zeros(mesh.size[NODES], sizeof *high);
    force = zeros(mesh.size[BOUNDARY], sizeof *force);
}

static void start_all(void)
{
    free_stream(far);
    EACH (cell, CELLS)
        start(far, flow[cell], average[cell]);
    EACH (face, FACES) {
        double centres[2][2], terms[2][3] = {0};
        gather(2, 2, face_cells[face], centre, centres);
        fit_matrix(centres, terms);
        add(2, 3, face_cells[face], terms, matrix);
    }
}

static void begin_all(void)
{
    EACH_ALONE (cell, CELLS) {
        double corners[3][2];
        gather(3, 2, cell_nodes[cell], x, corners);
        begin_step(corners, flow[cell], before[cell], &pace[cell]);
    }
    EACH_ALONE (cell, CELLS)
        damp(before[cell], average[cell]);
}

static void widen(double *restrict least, double *restrict most, const double *restrict lower,
                  const double *restrict upper)
{
    for (int k = 0; k < 4; k++) {
        least[k] = fmin(least[k], lower[k]);
        most[k] = fmax(most[k], upper[k]);
    }
}

static void all_bounds(void)
{
    EACH_ALONE (node, NODES)
        clear_bounds(low[node], high[node]);
    EACH (cell, CELLS) {
        double lows[3][4], highs[3][4];
        bounds(flow[cell], lows, highs);
        for (int i = 0; i < 3; i++)
            widen(low[cell_nodes[cell][i]], high[cell_nodes[cell][i]], lows[i], highs[i]);
    }
}

static void all_slopes(void)
{
    EACH (face, FACES) {
        double centres[2][2], flows[2][4], terms[2][8];
        gather(2, 2, face_cells[face], centre, centres);
        gather(2, 4, face_cells[face], flow, flows);
        clear(2, 8, terms);
        differences(centres, flows, terms);
        add(2, 8, face_cells[face], terms, slope);
    }
    EACH_ALONE (cell, CELLS)
        fit(matrix[cell], slope[cell]);
    EACH_ALONE (cell, CELLS) {
        double corners[3][2], lows[3][4], highs[3][4];
        gather(3, 2, cell_nodes[cell], x, corners);
        gather(3, 4, cell_nodes[cell], low, lows);
        gather(3, 4, cell_nodes[cell], high, highs);
        limit(corners, lows, highs, centre[cell], flow[cell], slope[cell]);
    }
}

static void all_fluxes(void)
{
    EACH (face, FACES) {
        double centres[2][2], flows[2][4], slopes[2][8], leaving[2][4];
        gather(2, 2, face_cells[face], centre, centres);
        gather(2, 4, face_cells[face], flow, flows);
        gather(2, 8, face_cells[face], slope, slopes);
        clear(2, 4, leaving);
        flux(face_normal[face], face_centre[face], centres, flows, slopes, leaving);
        add(2, 4, face_cells[face], leaving, outflow);
    }
    EACH (face, BOUNDARY) {
        const int cell = boundary_cell[face];
        double leaving[4];
        if (is_wall[face])
            wall(boundary_normal[face], boundary_centre[face], centre[cell], flow[cell],
                 slope[cell], leaving, force[face]);
        else
            farfield(boundary_normal[face], flow[cell], far, leaving);
        add(1, 4, &cell, leaving, outflow);
    }
}

__attribute__((noinline, flatten)) static void step(void)
{
    begin_all();
    for (long stage = 1; stage <= 2; stage++) {
        all_bounds();
        all_slopes();
        all_fluxes();
        EACH_ALONE (cell, CELLS)
            advance(&stage, before[cell], &pace[cell], flow[cell], outflow[cell], slope[cell]);
    }
}

static void report(void)
{
    double residual = 0, lift = 0, drag = 0;
    EACH (cell, CELLS) {
        double own;
        change(before[cell], flow[cell], &own);
        residual = fmax(residual, own);
    }
    EACH (face, BOUNDARY) {
        double own_lift, own_drag;
        coefficients(force[face], far, &own_lift, &own_drag);
        lift += own_lift;
        drag += own_drag;
    }
    printf("residual=%.17g lift=%.17g drag=%.17g\n", residual, lift, drag);
}

int main(int argc, char **argv)
{
    const long steps = begin_run(argc, argv);
    load(argv[2]);
    make_fields();
    start_all();

    const double began = seconds_now();
    for (long done = 0; done < steps; done++)
        step();
    printf("seconds=%g\n", seconds_now() - began);
    report();
    return 0;
}
