/* libnvrtc: NVRTC's face on the double. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <cuda.h>
#pragma GCC visibility push(default)
#include <nvrtc.h>
#pragma GCC visibility pop

#include "tests/double/compile.h"

static const int architectures[] = {75, 80, 86, 89, 90};
static const char *const accepted[] = {"-arch=sm_[0-9]*",
                                       "-default-device",
                                       "--diag-suppress=?*",
                                       "-std=c++20",
                                       "--ftz=true",
                                       "--ftz=false",
                                       "-std=c++17",
                                       "-lineinfo",
                                       "--prec-div=false",
                                       "--fmad=false",
                                       NULL};

static const struct result results[STATUS_COUNT] = {
    [OK] = RESULT(NVRTC_SUCCESS, NULL),
    [INVALID_VALUE] = RESULT(NVRTC_ERROR_INVALID_INPUT, NULL),
    [INVALID_HANDLE] = RESULT(NVRTC_ERROR_INVALID_PROGRAM, NULL),
    [INVALID_OPTION] = RESULT(NVRTC_ERROR_INVALID_OPTION, NULL),
    [NOT_COMPILED] = RESULT(NVRTC_ERROR_COMPILATION, NULL),
    [INJECTED] = RESULT(NVRTC_ERROR_INTERNAL_ERROR, NULL),
};

#define CALL(body) (nvrtcResult) results[body].code

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): the vendor's differ in style

const char *nvrtcGetErrorString(nvrtcResult code)
{
    return describe(results, code).name ?: "NVRTC_ERROR unknown";
}

nvrtcResult nvrtcVersion(int *major, int *minor)
{
    *major = CUDA_VERSION / 1000;
    *minor = minor_version();
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetNumSupportedArchs(int *count)
{
    *count = LENGTH(architectures);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcGetSupportedArchs(int *supported)
{
    memcpy(supported, architectures, sizeof architectures);
    return NVRTC_SUCCESS;
}

nvrtcResult nvrtcCreateProgram(nvrtcProgram *program, const char *source, const char *name,
                               int header_count, const char *const *headers,
                               const char *const *header_names)
{
    return CALL(
        create_program((void **)program, source, name, header_count, headers, header_names));
}

nvrtcResult nvrtcDestroyProgram(nvrtcProgram *program)
{
    return CALL(destroy_program((void **)program));
}

nvrtcResult nvrtcCompileProgram(nvrtcProgram program, int option_count, const char *const *options)
{
    char macro[32] = "";
    struct dialect dialect = {__func__, accepted, .macros = {"-D__CUDACC_RTC__", macro}};
    for (int i = 0; i < option_count; i++)
        for (int a = 0; a < LENGTH(architectures); a++)
            if (strncmp(options[i], "-arch=sm_", 9) == 0 &&
                strtol(options[i] + 9, NULL, 10) == architectures[a]) {
                snprintf(dialect.architecture, sizeof dialect.architecture, "sm_%d",
                         architectures[a]);
                snprintf(macro, sizeof macro, "-D__CUDA_ARCH__=%d0", architectures[a]);
            }
    return CALL(compile_program((struct program *)program, &dialect, option_count, options));
}

nvrtcResult nvrtcGetProgramLogSize(nvrtcProgram program, size_t *size)
{
    return CALL(read_program(program, true, size, NULL));
}

nvrtcResult nvrtcGetProgramLog(nvrtcProgram program, char *log)
{
    return CALL(read_program(program, true, NULL, log));
}

nvrtcResult nvrtcGetCUBINSize(nvrtcProgram program, size_t *size)
{
    return CALL(read_program(program, false, size, NULL));
}

nvrtcResult nvrtcGetCUBIN(nvrtcProgram program, char *image)
{
    return CALL(read_program(program, false, NULL, image));
}
// NOLINTEND(readability-inconsistent-declaration-parameter-name)
