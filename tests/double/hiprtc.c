/* hipRTC's face on the double: in libamdhip64, and from ROCm 6 on also in libhiprtc. */
#include <stdio.h>

#include <hip/hip_version.h>
#include <hip/hiprtc.h>

#include "tests/double/compile.h"

#if HIP_VERSION_MAJOR >= 7
typedef const char *const *texts;
#else
typedef const char **texts;
#endif

static const char *const accepted[] = {"--gpu-architecture=gfx*",
                                       "--offload-arch=gfx*",
                                       "-O3",
                                       "-std=c++17",
                                       "-Wno-?*",
                                       "-munsafe-fp-atomics",
                                       "-f?*",
                                       "-Werror=?*",
                                       "--gpu-max-threads-per-block=?*",
                                       NULL};

static const struct result results[STATUS_COUNT] = {
    [OK] = RESULT(HIPRTC_SUCCESS, NULL),
    [INVALID_VALUE] = RESULT(HIPRTC_ERROR_INVALID_INPUT, NULL),
    [INVALID_HANDLE] = RESULT(HIPRTC_ERROR_INVALID_PROGRAM, NULL),
    [INVALID_OPTION] = RESULT(HIPRTC_ERROR_INVALID_OPTION, NULL),
    [NOT_COMPILED] = RESULT(HIPRTC_ERROR_COMPILATION, NULL),
    [INJECTED] = RESULT(HIPRTC_ERROR_INTERNAL_ERROR, NULL),
};

#define CALL(body) (hiprtcResult) results[body].code

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the vendor's differ in style

const char *hiprtcGetErrorString(hiprtcResult code)
{
    return describe(results, code).name ?: "HIPRTC_ERROR unknown";
}

hiprtcResult hiprtcVersion(int *major, int *minor)
{
    *major = HIP_VERSION_MAJOR;
    *minor = minor_version();
    return HIPRTC_SUCCESS;
}

hiprtcResult hiprtcCreateProgram(hiprtcProgram *program, const char *source, const char *name,
                                 int header_count, texts headers, texts header_names)
{
    return CALL(
        create_program((void **)program, source, name, header_count, headers, header_names));
}

hiprtcResult hiprtcDestroyProgram(hiprtcProgram *program)
{
    return CALL(destroy_program((void **)program));
}

hiprtcResult hiprtcCompileProgram(hiprtcProgram program, int option_count, texts options)
{
    struct dialect dialect = {__func__, accepted,
                              .macros = {"-D__HIPCC_RTC__", "-D__HIP_DEVICE_COMPILE__"}};
    for (int i = 0; i < option_count; i++) {
        sscanf(options[i], "--gpu-architecture=%15[^:]", dialect.architecture);
        sscanf(options[i], "--offload-arch=%15[^:]", dialect.architecture);
    }
    return CALL(compile_program((struct program *)program, &dialect, option_count, options));
}

hiprtcResult hiprtcGetProgramLogSize(hiprtcProgram program, size_t *size)
{
    return CALL(read_program(program, true, size, NULL));
}

hiprtcResult hiprtcGetProgramLog(hiprtcProgram program, char *log)
{
    return CALL(read_program(program, true, NULL, log));
}

hiprtcResult hiprtcGetCodeSize(hiprtcProgram program, size_t *size)
{
    return CALL(read_program(program, false, size, NULL));
}

hiprtcResult hiprtcGetCode(hiprtcProgram program, char *image)
{
    return CALL(read_program(program, false, NULL, image));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
