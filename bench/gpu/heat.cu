#include "bench/gpu/cube.cuh"

using Layout = Cube<double, 1>;

__constant__ int n;

#define KERNELS "examples/heat/kernels.c"
#include "bench/gpu/device_kernels.cuh"

__global__ void start_all(double *u)
{
    const Node node = first_node(1);
    const long index[] = {node.i, node.j, node.k};
    if (node.is_within(n))
        kernel::start(index, u + AT(node.i, node.j, node.k));
}

SWEEPING void diffuse_all(const double *__restrict__ u, double *__restrict__ next)
{
    const Node node = first_node(DEPTH);
    if (!node.is_within(n))
        return;
    const long first = AT(node.i, node.j, node.k);
#pragma unroll
    for (int i = 0; i < DEPTH; i++)
        kernel::diffuse(u + first + AT(i, 0, 0), next + first + AT(i, 0, 0));
}

__global__ void measure_all(const double *u, double *energy)
{
    const Node node = first_node(1);
    double mine = 0;
    if (node.is_within(n))
        kernel::measure(u + AT(node.i, node.j, node.k), &mine);
    add_block_sum(mine, energy);
}

int main(int argc, char **argv)
{
    require(argc == 3 && is_side(atoi(argv[2])), "cuda-heat STEPS SIDE, one of 32, 64 ... 384");
    const int steps = atoi(argv[1]), side = atoi(argv[2]);
    CHECK(cudaMemcpyToSymbol(n, &side, sizeof side));
    double *u = Layout::allocate(), *next = Layout::allocate(), *energy = device_zeros<double>(1);
    const auto step = [&](const Sweep &sweep) {
        const auto diffuse = VERSION(diffuse_all, sweep);
        diffuse<<<sweep.grid(side), sweep.block>>>(u, next);
        std::swap(u, next);
    };
    const Sweep best = fastest(all_sweeps(), 3, step);

    const double began = seconds_now();
    start_all<<<SIMPLE_SWEEP.grid(side), SIMPLE_SWEEP.block>>>(u);
    for (int done = 0; done < steps; done++)
        step(best);
    measure_all<<<SIMPLE_SWEEP.grid(side), SIMPLE_SWEEP.block>>>(u, energy);
    const double answer = fetch(energy);
    print_result(answer, seconds_now() - began, best);
    return 0;
}
