/* libamdhip64: the HIP runtime's face on the double. */
#include <stdio.h>

#include <hip/hip_runtime_api.h>

#include "tests/double/driver.h"

const struct vendor vendor = {"hip", "gfx90a", 64, MAX_THREADS, UINT32_MAX, .has_contexts = false};

static const struct result results[STATUS_COUNT] = {
    [OK] = RESULT(hipSuccess, "no error"),
    [INVALID_VALUE] = RESULT(hipErrorInvalidValue, "invalid argument"),
    [INVALID_PITCH] = RESULT(hipErrorInvalidPitchValue, "invalid pitch argument"),
    [INVALID_LAUNCH] = RESULT(hipErrorInvalidConfiguration, "invalid configuration argument"),
    [INVALID_DEVICE] = RESULT(hipErrorInvalidDevice, "invalid device ordinal"),
    [INVALID_HANDLE] = RESULT(hipErrorInvalidHandle, "invalid resource handle"),
    [INVALID_IMAGE] = RESULT(hipErrorInvalidImage, "device kernel image is invalid"),
    [WRONG_ARCHITECTURE] = RESULT(hipErrorNoBinaryForGpu, "no kernel image is available"),
    [NOT_FOUND] = RESULT(hipErrorNotFound, "named symbol not found"),
    [NOT_READY] = RESULT(hipErrorNotReady, "device not ready"),
    [NO_DEVICE] = RESULT(hipErrorNoDevice, "no ROCm-capable device is detected"),
    [NO_MEMORY] = RESULT(hipErrorOutOfMemory, "out of memory"),
    [ILLEGAL_ADDRESS] = RESULT(hipErrorIllegalAddress, "an illegal memory access was encountered"),
    [LAUNCH_FAILED] = RESULT(hipErrorLaunchFailure, "unspecified launch failure"),
    [NOT_CAPTURABLE] = RESULT(hipErrorStreamCaptureUnsupported, "not allowed in a capture"),
    [SPOILT_CAPTURE] = RESULT(hipErrorStreamCaptureInvalidated, "the capture has failed"),
    [INJECTED] = RESULT(hipErrorUnknown, "unknown error"),
};

static _Thread_local int device_of_thread;

#define CALL(flags, body) (hipError_t) results[DRIVER_CALL(device_of_thread, flags, body)].code

static enum status give_properties(hipDeviceProp_t *properties, int device)
{
    size_t available, total;
    memory_info(&available, &total);
    *properties = (hipDeviceProp_t){.gcnArchName = "gfx90a:sramecc+:xnack-",
                                    .totalGlobalMem = total,
                                    .warpSize = vendor.warp_size,
                                    .multiProcessorCount = MULTIPROCESSORS,
                                    .maxGridSize = {max_grid(0), max_grid(1), max_grid(2)},
                                    .maxThreadsPerBlock = MAX_THREADS,
                                    .maxThreadsDim = {MAX_THREADS, MAX_THREADS, vendor.max_block_z},
                                    .memoryClockRate = MEMORY_KILOHERTZ,
                                    .memoryBusWidth = MEMORY_BITS,
                                    .pciBusID = device,
                                    .memPitch = max_pitch()};
    snprintf(properties->name, sizeof properties->name, "HIP test double %d", device);
    return OK;
}

/* Unlike CUDA, HIP gives NULL for no bytes. */
static enum status allocate_or_null(void **start, size_t size, bool on_host)
{
    *start = NULL;
    return size ? allocate_buffer(start, size, on_host) : OK;
}

static enum status check_kind(hipMemcpyKind kind)
{
    return kind == hipMemcpyDefault ? OK
                                    : refuse(INVALID_VALUE, "only hipMemcpyDefault is modelled");
}

static struct side side_of(hipPitchedPtr box, hipPos at)
{
    return (struct side){box.ptr, box.pitch, box.ysize, at.x, at.y, at.z};
}

