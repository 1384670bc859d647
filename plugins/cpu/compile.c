#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>

#include "plugins/cpu/emit.h"
#include "plugins/cpu/scalar.h"
#include "yoke_stream.h"

/* Nothing here reorders arithmetic: dropping errno and traps only lets roots and branches become
 * vector instructions. */
#define COMMON_FLAGS "-O3 -fno-math-errno -fno-trapping-math -ffp-contract=fast " YOKE_OBJECT_FLAGS

/* Never -ffinite-math-only, under which a NaN would get lost in a minimum or a maximum. */
#define REASSOCIATING_FLAGS "-fassociative-math -freciprocal-math -fno-signed-zeros "

/* A compiler works these functions out for constants, and may round them otherwise than the library
 * does. Which arguments are constant depends on what has been fused. */
#define LEFT_TO_LIBRARY(name) "-fno-builtin-" #name " -fno-builtin-" #name "f "
#define FOUR_LEFT(a, b, c, d) \
    LEFT_TO_LIBRARY(a) LEFT_TO_LIBRARY(b) LEFT_TO_LIBRARY(c) LEFT_TO_LIBRARY(d)
#define REPRODUCIBLE_FLAGS                                                                  \
    "-ffp-contract=off " FOUR_LEFT(sin, cos, tan, atan2) FOUR_LEFT(asin, acos, atan, hypot) \
        FOUR_LEFT(sinh, cosh, tanh, cbrt) FOUR_LEFT(asinh, acosh, atanh, pow)               \
            FOUR_LEFT(exp, exp2, expm1, log) FOUR_LEFT(log2, log10, log1p, erf)             \
                LEFT_TO_LIBRARY(erfc) LEFT_TO_LIBRARY(tgamma) LEFT_TO_LIBRARY(lgamma)

/* Other kernels in the source are dropped unread, and a kernel's own short loops are unrolled so
 * that the loop over elements is the one that is vectorised. A batch's code is longer than a
 * processor can reorder, so it is scheduled before registers are allotted. */
#define GCC_FLAGS                                                                    \
    "-fwhole-program -fmax-errors=3 -fno-tree-loop-distribute-patterns "             \
    "--param=max-completely-peeled-insns=4000 --param=max-completely-peel-times=32 " \
    "-fschedule-insns -fsched-pressure --param=max-peel-branches=256"

#define CLANG_FLAGS \
    CLANG_REMARK_FLAGS "-ferror-limit=3 -Wno-pass-failed -mllvm -unroll-threshold=2000"

#define DEBUG_FLAGS "-O0 -g -fno-omit-frame-pointer -fstack-clash-protection "

/* Each access to memory calls a hook of prelude_watch.h. No sanitizer's library is linked. */
#define WATCH_FLAGS                                                                        \
    DEBUG_FLAGS "-g1 -gdwarf-4 -fno-lto -fasynchronous-unwind-tables -fno-sanitize=all "   \
                "-fsanitize=kernel-address,integer-divide-by-zero -fsanitize-recover=all " \
                "-fno-builtin-memcpy -fno-builtin-memmove -fno-builtin-memset "

#define GCC_WATCH_FLAGS                                                     \
    "-fsanitize=bounds --param=asan-instrumentation-with-call-threshold=0 " \
    "--param=asan-stack=0 --param=asan-globals=0 "

#define CLANG_WATCH_FLAGS                                                         \
    "-fsanitize=array-bounds -mllvm -asan-instrumentation-with-call-threshold=0 " \
    "-mllvm -asan-stack=0 -mllvm -asan-globals=0 -mllvm -asan-opt-same-temp=0 "

#define WATCH_LINK_FLAGS "-Wl,--wrap=memcpy,--wrap=memmove,--wrap=memset "

#define REMARKS_PATH "%s/remarks" /* in the workshop */

/* Compilers shun AVX-512's full width, lest a short loop lower the clock. Ours are long. */
#if defined(__x86_64__)
#define TARGET_FLAGS "-mprefer-vector-width=512 "
#else
#define TARGET_FLAGS ""
#endif

static void add_arch(yoke_command *command, const char *arch)
{
#if defined(__x86_64__)
    yoke_kit_add_word(command, "-march=%s", arch);
#else
    yoke_kit_add_word(command, "%s=%s", strncmp(arch, "armv", 4) == 0 ? "-march" : "-mcpu", arch);
#endif
}

static yoke_command compiler_alone(const yoke_device *device)
{
    yoke_command command = yoke_kit_compiler(device->compiler);
    command.time_limit = device->compile_timeout;
    command.limit_key = "compile_timeout";
    return command;
}

static const char *numerics_flags(const yoke_code *code)
{
    return code->numerics & YOKE_REPRODUCIBLE  ? REPRODUCIBLE_FLAGS
           : code->numerics & YOKE_REASSOCIATE ? REASSOCIATING_FLAGS
                                               : "";
}

static yoke_command compiler_with_flags(const yoke_device *device, const yoke_code *code,
                                        const char *more)
{
    yoke_command command = compiler_alone(device);
    yoke_kit_add_words(&command, COMMON_FLAGS TARGET_FLAGS);
    yoke_kit_add_words(&command, numerics_flags(code));
    yoke_kit_add_words(&command, more);
    add_arch(&command, device->arch);
    yoke_kit_add_words(&command, device->flags);
    return command;
}

