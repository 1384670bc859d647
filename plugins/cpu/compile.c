#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "plugins/cpu/emit.h"
#include "plugins/cpu/process.h"
#include "yoke_kit.h"

/* Strict C11 leaves names such as y1 and gamma to the user. Nothing here reorders arithmetic:
 * dropping errno and traps only lets roots and branches become vector instructions. */
#define COMMON_FLAGS                                                             \
    "-std=c11 -O3 -fPIC -fvisibility=hidden -fno-math-errno -fno-trapping-math " \
    "-ffp-contract=fast "                                                        \
    "-fgnu89-inline -ffunction-sections -Werror=implicit-function-declaration "  \
    "-Werror=implicit-int -Werror=incompatible-pointer-types -Werror=int-conversion"

/* Other kernels in the source are dropped unread, and a kernel's own short loops are unrolled so
 * that the loop over elements is the one that is vectorised. */
#define GCC_FLAGS                                                                    \
    "-fwhole-program -fmax-errors=3 -fno-tree-loop-distribute-patterns "             \
    "--param=max-completely-peeled-insns=4000 --param=max-completely-peel-times=32 " \
    "--param=max-peel-branches=256"

#define LINK_FLAGS "-shared -pipe -Wl,--gc-sections -Wl,-z,defs -lm"

static void add_arch(struct command *command, const char *arch)
{
#if defined(__x86_64__)
    command_add(command, "-march=%s", arch);
#else
    command_add(command, "%s=%s", strncmp(arch, "armv", 4) == 0 ? "-march" : "-mcpu", arch);
#endif
}

static struct command compiler_alone(const yoke_device *device)
{
    struct command command = {0};
    if (access(device->compiler, X_OK) == 0 || !device->compiler[strspn(device->compiler, " \t\n")])
        command_add(&command, "%s", device->compiler);
    else
        command_add_words(&command, device->compiler);
    return command;
}

static struct command compiler_with_flags(const yoke_device *device, const yoke_code *code,
                                          const char *more)
{
    struct command command = compiler_alone(device);
    command_add_words(&command, COMMON_FLAGS);
    command_add_words(&command, more);
    add_arch(&command, device->arch);
    command_add_words(&command, device->flags);
    for (int i = 0; i < code->source_count; i++)
        command_add(&command, "-iquote%s", code->sources[i]->folder);
    command_add_words(&command, "-x c " COMMAND_INPUT " -x none");
    return command;
}

static yoke_status run(struct command command, const char *input, FILE *out, yoke_error *error)
{
    const yoke_status status = command_run(&command, input, out, error);
    command_free(&command);
    return status;
}

static yoke_status write_version(const yoke_device *device, FILE *out, yoke_error *error)
{
    struct command command = compiler_alone(device);
    command_add(&command, "--version");
    const yoke_status status = run(command, "", out, error);
    if (status == YOKE_OK || status == YOKE_NO_MEMORY)
        return status;
    yoke_error_prefix(error, "kernels need a C compiler");
    yoke_error_append(error,
                      "; install gcc or clang, or name one in CC or in the device's 'compiler'");
    return YOKE_FAILED;
}

/* The preprocessor's output holds the target's features as macros, and every header at any depth.
 */
static yoke_status write_preprocessed(const yoke_device *device, const yoke_code *code, FILE *out,
                                      yoke_error *error)
{
    char *text = NULL;
    size_t size;
    FILE *input = open_memstream(&text, &size);
    if (!input)
        return OUT_OF_MEMORY(error);
    emit_for_preprocessing(input, code);
    const yoke_status status =
        fclose(input) == 0 ? run(compiler_with_flags(device, code, "-E -P -dD"), text, out, error)
                           : OUT_OF_MEMORY(error);
    free(text);
    YOKE_TRY_IN(status, error, "the kernels do not compile");
    return YOKE_OK;
}

