/* The names that plugins/gpu uses, for HIP's module API and hipRTC. */
#ifndef PLUGINS_HIP_VENDOR_H
#define PLUGINS_HIP_VENDOR_H

#ifdef __HIP_PLATFORM_NVIDIA__
#include "plugins/hip/nvidia.h"
/* There HIP is inline functions over CUDA's libraries, so there is nothing to look up. */
#define VENDOR_IS_LINKED
#define VENDOR_USUAL_ARCH "sm_80"
#define VENDOR_BLOCKING "CUDA_LAUNCH_BLOCKING=1"
#else
#include <hip/hip_runtime_api.h>
#define VENDOR_USUAL_ARCH "gfx90a"
#define VENDOR_BLOCKING "AMD_SERIALIZE_KERNEL=3"
#if HIP_VERSION_MAJOR < 6
#define VENDOR_COMPILES_ALONE /* hipRTC crashes if two threads call it at once */
#endif
#endif
#include <hip/hiprtc.h>

#define VENDOR_PLUGIN "hip"
#define VENDOR_DRIVER "the HIP runtime"
#define VENDOR_COMPILER "hipRTC"

typedef hipError_t gpu_result;
typedef hipStream_t gpu_stream;
typedef hipEvent_t gpu_event;
typedef hipModule_t gpu_module;
typedef hipFunction_t gpu_function;
typedef hipGraph_t gpu_graph;
typedef hipGraphExec_t gpu_executable;
typedef hiprtcResult gpu_compiler_result;
typedef hiprtcProgram gpu_program;

struct context {
    int device, callers;
};

#define GPU_OUT_OF_MEMORY hipErrorOutOfMemory
#define GPU_NOT_READY hipErrorNotReady
#define GPU_STREAM_NON_BLOCKING hipStreamNonBlocking
#define GPU_EVENT_UNTIMED hipEventDisableTiming
#define GPU_CAPTURE_THIS_THREAD hipStreamCaptureModeThreadLocal
#define GPU_PINNED (hipHostMallocPortable | hipHostMallocMapped)
#define GPU_MOST_THREADS HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
#define GPU_BAD_CODE HIPRTC_ERROR_COMPILATION
#define GPU_BAD_OPTION HIPRTC_ERROR_INVALID_OPTION

#define RANGE_BEGIN(name) ((void)(name))
#define RANGE_END() ((void)0)

#define DRIVER_FUNCTIONS(X)                                          \
    X(init, hipInit)                                                 \
    X(device_count, hipGetDeviceCount)                               \
    X(memory_info, hipMemGetInfo)                                    \
    X(pinned_allocate, hipHostMalloc)                                \
    X(pinned_free, hipHostFree)                                      \
    X(stream_create, hipStreamCreateWithPriority)                    \
    X(stream_destroy, hipStreamDestroy)                              \
    X(stream_synchronize, hipStreamSynchronize)                      \
    X(stream_wait, hipStreamWaitEvent)                               \
    X(event_create, hipEventCreateWithFlags)                         \
    X(event_destroy, hipEventDestroy)                                \
    X(event_record, hipEventRecord)                                  \
    X(event_query, hipEventQuery)                                    \
    X(event_synchronize, hipEventSynchronize)                        \
    X(event_elapsed, hipEventElapsedTime)                            \
    X(module_load, hipModuleLoadData)                                \
    X(module_unload, hipModuleUnload)                                \
    X(module_function, hipModuleGetFunction)                         \
    X(function_attribute, hipFuncGetAttribute)                       \
    X(occupancy, hipModuleOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(launch, hipModuleLaunchKernel)                                 \
    X(capture_begin, hipStreamBeginCapture)                          \
    X(capture_end, hipStreamEndCapture)                              \
    X(graph_instantiate, hipGraphInstantiateWithFlags)               \
    X(graph_launch, hipGraphLaunch)                                  \
    X(graph_destroy, hipGraphDestroy)                                \
    X(executable_destroy, hipGraphExecDestroy)                       \
    /* The rest are for this folder alone. */                        \
    X(version, hipRuntimeGetVersion)                                 \
    X(error_name, hipGetErrorName)                                   \
    X(error_text, hipGetErrorString)                                 \
    X(device_properties, hipGetDeviceProperties)                     \
    X(device_get, hipGetDevice)                                      \
    X(device_set, hipSetDevice)                                      \
    X(allocate, hipMalloc)                                           \
    X(free, hipFree)                                                 \
    X(set, hipMemsetAsync)                                           \
    X(copy_1d, hipMemcpyAsync)                                       \
    X(copy_2d, hipMemcpy2DAsync)                                     \
    X(copy_3d, hipMemcpy3DAsync)

#define COMPILER_FUNCTIONS(X)            \
    X(version, hiprtcVersion)            \
    X(error_text, hiprtcGetErrorString)  \
    X(create, hiprtcCreateProgram)       \
    X(destroy, hiprtcDestroyProgram)     \
    X(compile, hiprtcCompileProgram)     \
    X(log_size, hiprtcGetProgramLogSize) \
    X(log, hiprtcGetProgramLog)          \
    X(code_size, hiprtcGetCodeSize)      \
    X(code, hiprtcGetCode)

#endif
