#include <dlfcn.h>

#include "plugins/gpu/binding.h"

yoke_text vendor_compiler_library(void)
{
    return HIP_VERSION_MAJOR < 6 ? vendor_driver_library()
                                 : yoke_kit_text("libhiprtc.so.%d", HIP_VERSION_MAJOR);
}

#ifdef __HIP_PLATFORM_NVIDIA__

yoke_status vendor_list_archs(const struct compiler *compiler, FILE *out, yoke_error *error)
{
    (void)compiler;
    int count, numbers[256];
    if (nvrtcGetNumSupportedArchs(&count) || count > 256 || nvrtcGetSupportedArchs(numbers))
        return YOKE_FAIL(error, YOKE_FAILED, "NVRTC does not tell which architectures it knows");
    for (int i = 0; i < count; i++)
        fprintf(out, " sm_%d", numbers[i]);
    return YOKE_OK;
}

yoke_text vendor_options(const char *arch, unsigned numerics)
{
    return nvrtc_options(arch, numerics);
}

#else

/* ROCm 5's compiler may share its LLVM with PoCL, and merely loading both then aborts. */
static yoke_status refuse_beside_pocl(yoke_error *error)
{
    void *pocl = HIP_VERSION_MAJOR < 6 ? dlopen("libpocl.so.2", RTLD_LAZY | RTLD_NOLOAD) : NULL;
    if (!pocl)
        return YOKE_OK;
    dlclose(pocl);
    return YOKE_FAIL(error, YOKE_FAILED,
                     "this hipRTC can't share a process with PoCL, which an opencl device has "
                     "loaded; leave one of them out, or set OCL_ICD_VENDORS to another driver's "
                     "file in /etc/OpenCL/vendors");
}

/* hipRTC aborts the process on an architecture that it doesn't know, and has no list. The library
 * that does its work has one, of which the gfx6 cards abort too. */
yoke_status vendor_list_archs(const struct compiler *compiler, FILE *out, yoke_error *error)
{
    (void)compiler;
    YOKE_TRY(refuse_beside_pocl(error));
    const yoke_text file = yoke_kit_text("libamd_comgr.so.%d", HIP_VERSION < 60400000 ? 2 : 3);
    void *library = dlopen(file.text, RTLD_NOW | RTLD_NODELETE);
    if (!library)
        return YOKE_FAIL(error, YOKE_FAILED, "hipRTC needs libamd_comgr: %s", dlerror());
    int (*get_count)(size_t *) = (int (*)(size_t *))dlsym(library, "amd_comgr_get_isa_count");
    int (*get_name)(size_t, const char **) =
        (int (*)(size_t, const char **))dlsym(library, "amd_comgr_get_isa_name");
    size_t count;
    const char *name;
    const bool has_list = get_count && get_name && get_count(&count) == 0;
    for (size_t i = 0; has_list && i < count; i++)
        if (get_name(i, &name) == 0 && strstr(name, "gfx") && !strstr(name, "gfx6"))
            fprintf(out, " %s", strstr(name, "gfx"));
    dlclose(library);
    return has_list ? YOKE_OK
                    : YOKE_FAIL(error, YOKE_FAILED, "libamd_comgr does not list its architectures");
}

/* Buffers are ordinary device memory, in which the card's own atomic additions are safe. Blocks of
 * 1,024 would leave a thread too few registers. What is undefined would show only when it is
 * loaded. */
yoke_text vendor_options(const char *arch, unsigned numerics)
{
    return yoke_kit_text(
        "--gpu-architecture=%s -std=c++17 -O3 -munsafe-fp-atomics "
        "--gpu-max-threads-per-block=512 -Wno-everything -Werror=undefined-internal "
        "-fno-threadsafe-statics -fno-operator-names%s%s",
        arch, numerics & YOKE_KEEP_DENORMALS ? "" : " -fgpu-flush-denormals-to-zero",
        numerics & YOKE_REASSOCIATE ? " -fassociative-math -freciprocal-math -fno-signed-zeros"
        : numerics & YOKE_REPRODUCIBLE
            ? " -ffp-contract=off -fhip-fp32-correctly-rounded-divide-sqrt"
            : "");
}

#endif
