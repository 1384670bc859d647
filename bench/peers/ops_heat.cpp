/* The heat example on 384^3 nodes, for OPS to translate and build as its `tiled` target.
 *
 *     heat_tiled STEPS DEPTH OPS_TILING OPS_CACHE_SIZE=8
 *
 * OPS queues DEPTH time steps, and tiles them together. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#define OPS_3D
#include <ops_seq_v2.h>

#include "ops_heat_kernels.h"

#define SIDE 384

static double wall_seconds()
{
    double cpu, wall;
    ops_timers(&cpu, &wall);
    return wall;
}

int main(int argc, const char **argv)
{
    if (argc < 3 || atoi(argv[2]) < 1) {
        fprintf(stderr, "usage: %s STEPS DEPTH [OPS's options]\n", argv[0]);
        return 2;
    }
    const int steps = atoi(argv[1]), depth = atoi(argv[2]);
    ops_init(argc, argv, 1);

    int shape[] = {SIDE, SIDE, SIDE}, origin[] = {0, 0, 0};
    int below[] = {-1, -1, -1}, above[] = {1, 1, 1};
    int inside[] = {0, SIDE, 0, SIDE, 0, SIDE};
    int with_walls[] = {-1, SIDE + 1, -1, SIDE + 1, -1, SIDE + 1};
    int arms[] = {0, 0, 0, -1, 0, 0, 1, 0, 0, 0, -1, 0, 0, 1, 0, 0, 0, -1, 0, 0, 1};
    double *none = NULL, energy = 0;
    ops_block box = ops_decl_block(3, "box");
    ops_dat even = ops_decl_dat(box, 1, shape, origin, below, above, none, "double", "even");
    ops_dat odd = ops_decl_dat(box, 1, shape, origin, below, above, none, "double", "odd");
    ops_stencil here = ops_decl_stencil(3, 1, origin, "here");
    ops_stencil star = ops_decl_stencil(3, 7, arms, "star");
    ops_reduction total = ops_decl_reduction_handle(sizeof(double), "double", "total");
    ops_partition("");

    ops_dat u[] = {even, odd};
    for (int which = 0; which < 2; which++)
        ops_par_loop(clear, "clear", box, 3, with_walls,
                     ops_arg_dat(u[which], 1, here, "double", OPS_WRITE));
    ops_par_loop(start, "start", box, 3, inside, ops_arg_idx(),
                 ops_arg_dat(even, 1, here, "double", OPS_WRITE));
    ops_execute(box->instance);

    const double began = wall_seconds();
    for (int step = 1; step <= steps; step++) {
        ops_par_loop(diffuse, "diffuse", box, 3, inside,
                     ops_arg_dat(u[1 - step % 2], 1, star, "double", OPS_READ),
                     ops_arg_dat(u[step % 2], 1, here, "double", OPS_WRITE));
        if (step % depth == 0 || step == steps)
            ops_execute(box->instance);
    }
    const double seconds = wall_seconds() - began;

    ops_par_loop(measure, "measure", box, 3, inside,
                 ops_arg_dat(u[steps % 2], 1, here, "double", OPS_READ),
                 ops_arg_reduce(total, 1, "double", OPS_INC));
    ops_reduction_result(total, &energy);
    ops_printf("energy=%.17g seconds=%g\n", energy, seconds);
    ops_exit();
    return 0;
}
