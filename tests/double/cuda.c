/* libcuda: the CUDA driver's face on the double. */
#include <stdio.h>

#pragma GCC visibility push(default)
#include <cuda.h>
#pragma GCC visibility pop

#include "tests/double/driver.h"

const struct vendor vendor = {"cuda", "sm_80", 32, 64, UINT64_MAX, .has_contexts = true};

static const struct result results[STATUS_COUNT] = {
    [OK] = RESULT(CUDA_SUCCESS, "no error"),
    [INVALID_VALUE] = RESULT(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    [INVALID_PITCH] = RESULT(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    [INVALID_LAUNCH] = RESULT(CUDA_ERROR_INVALID_VALUE, "invalid argument"),
    [INVALID_DEVICE] = RESULT(CUDA_ERROR_INVALID_DEVICE, "invalid device ordinal"),
    [INVALID_CONTEXT] = RESULT(CUDA_ERROR_INVALID_CONTEXT, "invalid device context"),
    [INVALID_HANDLE] = RESULT(CUDA_ERROR_INVALID_HANDLE, "invalid resource handle"),
    [INVALID_IMAGE] = RESULT(CUDA_ERROR_INVALID_IMAGE, "device kernel image is invalid"),
    [WRONG_ARCHITECTURE] = RESULT(CUDA_ERROR_NO_BINARY_FOR_GPU, "no kernel image is available"),
    [NOT_INITIALISED] = RESULT(CUDA_ERROR_NOT_INITIALIZED, "initialization error"),
    [NOT_FOUND] = RESULT(CUDA_ERROR_NOT_FOUND, "named symbol not found"),
    [NOT_READY] = RESULT(CUDA_ERROR_NOT_READY, "device not ready"),
    [NO_DEVICE] = RESULT(CUDA_ERROR_NO_DEVICE, "no CUDA-capable device is detected"),
    [NO_MEMORY] = RESULT(CUDA_ERROR_OUT_OF_MEMORY, "out of memory"),
    [ILLEGAL_ADDRESS] =
        RESULT(CUDA_ERROR_ILLEGAL_ADDRESS, "an illegal memory access was encountered"),
    [LAUNCH_FAILED] = RESULT(CUDA_ERROR_LAUNCH_FAILED, "unspecified launch failure"),
    [NOT_CAPTURABLE] = RESULT(CUDA_ERROR_STREAM_CAPTURE_UNSUPPORTED, "not allowed in a capture"),
    [SPOILT_CAPTURE] = RESULT(CUDA_ERROR_STREAM_CAPTURE_INVALIDATED, "the capture has failed"),
    [INJECTED] = RESULT(CUDA_ERROR_UNKNOWN, "unknown error"),
};

struct CUctx_st {
    _Atomic int references;
};

static struct CUctx_st contexts[MAX_DEVICES];
static bool is_initialised;
static _Thread_local CUcontext stack[64];
static _Thread_local int depth;

#define CALL(flags, body) \
    (CUresult) results[DRIVER_CALL(device_of_thread(), flags, check_initialised() ?: (body))].code

static int device_of_thread(void)
{
    return depth && stack[depth - 1]->references ? (int)(stack[depth - 1] - contexts) : -1;
}

static enum status check_initialised(void)
{
    return is_initialised ? OK : refuse(NOT_INITIALISED, "cuInit has not been called");
}

static void *pointer(CUdeviceptr address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr): that is what a CUdeviceptr is
}

static enum status initialise(unsigned flags)
{
    is_initialised |= !flags;
    return check_flags(flags, 0);
}

static enum status give_attribute(int *value, CUdevice_attribute attribute, int device)
{
    switch (attribute) {
    case CU_DEVICE_ATTRIBUTE_WARP_SIZE:
        return give(value, vendor.warp_size);
    case CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT:
        return give(value, MULTIPROCESSORS);
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y:
    case CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z:
        return give(value, max_grid(attribute - CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X));
    case CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z:
        return give(value, vendor.max_block_z);
    case CU_DEVICE_ATTRIBUTE_MAX_PITCH:
        return give(value, max_pitch());
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR:
        return give(value, 8);
    case CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE:
        return give(value, MEMORY_KILOHERTZ);
    case CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH:
        return give(value, MEMORY_BITS);
    case CU_DEVICE_ATTRIBUTE_PCI_BUS_ID:
        return give(value, device);
    case CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID:
    case CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID:
    case CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR:
        return give(value, 0);
    default:
        return refuse(INVALID_VALUE, "attribute %d is not modelled", attribute);
    }
}

static enum status retain(CUcontext *context, int device)
{
    *context = &contexts[device];
    contexts[device].references++;
    return OK;
}

static enum status release(int device)
{
    if (!contexts[device].references)
        return refuse(INVALID_CONTEXT, "the context is not retained");
    if (--contexts[device].references == 0)
        reset_device(device);
    return OK;
}

static enum status push(CUcontext context)
{
    if (depth == LENGTH(stack))
        return refuse(INVALID_VALUE, "%d contexts are pushed and not popped", depth);
    for (int device = 0; device < MAX_DEVICES; device++)
        if (context == &contexts[device] && context->references) {
            stack[depth++] = context;
            return OK;
        }
    return refuse(INVALID_CONTEXT, "%p is not a retained context", (void *)context);
}

static enum status give_current(CUcontext *context, bool pop)
{
    if (pop && !depth)
        return refuse(INVALID_CONTEXT, "no context is current");
    if (context)
        *context = depth ? stack[depth - 1] : NULL;
    depth -= pop;
    return OK;
}

static enum status copy_box(const CUDA_MEMCPY3D *box, int axes, CUstream stream)
{
    if (box->srcMemoryType != CU_MEMORYTYPE_UNIFIED || box->dstMemoryType != CU_MEMORYTYPE_UNIFIED)
        return refuse(INVALID_VALUE, "only CU_MEMORYTYPE_UNIFIED is modelled");
    if (box->srcLOD || box->dstLOD || box->reserved0 || box->reserved1)
        return refuse(INVALID_VALUE, "the LOD and reserved members must be 0");
    struct side to = {pointer(box->dstDevice), box->dstPitch, box->dstHeight,
                      box->dstXInBytes,        box->dstY,     box->dstZ};
    struct side from = {pointer(box->srcDevice), box->srcPitch, box->srcHeight,
                        box->srcXInBytes,        box->srcY,     box->srcZ};
    return queue_copy(stream,
                      (struct copy){axes, to, from, box->WidthInBytes, box->Height, box->Depth});
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the vendor's differ in style

CUresult cuInit(unsigned flags)
{
    return (CUresult)results[DRIVER_CALL(-1, ANYWHERE, initialise(flags))].code;
}

CUresult cuGetErrorName(CUresult code, const char **name)
{
    *name = describe(results, code).name;
    return *name ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuGetErrorString(CUresult code, const char **text)
{
    *text = describe(results, code).text;
    return *text ? CUDA_SUCCESS : CUDA_ERROR_INVALID_VALUE;
}

CUresult cuDeviceGetCount(int *count)
{
    return CALL(ANYWHERE, give(count, device_count()));
}

CUresult cuDeviceGet(CUdevice *device, int ordinal)
{
    return CALL(ANYWHERE, check_device(ordinal) ?: give(device, ordinal));
}

CUresult cuDeviceGetName(char *name, int size, CUdevice device)
{
    snprintf(name, size, "CUDA test double %d", device);
    return CALL(ANYWHERE, check_device(device));
}

CUresult cuDeviceGetAttribute(int *value, CUdevice_attribute attribute, CUdevice device)
{
    return CALL(ANYWHERE, check_device(device) ?: give_attribute(value, attribute, device));
}

CUresult cuDevicePrimaryCtxRetain(CUcontext *context, CUdevice device)
{
    return CALL(ANYWHERE, check_device(device) ?: retain(context, device));
}

CUresult cuDevicePrimaryCtxRelease(CUdevice device)
{
    return CALL(CLEANS_UP, check_device(device) ?: release(device));
}

CUresult cuCtxPushCurrent(CUcontext context)
{
    return CALL(ANYWHERE, push(context));
}

CUresult cuCtxPopCurrent(CUcontext *context)
{
    return CALL(CLEANS_UP, give_current(context, true));
}

CUresult cuCtxGetCurrent(CUcontext *context)
{
    return CALL(CLEANS_UP, give_current(context, false));
}

CUresult cuMemGetInfo(size_t *available, size_t *total)
{
    return CALL(ON_DEVICE, memory_info(available, total));
}

CUresult cuMemAlloc(CUdeviceptr *address, size_t size)
{
    void *start = NULL;
    CUresult result = CALL(ON_DEVICE, allocate_buffer(&start, size, false));
    if (start)
        *address = (CUdeviceptr)start;
    return result;
}

CUresult cuMemFree(CUdeviceptr address)
{
    return CALL(ON_DEVICE | CLEANS_UP, address ? free_buffer(pointer(address), false) : OK);
}

CUresult cuMemHostAlloc(void **start, size_t size, unsigned flags)
{
    unsigned known = CU_MEMHOSTALLOC_PORTABLE | CU_MEMHOSTALLOC_DEVICEMAP;
    return CALL(ON_DEVICE, check_flags(flags, known) ?: allocate_buffer(start, size, true));
}

CUresult cuMemFreeHost(void *start)
{
    return CALL(ON_DEVICE | CLEANS_UP, start ? free_buffer(start, true) : OK);
}

CUresult cuMemsetD8Async(CUdeviceptr to, unsigned char byte, size_t size, CUstream stream)
{
    return CALL(ON_DEVICE, queue_fill(stream, pointer(to), byte, size));
}

CUresult cuMemcpyAsync(CUdeviceptr to, CUdeviceptr from, size_t size, CUstream stream)
{
    return CALL(ON_DEVICE, queue_plain_copy(stream, pointer(to), pointer(from), size));
}

CUresult cuMemcpy2DAsync(const CUDA_MEMCPY2D *plane, CUstream stream)
{
#define SAME(member) .member = plane->member
    CUDA_MEMCPY3D box = {
        SAME(srcMemoryType), SAME(srcDevice), SAME(srcPitch), SAME(srcXInBytes), SAME(srcY),
        SAME(dstMemoryType), SAME(dstDevice), SAME(dstPitch), SAME(dstXInBytes), SAME(dstY),
        SAME(WidthInBytes),  SAME(Height),    .Depth = 1};
    return CALL(ON_DEVICE, copy_box(&box, 2, stream));
}

CUresult cuMemcpy3DAsync(const CUDA_MEMCPY3D *box, CUstream stream)
{
    return CALL(ON_DEVICE, copy_box(box, 3, stream));
}

CUresult cuStreamCreateWithPriority(CUstream *stream, unsigned flags, int priority)
{
    (void)priority;
    return CALL(ON_DEVICE, create_stream((void **)stream, flags == CU_STREAM_NON_BLOCKING));
}

CUresult cuStreamDestroy(CUstream stream)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(STREAM, stream));
}

CUresult cuStreamSynchronize(CUstream stream)
{
    return CALL(ON_DEVICE, synchronise_stream(stream));
}

CUresult cuStreamWaitEvent(CUstream stream, CUevent event, unsigned flags)
{
    return CALL(ON_DEVICE, check_flags(flags, 0) ?: await_event(stream, event));
}

CUresult cuEventCreate(CUevent *event, unsigned flags)
{
    unsigned known = CU_EVENT_BLOCKING_SYNC | CU_EVENT_DISABLE_TIMING;
    bool is_timed = !(flags & CU_EVENT_DISABLE_TIMING);
    return CALL(ON_DEVICE, check_flags(flags, known) ?: create_event((void **)event, is_timed));
}

CUresult cuEventDestroy(CUevent event)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(EVENT, event));
}