static yoke_status write_version(const yoke_device *device, FILE *out, yoke_error *error)
{
    const yoke_status status = yoke_kit_compiler_version(compiler_alone(device), out, error);
    if (status == YOKE_FAILED)
        yoke_error_append(error, " or in the device's 'compiler'");
    return status;
}

/* The preprocessor's output holds the target's features as macros, and every header at any depth.
 */
static yoke_status write_preprocessed(const yoke_device *device, const yoke_code *code, FILE *out,
                                      yoke_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *input = yoke_stream_open(&text, &size);
    if (input)
        emit_unit(input, &(yoke_unit){.code = code});
    yoke_command command = compiler_with_flags(device, code, YOKE_C_FLAGS "-E -P -dD");
    command.has_failed |= !input || fclose(input) != 0;
    yoke_kit_add_input(&command, code);
    const yoke_status status = yoke_kit_run(command, text, out, error);
    free(text);
    if (status == YOKE_INVALID)
        YOKE_TRY(yoke_kit_blame_machine(error));
    YOKE_TRY_IN(status, error, "the kernels do not compile");
    return YOKE_OK;
}

yoke_status cpu_identify(yoke_device *device, const yoke_code *code, FILE *out, yoke_error *error)
{
    char *identity = NULL;
    size_t size;
    FILE *text = yoke_stream_open(&identity, &size);
    if (!text)
        return YOKE_OUT_OF_MEMORY(error);
    fprintf(text,
            "%s\n%s\n%s" COMMON_FLAGS TARGET_FLAGS YOKE_C_FLAGS GCC_FLAGS CLANG_FLAGS
                YOKE_LINK_FLAGS WATCH_FLAGS GCC_WATCH_FLAGS CLANG_WATCH_FLAGS WATCH_LINK_FLAGS "\n",
            device->arch, device->flags, numerics_flags(code));
    yoke_status status = write_version(device, text, error);
    if (status == YOKE_OK)
        status = write_preprocessed(device, code, text, error);
    if (fclose(text) != 0)
        status = YOKE_OUT_OF_MEMORY(error);
    if (status == YOKE_OK) {
        device->is_gcc = !strstr(identity, "#define __clang__ ");
        fwrite(identity, 1, size, out);
    }
    free(identity);
    return status;
}

static yoke_status check_variable_extents(const yoke_device *device, const yoke_unit *unit,
                                          yoke_error *error)
{
    const char *no_carets =
        device->is_gcc ? "-fno-diagnostics-show-caret" : "-fno-caret-diagnostics";
    return yoke_kit_check_extents(compiler_with_flags(device, unit->code, no_carets), unit, error);
}

/* These come after the device's own flags, which they overrule. */
static const char *purpose_flags(const yoke_device *device, const yoke_code *code)
{
    if (code->numerics & YOKE_WATCHED)
        return device->is_gcc ? WATCH_FLAGS GCC_WATCH_FLAGS WATCH_LINK_FLAGS
                              : WATCH_FLAGS CLANG_WATCH_FLAGS WATCH_LINK_FLAGS;
    return code->numerics & YOKE_DEBUG ? DEBUG_FLAGS : "";
}

static yoke_status compile_to(const yoke_workshop *workshop, const yoke_device *device,
                              const yoke_unit *unit, const char *source, yoke_error *error)
{
    yoke_command command = compiler_with_flags(
        device, unit->code, device->is_gcc ? YOKE_C_FLAGS GCC_FLAGS : YOKE_C_FLAGS CLANG_FLAGS);
    yoke_kit_add_input(&command, unit->code);
    yoke_kit_add_word(&command, "%s" REMARKS_PATH, device->is_gcc ? GCC_REMARKS : CLANG_REMARKS,
                      workshop->folder);
    command.folder = workshop->folder;
    yoke_kit_add_words(&command, purpose_flags(device, unit->code));
    yoke_kit_add_words(&command, YOKE_LINK_FLAGS "-o");
    yoke_kit_add_word(&command, "%s", workshop->output);
    const yoke_status status = yoke_kit_run(command, source, NULL, error);
    if (status != YOKE_OK)
        return status == YOKE_INVALID ? yoke_kit_explain_log(unit, error) : status;
    return strstr(error->message, "-Wvla") ? check_variable_extents(device, unit, error) : YOKE_OK;
}

static yoke_status write_binary(const yoke_workshop *workshop, const yoke_device *device,
                                const yoke_unit *unit, const char *source, FILE *binary,
                                yoke_error *error)
{
    char path[sizeof workshop->output];
    YOKE_TRY(yoke_kit_take_output(workshop, binary, error));
    snprintf(path, sizeof path, REMARKS_PATH, workshop->folder);
    char *remarks = yoke_kit_read_file(path);
    const int file = open(workshop->output, O_RDONLY | O_CLOEXEC);
    scalar_write_reason(device, unit, remarks_read(remarks, source, device->is_gcc), file, binary);
    if (file >= 0)
        close(file);
    free(remarks);
    return YOKE_OK;
}

yoke_status cpu_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                        FILE *binary, yoke_error *error)
{
    yoke_workshop workshop;
    YOKE_TRY(yoke_kit_open_workshop(&workshop, error));
    yoke_status status = compile_to(&workshop, device, unit, source, error);
    if (status == YOKE_OK)
        status = write_binary(&workshop, device, unit, source, binary, error);
    yoke_kit_close_workshop(&workshop);
    return status;
}
