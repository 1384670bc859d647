/* The names that plugins/gpu uses, for the CUDA driver API and NVRTC. */
#ifndef PLUGINS_CUDA_VENDOR_H
#define PLUGINS_CUDA_VENDOR_H

#include <cuda.h>
#include <nvrtc.h>
#include <nvtx3/nvToolsExt.h>

#define VENDOR_PLUGIN "cuda"
#define VENDOR_DRIVER "the NVIDIA driver"
#define VENDOR_COMPILER "NVRTC"
#define VENDOR_USUAL_ARCH "sm_80"
#define VENDOR_BLOCKING "CUDA_LAUNCH_BLOCKING=1"

typedef CUresult gpu_result;
typedef CUstream gpu_stream;
typedef CUevent gpu_event;
typedef CUmodule gpu_module;
typedef CUfunction gpu_function;
typedef CUgraph gpu_graph;
typedef CUgraphExec gpu_executable;
typedef nvrtcResult gpu_compiler_result;
typedef nvrtcProgram gpu_program;

struct context {
    CUdevice device;
    CUcontext primary;
};

#define GPU_OUT_OF_MEMORY CUDA_ERROR_OUT_OF_MEMORY
#define GPU_NOT_READY CUDA_ERROR_NOT_READY
#define GPU_STREAM_NON_BLOCKING CU_STREAM_NON_BLOCKING
#define GPU_EVENT_UNTIMED CU_EVENT_DISABLE_TIMING
#define GPU_CAPTURE_THIS_THREAD CU_STREAM_CAPTURE_MODE_THREAD_LOCAL
#define GPU_PINNED (CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP)
#define GPU_MOST_THREADS CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK
#define GPU_BAD_CODE NVRTC_ERROR_COMPILATION
#define GPU_BAD_OPTION NVRTC_ERROR_INVALID_OPTION

#define RANGE_BEGIN(name) nvtxRangePushA(name)
#define RANGE_END() nvtxRangePop()

#define DRIVER_FUNCTIONS(X)                                   \
    X(init, cuInit)                                           \
    X(device_count, cuDeviceGetCount)                         \
    X(memory_info, cuMemGetInfo)                              \
    X(pinned_allocate, cuMemHostAlloc)                        \
    X(pinned_free, cuMemFreeHost)                             \
    X(stream_create, cuStreamCreateWithPriority)              \
    X(stream_destroy, cuStreamDestroy)                        \
    X(stream_synchronize, cuStreamSynchronize)                \
    X(stream_wait, cuStreamWaitEvent)                         \
    X(event_create, cuEventCreate)                            \
    X(event_destroy, cuEventDestroy)                          \
    X(event_record, cuEventRecord)                            \
    X(event_query, cuEventQuery)                              \
    X(event_synchronize, cuEventSynchronize)                  \
    X(event_elapsed, cuEventElapsedTime)                      \
    X(module_load, cuModuleLoadData)                          \
    X(module_unload, cuModuleUnload)                          \
    X(module_function, cuModuleGetFunction)                   \
    X(function_attribute, cuFuncGetAttribute)                 \
    X(occupancy, cuOccupancyMaxActiveBlocksPerMultiprocessor) \
    X(launch, cuLaunchKernel)                                 \
    X(capture_begin, cuStreamBeginCapture)                    \
    X(capture_end, cuStreamEndCapture)                        \
    X(graph_instantiate, cuGraphInstantiateWithFlags)         \
    X(graph_launch, cuGraphLaunch)                            \
    X(graph_destroy, cuGraphDestroy)                          \
    X(executable_destroy, cuGraphExecDestroy)                 \
    /* The rest are for this folder alone. */                 \
    X(error_name, cuGetErrorName)                             \
    X(error_text, cuGetErrorString)                           \
    X(device_get, cuDeviceGet)                                \
    X(device_name, cuDeviceGetName)                           \
    X(device_attribute, cuDeviceGetAttribute)                 \
    X(context_retain, cuDevicePrimaryCtxRetain)               \
    X(context_release, cuDevicePrimaryCtxRelease)             \
    X(context_push, cuCtxPushCurrent)                         \
    X(context_pop, cuCtxPopCurrent)                           \
    X(allocate, cuMemAlloc)                                   \
    X(free, cuMemFree)                                        \
    X(set, cuMemsetD8Async)                                   \
    X(copy_1d, cuMemcpyAsync)                                 \
    X(copy_2d, cuMemcpy2DAsync)                               \
    X(copy_3d, cuMemcpy3DAsync)

#define COMPILER_FUNCTIONS(X)                 \
    X(version, nvrtcVersion)                  \
    X(error_text, nvrtcGetErrorString)        \
    X(create, nvrtcCreateProgram)             \
    X(destroy, nvrtcDestroyProgram)           \
    X(compile, nvrtcCompileProgram)           \
    X(log_size, nvrtcGetProgramLogSize)       \
    X(log, nvrtcGetProgramLog)                \
    X(code_size, nvrtcGetCUBINSize)           \
    X(code, nvrtcGetCUBIN)                    \
    /* The rest are for this folder alone. */ \
    X(arch_count, nvrtcGetNumSupportedArchs)  \
    X(archs, nvrtcGetSupportedArchs)

#endif