static enum status copy_box(const hipMemcpy3DParms *box, hipStream_t stream)
{
    if (box->srcArray || box->dstArray)
        return refuse(INVALID_VALUE, "arrays are not modelled");
    struct copy copy = {3,
                        side_of(box->dstPtr, box->dstPos),
                        side_of(box->srcPtr, box->srcPos),
                        box->extent.width,
                        box->extent.height,
                        box->extent.depth};
    return check_kind(box->kind) ?: queue_copy(stream, copy);
}

static int version(void)
{
    return (int)setting("YOKE_DOUBLE_HIP_VERSION", 50700000);
}

static enum status check_release(hipStream_t stream)
{
    return version() < 50600000 && is_capturing(stream)
               ? refuse(NOT_CAPTURABLE, "an older HIP may run the kernel, and not capture it")
               : OK;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the vendor's differ in style

const char *hipGetErrorName(hipError_t code)
{
    return describe(results, code).name ?: "hipErrorUnknown";
}

const char *hipGetErrorString(hipError_t code)
{
    return describe(results, code).text ?: "unknown error";
}

hipError_t hipInit(unsigned flags)
{
    return CALL(ANYWHERE, check_flags(flags, 0));
}

hipError_t hipRuntimeGetVersion(int *number)
{
    return CALL(ANYWHERE, give(number, version()));
}

hipError_t hipGetDeviceCount(int *count)
{
    *count = 0;
    return CALL(ANYWHERE, give(count, device_count()));
}

hipError_t hipGetDevice(int *device)
{
    return CALL(ANYWHERE, give(device, device_of_thread));
}

hipError_t hipSetDevice(int device)
{
    return CALL(ANYWHERE, check_device(device) ?: give(&device_of_thread, device));
}

hipError_t hipGetDeviceProperties(hipDeviceProp_t *properties, int device)
{
    return CALL(ANYWHERE, check_device(device) ?: give_properties(properties, device));
}

hipError_t hipMemGetInfo(size_t *available, size_t *total)
{
    return CALL(ON_DEVICE, memory_info(available, total));
}

hipError_t hipMalloc(void **start, size_t size)
{
    return CALL(ON_DEVICE, allocate_or_null(start, size, false));
}

hipError_t hipFree(void *start)
{
    return CALL(ON_DEVICE | CLEANS_UP, start ? free_buffer(start, false) : OK);
}

hipError_t hipHostMalloc(void **start, size_t size, unsigned flags)
{
    unsigned known = hipHostMallocPortable | hipHostMallocMapped | hipHostMallocCoherent |
                     hipHostMallocNonCoherent;
    return CALL(ON_DEVICE, check_flags(flags, known) ?: allocate_or_null(start, size, true));
}

hipError_t hipHostFree(void *start)
{
    return CALL(ON_DEVICE | CLEANS_UP, start ? free_buffer(start, true) : OK);
}

hipError_t hipMemsetAsync(void *to, int byte, size_t size, hipStream_t stream)
{
    return CALL(ON_DEVICE, queue_fill(stream, to, byte, size));
}

hipError_t hipMemcpyAsync(void *to, const void *from, size_t size, hipMemcpyKind kind,
                          hipStream_t stream)
{
    return CALL(ON_DEVICE, check_kind(kind) ?: queue_plain_copy(stream, to, from, size));
}

hipError_t hipMemcpy2DAsync(void *to, size_t to_pitch, const void *from, size_t from_pitch,
                            size_t width, size_t height, hipMemcpyKind kind, hipStream_t stream)
{
    struct copy copy = {2, {to, .pitch = to_pitch}, {from, .pitch = from_pitch}, width, height, 1};
    return CALL(ON_DEVICE, check_kind(kind) ?: queue_copy(stream, copy));
}

hipError_t hipMemcpy3DAsync(const hipMemcpy3DParms *box, hipStream_t stream)
{
    return CALL(ON_DEVICE, copy_box(box, stream));
}

hipError_t hipStreamCreateWithPriority(hipStream_t *stream, unsigned flags, int priority)
{
    (void)priority;
    return CALL(ON_DEVICE, create_stream((void **)stream, flags == hipStreamNonBlocking));
}

hipError_t hipStreamDestroy(hipStream_t stream)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(STREAM, stream));
}

