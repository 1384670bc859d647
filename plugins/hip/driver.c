#include "plugins/gpu/binding.h"

/* Addresses on a device are numbers to plugins/gpu, and pointers to HIP. */
static void *pointer_to(uintptr_t address)
{
    return (void *)address; // NOLINT(performance-no-int-to-ptr)
}

yoke_text vendor_driver_library(void)
{
    return yoke_kit_text("libamdhip64.so.%d", HIP_VERSION_MAJOR);
}

yoke_text vendor_explain(const struct driver *driver, gpu_result result)
{
    const char *name = driver->error_name.call(result), *text = driver->error_text.call(result);
    if (result == hipErrorNoDevice || result == hipErrorInvalidDevice)
        text = "no such device";
    return strcmp(name, text) == 0 ? yoke_kit_text("%s", name)
                                   : yoke_kit_text("%s (%s)", text, name);
}

bool vendor_is_fault(gpu_result result)
{
    return result == hipErrorIllegalAddress || result == hipErrorAssert ||
           result == hipErrorLaunchFailure;
}

yoke_status vendor_describe(const struct driver *driver, int index, struct facts *facts,
                            yoke_error *error)
{
    hipDeviceProp_t all;
    GPU_TRY(driver, device_properties, &all, index);
    snprintf(facts->name, sizeof facts->name, "%s", all.name);
#ifdef __HIP_PLATFORM_NVIDIA__
    facts->arch = yoke_kit_text("sm_%d%d", all.major, all.minor);
#else
    facts->arch = yoke_kit_text("%s", all.gcnArchName);
#endif
    facts->slot = name_slot(all.pciDomainID, all.pciBusID, all.pciDeviceID);
    facts->memory_kilohertz = all.memoryClockRate;
    facts->memory_bits = all.memoryBusWidth;
    facts->warp = all.warpSize;
    facts->processors = all.multiProcessorCount;
    facts->deepest_block = all.maxThreadsDim[2];
    /* HIP 5 may report more, but keeps only 32 bits of a pitch. */
    facts->most_pitch = all.memPitch < INT32_MAX ? (int64_t)all.memPitch : INT32_MAX;
    /* AMD's cards count an axis's threads, not its blocks, in 32 bits. */
    const int most = (int)(UINT32_MAX / LARGEST_BLOCK);
    for (int axis = 0; axis < 3; axis++)
        facts->most_blocks[axis] =
            all.maxGridSize[2 - axis] < most ? all.maxGridSize[2 - axis] : most;
    return YOKE_OK;
}

yoke_status vendor_open(const struct driver *driver, int index, struct context *context,
                        yoke_error *error)
{
    (void)driver, (void)error;
    context->device = index;
    return YOKE_OK;
}

void vendor_close(const struct driver *driver, struct context *context)
{
    (void)driver, (void)context;
}

yoke_status vendor_enter(const struct driver *driver, struct context *context, yoke_error *error)
{
    GPU_TRY(driver, device_get, &context->callers);
    return GPU_CALL(driver, device_set, context->device);
}

yoke_status vendor_leave(const struct driver *driver, struct context *context, yoke_error *error)
{
    return context->callers == context->device ? YOKE_OK
                                               : GPU_CALL(driver, device_set, context->callers);
}

yoke_status vendor_allocate(const struct driver *driver, size_t size, uintptr_t *address,
                            yoke_error *error)
{
    void *allocated;
    GPU_TRY(driver, allocate, &allocated, size);
    *address = (uintptr_t)allocated;
    return YOKE_OK;
}

void vendor_free(const struct driver *driver, uintptr_t address)
{
    (void)driver->free.call(pointer_to(address));
}

yoke_status vendor_zero(const struct driver *driver, uintptr_t address, size_t size,
                        gpu_stream stream, yoke_error *error)
{
    return GPU_CALL(driver, set, pointer_to(address), 0, size, stream);
}

yoke_status vendor_copy(const struct driver *driver, const struct native_copy *copy,
                        gpu_stream stream, yoke_error *error)
{
    void *from = pointer_to(copy->from.address), *to = pointer_to(copy->to.address);
    if (copy->rows == 1)
        return GPU_CALL(driver, copy_1d, to, from, copy->width, hipMemcpyDefault, stream);
    if (copy->planes == 1)
        return GPU_CALL(driver, copy_2d, to, copy->to.pitch, from, copy->from.pitch, copy->width,
                        copy->rows, hipMemcpyDefault, stream);
    const struct hipMemcpy3DParms box = {
        .srcPtr = {from, copy->from.pitch, copy->width, copy->from.plane_rows},
        .dstPtr = {to, copy->to.pitch, copy->width, copy->to.plane_rows},
        .extent = {copy->width, copy->rows, copy->planes},
        .kind = hipMemcpyDefault};
    return GPU_CALL(driver, copy_3d, &box, stream);
}

/* ROCm 5.2 runs a module's kernel there and then, though its stream is being captured. */
yoke_status vendor_check_graphs(const struct driver *driver, yoke_error *error)
{
#ifdef __HIP_PLATFORM_NVIDIA__
    (void)driver, (void)error;
#else
    int version;
    GPU_TRY(driver, version, &version);
    const int major = version / 10000000, minor = version / 100000 % 100;
    if (major * 100 + minor < 506)
        return YOKE_FAIL(error, YOKE_FAILED, "they need HIP 5.6 or later, and this is %d.%d", major,
                         minor);
#endif
    return YOKE_OK;
}
