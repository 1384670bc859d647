/* Lets HIP 5's headers for NVIDIA cards compile against CUDA 13, which dropped some of what they
 * wrap. Of the five device properties that are gone, four read as 0. It needs -fms-extensions. */
#ifndef PLUGINS_HIP_NVIDIA_H
#define PLUGINS_HIP_NVIDIA_H
#pragma GCC system_header

#include <cuda.h>
#include <cuda_runtime_api.h>
#include <hip/hip_version.h>

#if CUDA_VERSION >= 13000 && HIP_VERSION_MAJOR < 7
#define cudaMemAdvise(...) cudaErrorNotSupported
#define cudaMemPrefetchAsync(...) cudaErrorNotSupported
#define cudaBindTexture(...) cudaErrorNotSupported
#define cudaBindTexture2D(...) cudaErrorNotSupported
#define cudaGetTextureAlignmentOffset(...) cudaErrorNotSupported
#define cudaLaunchCooperativeKernelMultiDevice(...) cudaErrorNotSupported
#undef cuCtxCreate
#define cuCtxCreate(c, f, d) cuCtxCreate_v4(c, NULL, f, d)
#define cudaDevAttrCooperativeMultiDeviceLaunch cudaDevAttrCooperativeLaunch
struct older_properties {
    union {
        struct cudaDeviceProp real;
        struct cudaDeviceProp;
    };
    int clockRate, memoryClockRate, computeMode, cooperativeMultiDeviceLaunch,
        kernelExecTimeoutEnabled;
};
static inline cudaError_t get_older_properties(struct older_properties *p, int d)
{
    *p = (struct older_properties){0};
    const cudaError_t e =
        cudaDeviceGetAttribute(&p->memoryClockRate, cudaDevAttrMemoryClockRate, d);
    return e != cudaSuccess ? e : cudaGetDeviceProperties(&p->real, d);
}
#undef cudaGetDeviceProperties
#define cudaGetDeviceProperties get_older_properties
#define cudaChooseDevice(d, p) cudaChooseDevice(d, &(p)->real)
#define cudaDeviceProp older_properties
#endif

#include <hip/hip_runtime_api.h>

/* HIP 5 shows its graph calls to nvcc alone. */
#define OVER_CUDA(name, parameters, ...)                        \
    static inline hipError_t through_##name parameters          \
    {                                                           \
        return hipCUDAErrorTohipError(cuda##name(__VA_ARGS__)); \
    }
OVER_CUDA(StreamBeginCapture, (hipStream_t s, hipStreamCaptureMode mode), s, mode)
OVER_CUDA(StreamEndCapture, (hipStream_t s, hipGraph_t *graph), s, graph)
OVER_CUDA(GraphInstantiateWithFlags,
          (hipGraphExec_t * made, hipGraph_t graph, unsigned long long flags), made, graph, flags)
OVER_CUDA(GraphLaunch, (hipGraphExec_t made, hipStream_t s), made, s)
OVER_CUDA(GraphDestroy, (hipGraph_t graph), graph)
OVER_CUDA(GraphExecDestroy, (hipGraphExec_t made), made)
#define hipStreamBeginCapture through_StreamBeginCapture
#define hipStreamEndCapture through_StreamEndCapture
#define hipGraphInstantiateWithFlags through_GraphInstantiateWithFlags
#define hipGraphLaunch through_GraphLaunch
#define hipGraphDestroy through_GraphDestroy
#define hipGraphExecDestroy through_GraphExecDestroy

#endif
