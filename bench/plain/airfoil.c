/* plain-airfoil STEPS MESH. Yoke only reads the mesh, which stays in the file's order. */
#include <string.h>

#include "bench/plain/plain.h"
#include "yoke.h"

static const double gam = 1.4F, cfl = 0.9F, eps = 0.05F, mach = 0.4F;

#include "examples/airfoil/kernels.c" /* NOLINT(bugprone-suspicious-include): to inline the same kernels */

static int64_t nodes, cells, faces, boundary;
static int (*cell_nodes)[4], (*face_nodes)[2], (*face_cells)[2], (*boundary_nodes)[2],
    *boundary_cell, *is_wall;
static double (*x)[2], (*q)[4], (*q0)[4], (*res)[4], *adt, far[4];

static yoke_status read_walls(yoke_engine *engine)
{
    yoke_field *flags;
    yoke_step *mark;
    YOKE_TRY(yoke_add_source_text(engine, "mark.c", "void mark(int *flag) { *flag = 1; }"));
    YOKE_TRY(yoke_add_field(engine, "flags", "boundary", YOKE_INT, 1, &flags));
    YOKE_TRY(yoke_add_loop(engine, "mark", "boundary[wall]", NULL, "write flags", &mark));
    YOKE_TRY(yoke_run(mark));
    return yoke_read(flags, YOKE_INT, boundary, is_wall = zeros(boundary, sizeof(int)));
}

#define READ_MAP(map, rows)                                                    \
    yoke_read_map(engine, #map, YOKE_INT, (rows) * (int64_t)sizeof *(map) / 4, \
                  (map) = zeros(rows, sizeof *(map)))

static yoke_status read_mesh(yoke_engine *engine, const char *path)
{
    yoke_field *coordinates;
    YOKE_TRY(yoke_add_mesh(engine, path));
    YOKE_TRY(yoke_set_size(engine, "nodes", &nodes));
    YOKE_TRY(yoke_set_size(engine, "cells", &cells));
    YOKE_TRY(yoke_set_size(engine, "faces", &faces));
    YOKE_TRY(yoke_set_size(engine, "boundary", &boundary));
    YOKE_TRY(READ_MAP(cell_nodes, cells));
    YOKE_TRY(READ_MAP(face_nodes, faces));
    YOKE_TRY(READ_MAP(face_cells, faces));
    YOKE_TRY(READ_MAP(boundary_nodes, boundary));
    YOKE_TRY(READ_MAP(boundary_cell, boundary));
    YOKE_TRY(yoke_find_field(engine, "x", &coordinates));
    YOKE_TRY(yoke_read(coordinates, YOKE_DOUBLE, 2 * nodes, x = zeros(nodes, sizeof *x)));
    return read_walls(engine);
}

#define PLACE(node)            \
    {                          \
        x[node][0], x[node][1] \
    }
#define STATE(cell)                                    \
    {                                                  \
        q[cell][0], q[cell][1], q[cell][2], q[cell][3] \
    }

static void all_radii(void)
{
    for (int64_t cell = 0; cell < cells; cell++) {
        const int *node = cell_nodes[cell];
        radius((const double[4][2]){PLACE(node[0]), PLACE(node[1]), PLACE(node[2]), PLACE(node[3])},
               q[cell], &adt[cell]);
    }
}

static void all_fluxes(void)
{
    for (int64_t face = 0; face < faces; face++) {
        const int *node = face_nodes[face], a = face_cells[face][0], b = face_cells[face][1];
        double change[2][4] = {{-0.0, -0.0, -0.0, -0.0}, {-0.0, -0.0, -0.0, -0.0}};
        flux((const double[2][2]){PLACE(node[0]), PLACE(node[1])},
             (const double[2][4]){STATE(a), STATE(b)}, (const double[]){adt[a], adt[b]}, change);
        for (int k = 0; k < 4; k++)
            res[a][k] += change[0][k];
        for (int k = 0; k < 4; k++)
            res[b][k] += change[1][k];
    }
    for (int64_t face = 0; face < boundary; face++) {
        const int *node = boundary_nodes[face], cell = boundary_cell[face];
        const double ends[2][2] = {PLACE(node[0]), PLACE(node[1])};
        double change[4] = {0};
        if (is_wall[face])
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
    for (int64_t cell = 0; cell < cells; cell++) {
        double change = -0.0;
        advance((const double *)before[cell], &pace[cell], state[cell], residual[cell], &change);
        total += change;
    }
    return total;
}

__attribute__((flatten)) static double step(void)
{
    double change = 0;
    for (int64_t cell = 0; cell < cells; cell++)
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
    yoke_engine *engine;
    if (yoke_open(&engine) != YOKE_OK || read_mesh(engine, argv[2]) != YOKE_OK) {
        fprintf(stderr, "%s\n", yoke_message(engine));
        return 1;
    }
    yoke_close(engine);
    q = zeros(cells, sizeof *q);
    q0 = zeros(cells, sizeof *q0);
    res = zeros(cells, sizeof *res);
    adt = zeros(cells, sizeof *adt);
    free_stream(far);
    for (int64_t cell = 0; cell < cells; cell++)
        memcpy(q[cell], far, sizeof far);

    double change = 0;
    const double began = seconds_now();
    for (long done = 0; done < steps; done++)
        change = step();
    printf("answer=%.17g seconds=%g\n", sqrt(change / (double)cells), seconds_now() - began);
    return 0;
}