CUresult cuEventRecord(CUevent event, CUstream stream)
{
    return CALL(ON_DEVICE, record_event(event, stream));
}

CUresult cuEventSynchronize(CUevent event)
{
    return CALL(ON_DEVICE, synchronise_event(event));
}

CUresult cuEventQuery(CUevent event)
{
    return CALL(ON_DEVICE, query_event(event));
}

CUresult cuEventElapsedTime(float *milliseconds, CUevent start, CUevent end)
{
    return CALL(ON_DEVICE, time_events(milliseconds, start, end));
}

CUresult cuModuleLoadData(CUmodule *module, const void *image)
{
    return CALL(ON_DEVICE, load_module((void **)module, image));
}

CUresult cuModuleUnload(CUmodule module)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(MODULE, module));
}

CUresult cuModuleGetFunction(CUfunction *function, CUmodule module, const char *name)
{
    return CALL(ON_DEVICE | CAPTURABLE, find_function((void **)function, module, name));
}

CUresult cuFuncGetAttribute(int *value, CUfunction_attribute attribute, CUfunction function)
{
    bool is_known = attribute == CU_FUNC_ATTRIBUTE_MAX_THREADS_PER_BLOCK;
    return CALL(ON_DEVICE, give_max_threads(value, function, is_known));
}

