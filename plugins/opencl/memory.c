#include <stdlib.h>

#include "opencl.h"

enum {
    RESERVED_PART =
        16 /* of the memory, for code, scratch and others: OpenCL can't say what's free */
};

int64_t opencl_available(yoke_device *device)
{
    const int64_t all = (int64_t)device->facts.memory;
    return greatest(0, all - all / RESERVED_PART - device->allocated);
}

/* Most drivers find the memory only when it is first used, so all of it is zeroed. */
static yoke_status make(yoke_device *device, size_t size, cl_mem *made, yoke_error *error)
{
    if (size > device->facts.largest_buffer)
        return YOKE_FAIL(error, YOKE_NO_MEMORY,
                         "too little memory: %zu bytes are needed in one buffer, and the driver "
                         "allows %.0f",
                         size, (double)device->facts.largest_buffer);
    cl_mem memory;
    DRIVER_MAKE(memory, clCreateBuffer, device->context, CL_MEM_READ_WRITE, size, NULL);
    const yoke_status status = DRIVER_CALL(clEnqueueFillBuffer, device->queue.handle, memory,
                                           &(cl_int){0}, sizeof(cl_int), 0, size, 0, NULL, NULL);
    if (status == YOKE_OK)
        *made = memory;
    else
        device->driver.clReleaseMemObject(memory);
    return status;
}

yoke_status opencl_allocate(yoke_device *device, const yoke_array *array, yoke_buffer **allocated,
                            yoke_error *error)
{
    /* An empty buffer is an error to OpenCL. */
    const int64_t size = greatest(yoke_layout_bytes(array), yoke_type_size(array->type));
    if (size > opencl_available(device))
        return YOKE_FAIL(error, YOKE_NO_MEMORY,
                         "too little memory: %.0f bytes are needed, and %.0f are free",
                         (double)size, (double)opencl_available(device));
    yoke_buffer *buffer = malloc(sizeof *buffer);
    if (!buffer)
        return YOKE_OUT_OF_MEMORY(error);
    *buffer = (yoke_buffer){.layout = yoke_layout_of(array),
                            .dim = array->dim,
                            .value_size = (int64_t)yoke_type_size(array->type),
                            .size = size};
    const yoke_status status = make(device, size, &buffer->memory, error);
    if (status != YOKE_OK) {
        free(buffer);
        return status;
    }
    device->allocated += size;
    *allocated = buffer;
    return YOKE_OK;
}

/* OpenCL keeps the memory until the work that uses it is done. */
void opencl_release(yoke_device *device, yoke_buffer *buffer)
{
    device->driver.clReleaseMemObject(buffer->memory);
    device->allocated -= buffer->size;
    free(buffer);
}

yoke_status scratch_reserve(yoke_device *device, struct scratch *scratch, size_t size,
                            yoke_error *error)
{
    if (size <= scratch->size)
        return YOKE_OK;
    scratch_free(device, scratch);
    YOKE_TRY(make(device, size, &scratch->memory, error));
    scratch->size = size;
    return YOKE_OK;
}

void scratch_free(yoke_device *device, struct scratch *scratch)
{
    if (scratch->memory)
        device->driver.clReleaseMemObject(scratch->memory);
    *scratch = (struct scratch){0};
}
