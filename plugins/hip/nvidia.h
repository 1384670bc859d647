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

#endif
