#include "plugins/gpu/binding.h"

yoke_text vendor_driver_library(void)
{
    return yoke_kit_text("libcuda.so.1");
}

yoke_text vendor_explain(const struct driver *driver, gpu_result result)
{
    const char *name = NULL, *text = NULL;
    if (driver->error_name.call(result, &name) || driver->error_text.call(result, &text))
        return yoke_kit_text("error %d", (int)result);
    return yoke_kit_text("%s (%s)", text, name);
}

bool vendor_is_fault(gpu_result result)
{
    return result == CUDA_ERROR_ILLEGAL_ADDRESS || result == CUDA_ERROR_ASSERT ||
           (result >= CUDA_ERROR_HARDWARE_STACK_ERROR && result <= CUDA_ERROR_LAUNCH_FAILED);
}

yoke_status vendor_describe(const struct driver *driver, int index, struct facts *facts,
                            yoke_error *error)
{
    CUdevice device;
    int major, minor, pitch, slot[3];
    const struct {
        int *value;
        CUdevice_attribute attribute;
    } asked[] = {{&major, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MAJOR},
                 {&minor, CU_DEVICE_ATTRIBUTE_COMPUTE_CAPABILITY_MINOR},
                 {&pitch, CU_DEVICE_ATTRIBUTE_MAX_PITCH},
                 {&slot[0], CU_DEVICE_ATTRIBUTE_PCI_DOMAIN_ID},
                 {&slot[1], CU_DEVICE_ATTRIBUTE_PCI_BUS_ID},
                 {&slot[2], CU_DEVICE_ATTRIBUTE_PCI_DEVICE_ID},
                 {&facts->memory_kilohertz, CU_DEVICE_ATTRIBUTE_MEMORY_CLOCK_RATE},
                 {&facts->memory_bits, CU_DEVICE_ATTRIBUTE_GLOBAL_MEMORY_BUS_WIDTH},
                 {&facts->warp, CU_DEVICE_ATTRIBUTE_WARP_SIZE},
                 {&facts->processors, CU_DEVICE_ATTRIBUTE_MULTIPROCESSOR_COUNT},
                 {&facts->most_blocks[2], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_X},
                 {&facts->most_blocks[1], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Y},
                 {&facts->most_blocks[0], CU_DEVICE_ATTRIBUTE_MAX_GRID_DIM_Z},
                 {&facts->deepest_block, CU_DEVICE_ATTRIBUTE_MAX_BLOCK_DIM_Z}};
    GPU_TRY(driver, device_get, &device, index);
    GPU_TRY(driver, device_name, facts->name, sizeof facts->name, device);
    for (size_t i = 0; i < sizeof asked / sizeof *asked; i++)
        GPU_TRY(driver, device_attribute, asked[i].value, asked[i].attribute, device);
    facts->arch = yoke_kit_text("sm_%d%d", major, minor);
    facts->slot = name_slot(slot[0], slot[1], slot[2]);
    facts->most_pitch = pitch;
    return YOKE_OK;
}

/* The primary context is the one that the host program's own CUDA code shares. */
yoke_status vendor_open(const struct driver *driver, int index, struct context *context,
                        yoke_error *error)
{
    GPU_TRY(driver, device_get, &context->device, index);
    return GPU_CALL(driver, context_retain, &context->primary, context->device);
}

void vendor_close(const struct driver *driver, struct context *context)
{
    driver->context_release.call(context->device);
}

yoke_status vendor_enter(const struct driver *driver, struct context *context, yoke_error *error)
{
    return GPU_CALL(driver, context_push, context->primary);
}

yoke_status vendor_leave(const struct driver *driver, struct context *context, yoke_error *error)
{
    (void)context;
    return GPU_CALL(driver, context_pop, &(CUcontext){NULL});
}

yoke_status vendor_allocate(const struct driver *driver, size_t size, uintptr_t *address,
                            yoke_error *error)
{
    CUdeviceptr allocated;
    GPU_TRY(driver, allocate, &allocated, size);
    *address = allocated;
    return YOKE_OK;
}

void vendor_free(const struct driver *driver, uintptr_t address)
{
    driver->free.call(address);
}

yoke_status vendor_zero(const struct driver *driver, uintptr_t address, size_t size,
                        gpu_stream stream, yoke_error *error)
{
    return GPU_CALL(driver, set, address, 0, size, stream);
}

#define PITCHED(copy)                                                                             \
    .srcMemoryType = CU_MEMORYTYPE_UNIFIED, .srcDevice = (copy)->from.address,                    \
    .srcPitch = (copy)->from.pitch, .dstMemoryType = CU_MEMORYTYPE_UNIFIED,                       \
    .dstDevice = (copy)->to.address, .dstPitch = (copy)->to.pitch, .WidthInBytes = (copy)->width, \
    .Height = (copy)->rows

yoke_status vendor_copy(const struct driver *driver, const struct native_copy *copy,
                        gpu_stream stream, yoke_error *error)
{
    if (copy->rows == 1)
        return GPU_CALL(driver, copy_1d, copy->to.address, copy->from.address, copy->width, stream);
    const CUDA_MEMCPY2D plane = {PITCHED(copy)};
    if (copy->planes == 1)
        return GPU_CALL(driver, copy_2d, &plane, stream);
    const CUDA_MEMCPY3D box = {PITCHED(copy), .srcHeight = copy->from.plane_rows,
                               .dstHeight = copy->to.plane_rows, .Depth = copy->planes};
    return GPU_CALL(driver, copy_3d, &box, stream);
}

yoke_status vendor_check_graphs(const struct driver *driver, yoke_error *error)
{
    (void)driver, (void)error;
    return YOKE_OK;
}
