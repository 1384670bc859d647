#include <fenv.h>
#include <limits.h>
#include <regex.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

#include "tests/conform/broken.h"
#include "tests/conform/faults.h"
#include "yoke_kit.h"
#include "yoke_stream.h"
#include "yoke_toolchain.h"

enum {
    MOST_ARGS = 64,
    GROUPS = 4
};

static yoke_status accept(yoke_device *device, const yoke_unit *unit, yoke_error *error)
{
    (void)device;
    if (has_fault("declines in silence"))
        return YOKE_DECLINED;
    for (int i = 0; i < unit->loop->arg_count; i++)
        if (has_fault("declines all") ||
            (has_fault("declines stencils") && unit->loop->args[i]->access == YOKE_STENCIL))
            return YOKE_FAIL(error, YOKE_DECLINED, "that is beyond this device");
    return YOKE_OK;
}

static yoke_arg misread(yoke_arg arg, int number)
{
    if (has_fault("first_slot is ignored"))
        arg.first_slot = 0;
    if (has_fault("is_widened is ignored"))
        arg.is_widened = false;
    if (has_fault("defers is ignored"))
        arg.defers = YOKE_READ;
    if (has_fault("the second twin overwrites") && arg.same_data != number &&
        arg.mode == YOKE_INC) {
        arg.mode = YOKE_WRITE;
        arg.defers = YOKE_INC;
    }
    if (has_fault("same_data is ignored"))
        arg.same_data = number;
    return arg;
}

static void emit_misread(const yoke_unit *unit, FILE *out, yoke_error *error)
{
    yoke_arg args[MOST_ARGS];
    const yoke_arg *list[MOST_ARGS];
    yoke_signature loop = *unit->loop;
    yoke_code code = *unit->code;
    for (int i = 0; i < loop.arg_count; i++) {
        args[i] = misread(*loop.args[i], i);
        list[i] = &args[i];
    }
    loop.args = list;
    if (has_fault("steps are ignored"))
        loop.step[1] = 1;
    if (has_fault("aliases are left out"))
        code.alias_count = 0;
    toy()->emit(NULL, &(yoke_unit){&code, &loop}, out, error);
}

/* \1 and the like stand for the pattern's groups. */
static void write_edited(FILE *out, const char *text, const struct fault *fault)
{
    regex_t pattern;
    regmatch_t groups[GROUPS];
    if (regcomp(&pattern, fault->pattern, REG_EXTENDED | REG_NEWLINE) != 0)
        abort();
    for (; regexec(&pattern, text, GROUPS, groups, 0) == 0; text += groups->rm_eo) {
        fwrite(text, 1, groups->rm_so, out);
        for (const char *at = fault->replacement; *at; at++) {
            const regmatch_t *group = *at == '\\' ? &groups[*++at - '0'] : NULL;
            if (group)
                fwrite(text + group->rm_so, 1, group->rm_eo - group->rm_so, out);
            else
                fputc(*at, out);
        }
    }
    fputs(text, out);
    regfree(&pattern);
}

static yoke_status emit(yoke_device *device, const yoke_unit *unit, FILE *out, yoke_error *error)
{
    static int calls;
    const struct fault *fault = faults;
    char *text;
    size_t size;
    (void)device;
    FILE *sound = yoke_stream_open(&text, &size);
    emit_misread(unit, sound, error);
    fclose(sound);
    while (fault->name && !has_fault(fault->name))
        fault++;
    if (fault->pattern)
        write_edited(out, text, fault);
    else
        fputs(text, out);
    free(text);
    if (has_fault("sources are numbered"))
        fprintf(out, "/* %d */\n", calls++);
    if (has_fault("a set's size is compiled in") && unit->loop->space)
        fprintf(out, "enum { yoke_size = %d };\n", (int)unit->loop->space->span);
    return YOKE_OK;
}

static yoke_status identify(yoke_device *device, const yoke_code *code, FILE *out,
                            yoke_error *error)
{
    static int calls;
    (void)device;
    fprintf(out, "%d\n",
            has_fault("identities are numbered")       ? calls++
            : has_fault("identities name the process") ? getpid()
                                                       : 0);
    return has_fault("headers are not identified") ? YOKE_OK : yoke_kit_headers(out, code, error);
}