CUresult cuOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, CUfunction function,
                                                     int block_size, size_t shared_bytes)
{
    (void)shared_bytes;
    return CALL(ON_DEVICE, count_resident_blocks(blocks, function, block_size));
}

CUresult cuLaunchKernel(CUfunction function, unsigned grid_x, unsigned grid_y, unsigned grid_z,
                        unsigned block_x, unsigned block_y, unsigned block_z, unsigned shared_bytes,
                        CUstream stream, void **parameters, void **extra)
{
    struct xyz grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    return CALL(ON_DEVICE | CAPTURABLE,
                queue_launch(stream, function, grid, block, shared_bytes, parameters, extra));
}

CUresult cuStreamBeginCapture(CUstream stream, CUstreamCaptureMode mode)
{
    return CALL(ON_DEVICE, begin_capture(stream, mode == CU_STREAM_CAPTURE_MODE_THREAD_LOCAL));
}

CUresult cuStreamEndCapture(CUstream stream, CUgraph *graph)
{
    return CALL(ON_DEVICE | ENDS_CAPTURE, end_capture(stream, (void **)graph));
}

CUresult cuGraphInstantiateWithFlags(CUgraphExec *executable, CUgraph graph,
                                     unsigned long long flags)
{
    return CALL(ON_DEVICE, check_flags(flags, 0) ?: instantiate_graph((void **)executable, graph));
}

CUresult cuGraphLaunch(CUgraphExec executable, CUstream stream)
{
    return CALL(ON_DEVICE, queue_graph(stream, executable));
}

CUresult cuGraphDestroy(CUgraph graph)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(GRAPH, graph));
}

CUresult cuGraphExecDestroy(CUgraphExec executable)
{
    return CALL(ON_DEVICE | CLEANS_UP, destroy_handle(EXECUTABLE, executable));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
