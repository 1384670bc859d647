#include "bench/gpu/cube.cuh"

using real = float;
using Layout = Cube<real, 4>;

constexpr int EARS = 5;
constexpr double h = 10, dt = 0.0015;
__constant__ int nz;
__constant__ double shot[3] = {203.3, 177.4, 131.7};
__constant__ double ears[EARS][3] = {{171.3, 183.9, 122.4},
                                     {236.8, 151.2, 143.7},
                                     {208.1, 194.6, 187.2},
                                     {152.5, 228.3, 158.9},
                                     {197.7, 169.4, 4.6}};

#define KERNELS "examples/wave/kernels.c"
#include "bench/gpu/device_kernels.cuh"

__global__ void medium_all(real *m)
{
    const Node node = first_node(1);
    const long index[] = {node.i, node.j, node.k};
    if (node.is_within(nz))
        kernel::medium(index, m + AT(node.i, node.j, node.k));
}

SWEEPING void propagate_all(const real *__restrict__ u, const real *__restrict__ m,
                            real *__restrict__ old)
{
    const Node node = first_node(DEPTH);
    if (!node.is_within(nz))
        return;
    const long first = AT(node.i, node.j, node.k);
#pragma unroll
    for (int i = 0; i < DEPTH; i++) {
        const long at = first + AT(i, 0, 0);
        kernel::propagate(u + at, m + at, old + at);
    }
}

/* Finds one of the eight nodes around a point, and returns its weight. */
__device__ double corner(const double point[3], int which, int *at)
{
    double share = 1;
    int node[3];
    for (int axis = 0; axis < 3; axis++) {
        node[axis] = (int)(point[axis] / h) + (which >> axis & 1);
        share *= 1 - fabs(point[axis] / h - node[axis]);
    }
    *at = AT(node[0], node[1], node[2]);
    return share;
}

__device__ real sample(const real *field, const double point[3])
{
    double sum = 0;
    for (int which = 0; which < 8; which++) {
        int at;
        const double share = corner(point, which, &at);
        sum += share * field[at];
    }
    return (real)sum;
}

/* One block of eight threads: each takes a corner of the shot, and then an ear. */
__global__ void shoot_and_listen(long step, const real *m, real *u, real *heard)
{
    const int thread = threadIdx.x;
    const real medium = sample(m, shot);
    real pulse;
    kernel::shoot(&step, &medium, &pulse);
    int at;
    const double share = corner(shot, thread, &at);
    u[at] += (real)(share * pulse);
    __syncthreads();
    if (thread >= EARS)
        return;
    const real sound = sample(u, ears[thread]);
    kernel::listen(&sound, heard + thread);
}

__global__ void measure_all(const real *u, double *l2)
{
    const Node node = first_node(1);
    double mine = 0, low, high;
    if (node.is_within(nz))
        kernel::measure(u + AT(node.i, node.j, node.k), &mine, &low, &high);
    add_block_sum(mine, l2);
}

int main(int argc, char **argv)
{
    require(argc == 3 && is_side(atoi(argv[2])), "cuda-wave STEPS SIDE, one of 32, 64 ... 384");
    const int steps = atoi(argv[1]), side = atoi(argv[2]);
    CHECK(cudaMemcpyToSymbol(nz, &side, sizeof side));
    real *u = Layout::allocate(), *old = Layout::allocate(), *m = Layout::allocate();
    real *heard = device_zeros<real>(EARS);
    double *l2 = device_zeros<double>(1);
    const auto advance = [&](const Sweep &sweep) {
        const auto propagate = VERSION(propagate_all, sweep);
        propagate<<<sweep.grid(side), sweep.block>>>(u, m, old);
        std::swap(u, old);
    };
    const Sweep best = fastest(all_sweeps(), 3, advance); /* all stays zero without the shot */

    const double began = seconds_now();
    medium_all<<<SIMPLE_SWEEP.grid(side), SIMPLE_SWEEP.block>>>(m);
    for (long step = 1; step <= steps; step++) {
        advance(best);
        shoot_and_listen<<<1, 8>>>(step, m, u, heard);
    }
    measure_all<<<SIMPLE_SWEEP.grid(side), SIMPLE_SWEEP.block>>>(u, l2);
    const double answer = sqrt(fetch(l2));
    print_result(answer, seconds_now() - began, best);
    return 0;
}