static void append_file(FILE *out, FILE *file)
{
    char block[BUFSIZ];
    for (size_t size; (size = fread(block, 1, sizeof block, file)) > 0;)
        fwrite(block, 1, size, out);
}

/* Binaries are kept in the working directory, so that each fault compiles only what it changes.
 * Unoptimised code compiles fastest, and is reproducible too. */
static yoke_status compile_once(const yoke_unit *unit, const char *source, FILE *binary,
                                yoke_error *error)
{
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%llx.binary",
             (unsigned long long)XXH64(source, strlen(source), unit->code->numerics));
    FILE *kept = fopen(path, "r");
    yoke_status status = YOKE_OK;
    if (!kept) {
        kept = fopen(path, "w+");
        if (!kept)
            abort();
        status = yoke_kit_compile(yoke_kit_compiler(NULL), "-O0", unit, source, kept, error);
        rewind(kept);
    }
    append_file(binary, kept);
    fclose(kept);
    if (status != YOKE_OK)
        remove(path);
    return status;
}

/* As with one temporary file for all, a thread finds another's source. It waits for that, unless
 * it is the main one. */
static const char *last_source_written(const char *source)
{
    static const char *_Atomic last;
    static atomic_int writers;
    if (gettid() == getpid())
        return source;
    last = source;
    for (writers++; writers < 2;)
        usleep(1000);
    return last;
}

static yoke_status compile(yoke_device *device, const yoke_unit *unit, const char *source,
                           FILE *binary, yoke_error *error)
{
    static atomic_flag is_busy = ATOMIC_FLAG_INIT;
    (void)device;
    if (has_fault("threads share a file"))
        source = last_source_written(source);
    while (atomic_flag_test_and_set(&is_busy))
        usleep(1000);
    const yoke_status status = compile_once(unit, source, binary, error);
    atomic_flag_clear(&is_busy);
    if (status == YOKE_OK)
        return YOKE_OK;
    if (has_fault("Clang counts its errors aloud"))
        fputs("1 warning and 2 errors generated.\n", stderr);
    if (has_fault("the compiler's messages are printed"))
        fputs(error->message, stderr);
    if (has_fault("the compiler's messages are lost"))
        yoke_error_set(error, "the compiler failed");
    return has_fault("a wrong kernel is a failure") ||
                   (has_fault("a missing kernel is a failure") &&
                    !strstr(source, "void faulty(const float *x"))
               ? YOKE_FAILED
               : status;
}

static yoke_status load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **kernel, yoke_error *error)
{
    static yoke_kernel *first;
    yoke_kernel loaded = {NULL, unit->loop->arg_count, -1, !unit->loop->space};
    (void)device;
    for (int i = loaded.arg_count - 1; i >= 0; i--)
        if (unit->loop->args[i]->access == YOKE_STENCIL)
            loaded.stencil = i;
    if (has_fault("load changes the rounding"))
        fesetround(FE_TOWARDZERO);
    const yoke_status status = toy()->load(NULL, unit, binary, size, &loaded.real, error);
    if (status != YOKE_OK && !has_fault("load ignores errors"))
        return status;
    first = first ? first : loaded.real;
    if (has_fault("the first library stands for all"))
        loaded.real = first;
    *kernel = duplicate(&loaded, sizeof loaded);
    return YOKE_OK;
}

static void unload(yoke_device *device, yoke_kernel *kernel)
{
    drain(device);
    if (!has_fault("unload does nothing"))
        toy()->unload(NULL, kernel->real);
    free(kernel);
}

static const char *why_scalar(yoke_device *device, const yoke_kernel *kernel)
{
    static int calls;
    (void)device;
    (void)kernel;
    return has_fault("reasons are not in the binary") && calls++ % 2 ? NULL : "it is a toy";
}

void add_code(yoke_plugin *table)
{
    table->accept = accept;
    table->emit = emit;
    table->identify = identify;
    table->compile = compile;
    table->load = load;
    table->unload = unload;
    table->why_scalar = why_scalar;
    table->is_reproducible = true;
}
