/* What the plain CUDA programs share. Each tunes itself, and then prints its answer and the
 * seconds from its first kernel to its last result, which is what Yoke's `seconds.program` spans.
 */
#ifndef BENCH_GPU_PLAIN_CUH
#define BENCH_GPU_PLAIN_CUH

#include <cuda_runtime.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <utility>
#include <vector>

#include "bench/clock.h"

#define CHECK(call) check(call, #call)

inline void check(cudaError_t error, const char *call)
{
    if (error == cudaSuccess)
        return;
    fprintf(stderr, "%s: %s\n", call, cudaGetErrorString(error));
    exit(1);
}

/* A launch's error stays until it is asked for, so this checks all launches since the last call. */
inline void finish()
{
    CHECK(cudaGetLastError());
    CHECK(cudaDeviceSynchronize());
}

inline void require(bool holds, const char *usage)
{
    if (holds)
        return;
    fprintf(stderr, "usage: %s\n", usage);
    exit(2);
}

template <class T> T *device_zeros(size_t count)
{
    T *memory;
    CHECK(cudaMalloc(&memory, count * sizeof(T)));
    CHECK(cudaMemset(memory, 0, count * sizeof(T)));
    return memory;
}

template <class T> T *upload(const void *values, size_t count)
{
    T *memory = device_zeros<T>(count);
    CHECK(cudaMemcpy(memory, values, count * sizeof(T), cudaMemcpyHostToDevice));
    return memory;
}

template <class T> T fetch(const T *on_device)
{
    T value;
    CHECK(cudaGetLastError());
    CHECK(cudaMemcpy(&value, on_device, sizeof value, cudaMemcpyDeviceToHost));
    return value;
}

inline unsigned blocks_for(long count, long each)
{
    return (unsigned)((count + each - 1) / each);
}

/* The choice with which `run` is fastest. */
template <class Choice, class Run>
Choice fastest(const std::vector<Choice> &choices, int repeats, Run run)
{
    Choice best = choices.front();
    double least = INFINITY;
    for (const Choice &choice : choices) {
        run(choice); /* loads its kernels */
        finish();
        const double began = seconds_now();
        for (int done = 0; done < repeats; done++)
            run(choice);
        finish();
        const double seconds = seconds_now() - began;
        if (seconds < least) {
            least = seconds;
            best = choice;
        }
    }
    return best;
}

__device__ inline int thread_number()
{
    return blockIdx.x * blockDim.x + threadIdx.x;
}

__device__ inline double warp_sum(double value)
{
    for (int distance = 16; distance > 0; distance /= 2)
        value += __shfl_down_sync(0xffffffff, value, distance);
    return value;
}

/* Every thread of a block must call this, and the block must be whole warps. */
__device__ inline void add_block_sum(double value, double *total)
{
    __shared__ double of_warp[32];
    const unsigned thread = threadIdx.y * blockDim.x + threadIdx.x;
    value = warp_sum(value);
    if (thread % 32 == 0)
        of_warp[thread / 32] = value;
    __syncthreads();
    if (thread >= 32)
        return;
    value = warp_sum(thread < blockDim.x * blockDim.y / 32 ? of_warp[thread] : 0);
    if (thread == 0)
        atomicAdd(total, value);
}

#endif
