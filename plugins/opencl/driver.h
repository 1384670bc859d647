/* The OpenCL loader, which is opened at run time, so that the plugin loads where there is none. */
#ifndef OPENCL_DRIVER_H
#define OPENCL_DRIVER_H

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include "yoke_kit.h"

/* clang-format off */
#define DRIVER_CALLS(X) \
    X(clGetPlatformIDs) X(clGetPlatformInfo) X(clGetDeviceIDs) X(clGetDeviceInfo) \
    X(clCreateContext) X(clReleaseContext) X(clCreateCommandQueue) X(clReleaseCommandQueue) \
    X(clCreateBuffer) X(clReleaseMemObject) X(clCreateProgramWithSource) \
    X(clCreateProgramWithBinary) X(clBuildProgram) X(clGetProgramInfo) \
    X(clGetProgramBuildInfo) X(clReleaseProgram) X(clCreateKernel) X(clSetKernelArg) \
    X(clReleaseKernel) X(clEnqueueNDRangeKernel) X(clEnqueueReadBuffer) \
    X(clEnqueueWriteBuffer) X(clEnqueueCopyBuffer) X(clEnqueueCopyBufferRect) \
    X(clEnqueueFillBuffer) X(clFlush) X(clFinish) X(clWaitForEvents) X(clGetEventInfo) \
    X(clGetEventProfilingInfo) X(clReleaseEvent)
/* clang-format on */

struct driver {
#define DRIVER_MEMBER(name) __typeof__(name) *(name);
    DRIVER_CALLS(DRIVER_MEMBER)
#undef DRIVER_MEMBER
};

yoke_status driver_load(struct driver *driver, yoke_error *error);

/* A lack of memory is YOKE_NO_MEMORY, and any other failure YOKE_FAILED. */
yoke_status driver_check(cl_int result, const char *call, yoke_error *error);

/* Each needs the variables `device` and `error`. */
#define DRIVER_CALL(name, ...) driver_check(device->driver.name(__VA_ARGS__), #name, error)
#define DRIVER_TRY(name, ...) YOKE_TRY(DRIVER_CALL(name, __VA_ARGS__))

/* For the calls that return an object, and take the place for their result last. */
#define DRIVER_MAKE(object, name, ...)                        \
    do {                                                      \
        cl_int result;                                        \
        (object) = device->driver.name(__VA_ARGS__, &result); \
        YOKE_TRY(driver_check(result, #name, error));         \
    } while (0)

#endif