yoke_status cpu_identify(yoke_device *device, const yoke_code *code, FILE *out, yoke_error *error)
{
    char *identity = NULL;
    size_t size;
    FILE *text = open_memstream(&identity, &size);
    if (!text)
        return OUT_OF_MEMORY(error);
    fprintf(text, "%s\n%s\n%s\n" COMMON_FLAGS GCC_FLAGS LINK_FLAGS "\n", device->compiler,
            device->arch, device->flags);
    yoke_status status = write_version(device, text, error);
    if (status == YOKE_OK)
        status = write_preprocessed(device, code, text, error);
    if (fclose(text) != 0)
        status = OUT_OF_MEMORY(error);
    if (status == YOKE_OK) {
        device->is_gcc = !strstr(identity, "#define __clang__ ");
        fwrite(identity, 1, size, out);
    }
    free(identity);
    return status;
}

static yoke_status explain_missing(const yoke_unit *unit, const char *kernel, yoke_error *error)
{
    yoke_error_set(error, "no function named '%s' is defined in", kernel);
    for (int i = 0; i < unit->code->source_count; i++)
        yoke_error_append(error, "%s %s", i ? "," : "", unit->code->sources[i]->path);
    yoke_error_append(error, "%s",
                      unit->code->source_count ? "" : " any source, since none is given");
    return YOKE_INVALID;
}

/* The compiler's log is the message. The user's code is at fault unless the log says otherwise. */
static yoke_status explain(const yoke_unit *unit, yoke_error *error)
{
    static const char *const machine_faults[] = {
        "terminated program", "internal compiler error", "out of memory",    "memory exhausted",
        "No space left",      "cannot execute",          "unable to execute"};
    for (size_t i = 0; i < sizeof machine_faults / sizeof *machine_faults; i++)
        if (strstr(error->message, machine_faults[i])) {
            yoke_error_prefix(error, "the compiler broke down");
            return YOKE_FAILED;
        }
    const yoke_error log = *error;
    for (int i = 0; i < unit->loop_count; i++) {
        char symbol[sizeof KERNEL_SYMBOL + 300];
        snprintf(symbol, sizeof symbol, KERNEL_SYMBOL, unit->loops[i]->kernel);
        if (strstr(log.message, symbol) && strstr(log.message, "undefined"))
            return explain_missing(unit, unit->loops[i]->kernel, error);
    }
    *error = (yoke_error){""};
    FILE *message = fmemopen(error->message, sizeof error->message - 1, "w");
    if (!message)
        return OUT_OF_MEMORY(error);
    fprintf(message, "the kernel does not compile:\n%s", log.message);
    for (int i = 0; i < unit->loop_count && strstr(log.message, ARGS_PLACE); i++) {
        fputs("\nThe loop's args call for: ", message);
        yoke_kit_prototype(message, unit->loops[i]);
    }
    fclose(message);
    return YOKE_INVALID;
}

static yoke_status compile_to(const char *path, const yoke_device *device, const yoke_unit *unit,
                              const char *source, FILE *binary, yoke_error *error)
{
    struct command command =
        compiler_with_flags(device, unit->code, device->is_gcc ? GCC_FLAGS : "");
    command_add_words(&command, LINK_FLAGS " -o");
    command_add(&command, "%s", path);
    const yoke_status status = run(command, source, NULL, error);
    if (status != YOKE_OK)
        return status == YOKE_INVALID ? explain(unit, error) : status;
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    const bool has_output = file >= 0 && lseek(file, 0, SEEK_END) > 0;
    if (has_output)
        copy_file(file, binary);
    if (file >= 0)
        close(file);
    return has_output
               ? YOKE_OK
               : YOKE_FAIL(error, YOKE_FAILED, "the compiler '%s' wrote nothing", device->compiler);
}

yoke_status cpu_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                        FILE *binary, yoke_error *error)
{
    const char *chosen = getenv("TMPDIR"), *root = chosen && *chosen ? chosen : "/tmp";
    char folder[PATH_MAX], path[PATH_MAX + 16];
    snprintf(folder, sizeof folder, "%s/yoke-XXXXXX", root);
    if (!mkdtemp(folder))
        return YOKE_FAIL(error, YOKE_FAILED,
                         "cannot make a folder in %s to compile in (TMPDIR moves it): %s", root,
                         strerror(errno));
    snprintf(path, sizeof path, "%s/kernel.so", folder);
    const yoke_status status = compile_to(path, device, unit, source, binary, error);
    unlink(path);
    rmdir(folder);
    return status;
}
