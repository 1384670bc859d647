/* Airfoil's loops, a thread to an element. A state is stored component by component. */
#ifndef BENCH_GPU_AIRFOIL_LOOPS_CUH
#define BENCH_GPU_AIRFOIL_LOOPS_CUH

#include "bench/gpu/plain.cuh"

constexpr double gam = 1.4F, cfl = 0.9F, eps = 0.05F, mach = 0.4F;

#define KERNELS "examples/airfoil/kernels.c"
#include "bench/gpu/device_kernels.cuh"

__device__ inline void load_place(const double2 *x, int node, double place[2])
{
    const double2 both = x[node];
    place[0] = both.x;
    place[1] = both.y;
}

__device__ inline void load_state(const double *field, int cells, int cell, double state[4])
{
    for (int k = 0; k < 4; k++)
        state[k] = field[k * cells + cell];
}

__device__ inline void store_state(double *field, int cells, int cell, const double state[4])
{
    for (int k = 0; k < 4; k++)
        field[k * cells + cell] = state[k];
}

__device__ inline void add_state(double *field, int cells, int cell, const double state[4])
{
    for (int k = 0; k < 4; k++)
        atomicAdd(&field[k * cells + cell], state[k]);
}

__global__ void start_all(int cells, double *q)
{
    const int cell = thread_number();
    if (cell >= cells)
        return;
    double far[4], state[4];
    long counted;
    kernel::free_stream(far);
    kernel::start(far, state, &counted);
    store_state(q, cells, cell, state);
}

__global__ void keep_all(int cells, const double *__restrict__ q, double *__restrict__ q0)
{
    const int cell = thread_number();
    if (cell >= cells)
        return;
    double state[4], kept[4];
    load_state(q, cells, cell, state);
    kernel::keep(state, kept);
    store_state(q0, cells, cell, kept);
}

/* Also clears the total that advance_all adds to, which saves a launch. */
__global__ void radius_all(int cells, const int4 *__restrict__ cell_nodes,
                           const double2 *__restrict__ x, const double *__restrict__ q,
                           double *__restrict__ adt, double *__restrict__ change)
{
    const int cell = thread_number();
    if (cell >= cells)
        return;
    const int4 nodes = cell_nodes[cell];
    double corners[4][2], state[4];
    load_place(x, nodes.x, corners[0]);
    load_place(x, nodes.y, corners[1]);
    load_place(x, nodes.z, corners[2]);
    load_place(x, nodes.w, corners[3]);
    load_state(q, cells, cell, state);
    kernel::radius(corners, state, &adt[cell]);
    if (cell == 0)
        *change = 0;
}

/* Aligned, so that one load brings it. */
struct alignas(16) Face {
    int nodes[2], cells[2];
};

__global__ void flux_all(int count, const Face *__restrict__ faces, int cells,
                         const double2 *__restrict__ x, const double *__restrict__ q,
                         const double *__restrict__ adt, double *__restrict__ res)
{
    if (thread_number() >= count)
        return;
    const Face face = faces[thread_number()];
    double ends[2][2], states[2][4], paces[2];
    double gains[2][4] = {{-0.0, -0.0, -0.0, -0.0}, {-0.0, -0.0, -0.0, -0.0}};
    for (int side = 0; side < 2; side++) {
        load_place(x, face.nodes[side], ends[side]);
        load_state(q, cells, face.cells[side], states[side]);
        paces[side] = adt[face.cells[side]];
    }
    kernel::flux(ends, states, paces, gains);
    for (int side = 0; side < 2; side++)
        add_state(res, cells, face.cells[side], gains[side]);
}

struct alignas(16) BoundaryFace {
    int nodes[2], cell, is_wall;
};

/* The wall and the far field in one launch, as in OP2. */
__global__ void boundary_all(int count, const BoundaryFace *__restrict__ faces, int cells,
                             const double2 *__restrict__ x, const double *__restrict__ q,
                             const double *__restrict__ adt, double *__restrict__ res)
{
    if (thread_number() >= count)
        return;
    const BoundaryFace face = faces[thread_number()];
    double ends[2][2], state[4], far[4], gain[4] = {0};
    for (int side = 0; side < 2; side++)
        load_place(x, face.nodes[side], ends[side]);
    load_state(q, cells, face.cell, state);
    kernel::free_stream(far);
    if (face.is_wall)
        kernel::wall(ends, state, gain);
    else
        kernel::farfield(ends, state, &adt[face.cell], far, gain);
    add_state(res, cells, face.cell, gain);
}

__global__ void advance_all(int cells, const double *__restrict__ q0,
                            const double *__restrict__ adt, double *__restrict__ q,
                            double *__restrict__ res, double *__restrict__ change)
{
    const int cell = thread_number();
    double mine = 0;
    if (cell < cells) {
        double before[4], state[4], residual[4];
        load_state(q0, cells, cell, before);
        load_state(res, cells, cell, residual);
        kernel::advance(before, &adt[cell], state, residual, &mine);
        store_state(q, cells, cell, state);
        store_state(res, cells, cell, residual);
    }
    add_block_sum(mine, change);
}

#endif
