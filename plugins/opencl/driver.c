#include "driver.h"

#include <dlfcn.h>

#include "vendors.h"

/* ROCm's compiler, as distributions build it, has a copy of clang and shares LLVM. A driver with
 * another clang would register its options there again, and LLVM aborts on that. */
static bool has_rocms_clang(void)
{
    void *library = dlopen("libamd_comgr.so.2", RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return false;
    const bool shares_llvm = dlsym(library, "LLVMContextCreate");
    dlclose(library);
    return shares_llvm;
}

yoke_status driver_load(struct driver *driver, yoke_error *error)
{
    const char *rival = has_rocms_clang() ? vendors_sharing_llvm() : NULL;
    if (rival)
        return YOKE_FAIL(
            error, YOKE_FAILED,
            "%s can't share a process with this hipRTC, which is already loaded; leave "
            "out the hip device, or set OCL_ICD_VENDORS to another driver's file in "
            "/etc/OpenCL/vendors",
            rival);
    /* It is never closed, since drivers keep threads. */
    void *library = dlopen("libOpenCL.so.1", RTLD_NOW | RTLD_NODELETE);
    if (!library)
        return YOKE_FAIL(error, YOKE_FAILED,
                         "there is no OpenCL loader (Debian's is ocl-icd-libopencl1): %s",
                         dlerror());
#define FIND(name)                                                         \
    if (!(driver->name = (__typeof__(driver->name))dlsym(library, #name))) \
        return YOKE_FAIL(error, YOKE_FAILED, "the OpenCL loader is too old: it lacks " #name);
    DRIVER_CALLS(FIND)
#undef FIND
    return YOKE_OK;
}

static const char *meaning(cl_int result)
{
    switch (result) {
    case CL_DEVICE_NOT_AVAILABLE:
        return ": the device is not available";
    case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    case CL_INVALID_BUFFER_SIZE:
        return ": too little memory on the device";
    case CL_OUT_OF_HOST_MEMORY:
        return ": too little memory on the host";
    case CL_OUT_OF_RESOURCES:
        return ": the device is out of resources, or a kernel has faulted";
    case CL_INVALID_COMMAND_QUEUE:
    case CL_EXEC_STATUS_ERROR_FOR_EVENTS_IN_WAIT_LIST:
        return ": earlier work has failed; if a kernel has faulted, --check finds where";
    case CL_INVALID_BINARY:
        return ": the driver does not take the kernel's binary";
    case CL_INVALID_WORK_GROUP_SIZE:
        return ": the kernel can't run in groups this large; lower the device's 'block'";
    default:
        return "";
    }
}

yoke_status driver_check(cl_int result, const char *call, yoke_error *error)
{
    if (result == CL_SUCCESS)
        return YOKE_OK;
    const bool lacks_memory = result == CL_MEM_OBJECT_ALLOCATION_FAILURE ||
                              result == CL_INVALID_BUFFER_SIZE || result == CL_OUT_OF_HOST_MEMORY;
    return YOKE_FAIL(error, lacks_memory ? YOKE_NO_MEMORY : YOKE_FAILED,
                     "%s fails with OpenCL's error %d%s", call, result, meaning(result));
}
