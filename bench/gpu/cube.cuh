/* A cube of nodes with zeros around it, and the ways of sweeping it. Its strides are always those
 * of the largest cube, so that a stencil's offsets are constants. */
#ifndef BENCH_GPU_CUBE_CUH
#define BENCH_GPU_CUBE_CUH

#include "bench/gpu/plain.cuh"

constexpr int LARGEST_SIDE = 384, DEEPEST = 32;

/* Each row starts on a cache line. The line before it is its halo, and that of the row before. */
template <class T, int HALO> struct Cube {
    static constexpr int LINE = 128 / sizeof(T), ROW = LARGEST_SIDE + LINE;
    static constexpr int PLANE = ROW * (LARGEST_SIDE + 2 * HALO);
    static constexpr int ORIGIN = HALO * (PLANE + ROW) + LINE;
    static constexpr size_t SPAN = (size_t)PLANE * (LARGEST_SIDE + 2 * HALO) + LINE;

    /* Points at node (0, 0, 0). */
    static T *allocate()
    {
        return device_zeros<T>(SPAN) + ORIGIN;
    }
};

/* A program says which cube `Layout` is. */
#define AT(i, j, k) ((i)*Layout::PLANE + (j)*Layout::ROW + (k))

inline bool is_side(long side)
{
    return side > 0 && side <= LARGEST_SIDE && side % DEEPEST == 0;
}

/* A thread takes `depth` nodes along the outermost axis, and keeps what they share in registers. */
struct Sweep {
    int depth;
    dim3 block;
    bool is_roomy; /* allows 64 registers, where the compiler would stop at 32 */

    dim3 grid(int side) const
    {
        return dim3(blocks_for(side, block.x), blocks_for(side, block.y), side / depth);
    }
};

inline std::vector<Sweep> all_sweeps()
{
    std::vector<Sweep> sweeps;
    for (int depth = 1; depth <= DEEPEST; depth *= 2)
        for (dim3 block : {dim3(32, 4), dim3(32, 8), dim3(32, 16), dim3(64, 4), dim3(64, 8),
                           dim3(128, 1), dim3(128, 2), dim3(128, 4)})
            for (bool is_roomy : {false, true})
                sweeps.push_back({depth, block, is_roomy});
    return sweeps;
}

/* SWEEPING begins a kernel that has a version for each sweep, and VERSION picks one. */
#define SWEEPING \
    template <int DEPTH, bool IS_ROOMY> __global__ __launch_bounds__(512, IS_ROOMY ? 2 : 0)
#define VERSION(name, sweep) \
    ((sweep).is_roomy ? OF_DEPTH(name, (sweep).depth, true) : OF_DEPTH(name, (sweep).depth, false))
#define OF_DEPTH(name, depth, is_roomy)   \
    ((depth) == 1    ? name<1, is_roomy>  \
     : (depth) == 2  ? name<2, is_roomy>  \
     : (depth) == 4  ? name<4, is_roomy>  \
     : (depth) == 8  ? name<8, is_roomy>  \
     : (depth) == 16 ? name<16, is_roomy> \
                     : name<DEEPEST, is_roomy>)

/* For the loops before and after the time steps. */
const Sweep SIMPLE_SWEEP = {1, dim3(32, 8), false};

struct Node {
    int i, j, k;

    __device__ bool is_within(int side) const
    {
        return j < side && k < side;
    }
};

__device__ inline Node first_node(int depth)
{
    return {(int)blockIdx.z * depth, (int)(blockIdx.y * blockDim.y + threadIdx.y), thread_number()};
}

inline void print_result(double answer, double seconds, const Sweep &sweep)
{
    printf("answer=%.17g seconds=%g block=%ux%u depth=%d roomy=%d\n", answer, seconds,
           sweep.block.x, sweep.block.y, sweep.depth, sweep.is_roomy);
}

#endif