hipError_t hipStreamSynchronize(hipStream_t stream)
{
    return CALL(ON_DEVICE, synchronise_stream(stream));
}

hipError_t hipStreamWaitEvent(hipStream_t stream, hipEvent_t event, unsigned flags)
{
    return CALL(ON_DEVICE, check_flags(flags, 0) ?: await_event(stream, event));
}

hipError_t hipEventCreateWithFlags(hipEvent_t *event, unsigned flags)
{
    unsigned known = hipEventBlockingSync | hipEventDisableTiming | hipEventReleaseToSystem;
    bool is_timed = !(flags & hipEventDisableTiming);
    return CALL(ON_DEVICE, check_flags(flags, known) ?: create_event((void **)event, is_timed));
}

hipError_t hipEventDestroy(hipEvent_t event)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(EVENT, event));
}

hipError_t hipEventRecord(hipEvent_t event, hipStream_t stream)
{
    return CALL(ON_DEVICE, record_event(event, stream));
}

hipError_t hipEventSynchronize(hipEvent_t event)
{
    return CALL(ON_DEVICE, synchronise_event(event));
}

hipError_t hipEventQuery(hipEvent_t event)
{
    return CALL(ON_DEVICE, query_event(event));
}

hipError_t hipEventElapsedTime(float *milliseconds, hipEvent_t start, hipEvent_t end)
{
    return CALL(ON_DEVICE, time_events(milliseconds, start, end));
}

hipError_t hipModuleLoadData(hipModule_t *module, const void *image)
{
    return CALL(ON_DEVICE, load_module((void **)module, image));
}

hipError_t hipModuleUnload(hipModule_t module)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(MODULE, module));
}

hipError_t hipModuleGetFunction(hipFunction_t *function, hipModule_t module, const char *name)
{
    return CALL(ON_DEVICE | CAPTURABLE, find_function((void **)function, module, name));
}

hipError_t hipFuncGetAttribute(int *value, hipFunction_attribute attribute, hipFunction_t function)
{
    bool is_known = attribute == HIP_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
    return CALL(ON_DEVICE, give_max_threads(value, function, is_known));
}

hipError_t hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, hipFunction_t function,
                                                              int block_size, size_t shared_bytes)
{
    (void)shared_bytes;
    return CALL(ON_DEVICE, count_resident_blocks(blocks, function, block_size));
}

hipError_t hipModuleLaunchKernel(hipFunction_t function, unsigned grid_x, unsigned grid_y,
                                 unsigned grid_z, unsigned block_x, unsigned block_y,
                                 unsigned block_z, unsigned shared_bytes, hipStream_t stream,
                                 void **parameters, void **extra)
{
    struct xyz grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    return CALL(ON_DEVICE | CAPTURABLE, check_release(stream)
                                            ?: queue_launch(stream, function, grid, block,
                                                            shared_bytes, parameters, extra));
}

hipError_t hipStreamBeginCapture(hipStream_t stream, hipStreamCaptureMode mode)
{
    return CALL(ON_DEVICE, begin_capture(stream, mode == hipStreamCaptureModeThreadLocal));
}

hipError_t hipStreamEndCapture(hipStream_t stream, hipGraph_t *graph)
{
    return CALL(ON_DEVICE | ENDS_CAPTURE, end_capture(stream, (void **)graph));
}

hipError_t hipGraphInstantiateWithFlags(hipGraphExec_t *executable, hipGraph_t graph,
                                        unsigned long long flags)
{
    return CALL(ON_DEVICE, check_flags(flags, 0) ?: instantiate_graph((void **)executable, graph));
}

hipError_t hipGraphLaunch(hipGraphExec_t executable, hipStream_t stream)
{
    return CALL(ON_DEVICE, queue_graph(stream, executable));
}

hipError_t hipGraphDestroy(hipGraph_t graph)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(GRAPH, graph));
}

hipError_t hipGraphExecDestroy(hipGraphExec_t executable)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(EXECUTABLE, executable));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
