#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

#include "plugins/gpu/emit.h"
#include "plugins/gpu/program.h"
#include "yoke_stream.h"

static yoke_status check_arch(const yoke_device *device, yoke_error *error)
{
    char known[4096] = "";
    FILE *list = fmemopen(known, sizeof known - 2, "w");
    if (!list)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = vendor_list_archs(&device->compiler, list, error);
    fputc(' ', list);
    fclose(list);
    const char *arch = device->arch.text;
    if (status != YOKE_OK ||
        (*arch && !strchr(arch, ' ') && strstr(known, yoke_kit_text(" %s ", arch).text)))
        return status;
    return YOKE_FAIL(error, device->is_arch_given ? YOKE_INVALID : YOKE_FAILED,
                     "this " VENDOR_COMPILER " does not know the architecture '%s'; it knows%.*s",
                     arch, (int)strlen(known) - 1, known);
}

yoke_status gpu_start_compiler(yoke_device *device, yoke_error *error)
{
    if (device->has_compiler)
        return YOKE_OK;
    YOKE_TRY(compiler_load(&device->compiler, error));
    YOKE_TRY(check_arch(device, error));
    device->has_compiler = true;
    return YOKE_OK;
}

yoke_status gpu_identify(yoke_device *device, const yoke_code *code, FILE *out, yoke_error *error)
{
    int major, minor;
    YOKE_TRY(gpu_start_compiler(device, error));
    COMPILER_TRY(&device->compiler, version, &major, &minor);
    /* hipRTC's version is not its release, but its file's name has that. */
    Dl_info library = {0};
    char path[PATH_MAX];
    dladdr((void *)device->compiler.version.call, &library);
    fprintf(out, "%s %d.%d\n",
            library.dli_fname && realpath(library.dli_fname, path) ? basename(path) : "", major,
            minor);
    program_describe(device, code, out);
    return yoke_kit_headers(out, code, error);
}

/* Cuts the log down to its first place that is in the user's files. */
static void keep_users_place(yoke_error *log)
{
    static const char nvrtc_form[] = "(declared at line ";
    const char *declared = strstr(log->message, nvrtc_form),
               *of = declared ? strstr(declared, " of ") : NULL;
    yoke_error place = {""};
    if (of) {
        const char *end = of + strcspn(of, "\n");
        yoke_error_set(&place, "%.*s:%ld: ", (int)(end - of) - 5, of + 4,
                       strtol(declared + strlen(nvrtc_form), NULL, 10));
    } else if (strstr(log->message, " note: previous")) {
        const char *end = strstr(log->message, " note: previous"), *start = end;
        while (start > log->message && start[-1] != '\n')
            start--;
        yoke_error_set(&place, "%.*s ", (int)(end - start), start);
    }
    *log = place;
}

/* To C++ another signature is an overload, not an error. But declaring the name as something else
 * is one, and the compiler then says where the user's own declaration is. */
static yoke_status explain_misfit(const yoke_device *device, const yoke_unit *unit,
                                  yoke_error *error)
{
    const yoke_signature *loop = unit->loop;
    char *source = NULL;
    size_t size;
    FILE *out = yoke_stream_open(&source, &size);
    if (!out)
        return YOKE_OUT_OF_MEMORY(error);
    const bool is_whole = emit_users_code(out, unit, error) == YOKE_OK;
    fprintf(out, "int %s;\n}\n}\n}\n", loop->kernel);
    const bool has_log = fclose(out) == 0 && is_whole &&
                         program_compile(device, unit->code, source, NULL, error) == YOKE_INVALID;
    free(source);
    if (!has_log)
        error->message[0] = '\0';
    keep_users_place(error);
    yoke_error_append(error, "the signature of '%s' does not fit", loop->kernel);
    return yoke_kit_explain_misfit(loop, error);
}

static bool first_error_has(const char *log, const char *mark)
{
    const char *first = strstr(log, "error:");
    return first && memmem(first, strcspn(first, "\n"), mark, strlen(mark));
}

yoke_status gpu_compile(yoke_device *device, const yoke_unit *unit, const char *source,
                        FILE *binary, yoke_error *error)
{
    const yoke_status status = program_compile(device, unit->code, source, binary, error);
    if (status != YOKE_INVALID)
        return status;
    if (unit->loop && first_error_has(error->message, ABSENT))
        return yoke_kit_explain_missing(unit->code, unit->loop->kernel, error);
    if (unit->loop && first_error_has(error->message, MISFIT))
        return explain_misfit(device, unit, error);
    if (*device->flags && !unit->loop)
        yoke_error_prefix(error, "with the device's 'flags'");
    const yoke_error log = *error;
    const int length = (int)strlen(log.message);
    return YOKE_FAIL(error, YOKE_INVALID, VENDOR_COMPILER " does not compile the kernel:\n%.*s",
                     length > 0 ? length - 1 : 0, log.message);
}
