#include "plugins/gpu/program.h"

#include <pthread.h>
#include <stdlib.h>

#include "yoke_stream.h"

/* The prelude has most of what these would declare. */
static const char bool_header[] = "#undef bool\n#undef true\n#undef false\n";
static const char limits_header[] =
    "#define CHAR_BIT 8\n#define INT_MAX INT32_MAX\n#define INT_MIN INT32_MIN\n"
    "#define UINT_MAX UINT32_MAX\n#define LONG_MAX INT64_MAX\n#define LONG_MIN INT64_MIN\n"
    "#define ULONG_MAX UINT64_MAX\n#define LLONG_MAX INT64_MAX\n#define LLONG_MIN INT64_MIN\n"
    "#define ULLONG_MAX UINT64_MAX\n#define SHRT_MAX INT16_MAX\n#define SHRT_MIN INT16_MIN\n"
    "#define USHRT_MAX UINT16_MAX\n#define UCHAR_MAX UINT8_MAX\n";
static const char assert_header[] =
    "#undef assert\n#ifdef NDEBUG\n#define assert(test) ((void)0)\n"
    "#else\n#define assert(test) ((test) ? (void)0 : YOKE_TRAP())\n#endif\n";

static const char *const header_names[] = {"math.h",   "float.h",   "stdint.h", "stddef.h",
                                           "stdlib.h", "stdbool.h", "limits.h", "assert.h"};
static const char *const header_texts[] = {"\n", "\n",        "\n",          "\n",
                                           "\n", bool_header, limits_header, assert_header};

enum {
    HEADERS = sizeof header_names / sizeof *header_names,
    MOST_BEFORE_ERROR = 1000 /* characters */
};

static void write_words(FILE *out, const char *text)
{
    for (size_t length; *(text += strspn(text, " \t\r\n")); text += length) {
        length = strcspn(text, " \t\r\n");
        fprintf(out, "%.*s%c", (int)length, text, '\0');
    }
}

static void write_options(const yoke_device *device, const yoke_code *code, FILE *out)
{
    write_words(out, vendor_options(device->arch.text, code->numerics).text);
    write_words(out, device->flags);
    for (int i = 0; i < code->source_count; i++)
        fprintf(out, "-I%s%c", code->sources[i]->folder, '\0');
}

void program_describe(const yoke_device *device, const yoke_code *code, FILE *out)
{
    write_options(device, code, out);
    for (int i = 0; i < HEADERS; i++)
        fprintf(out, "%s\n%s", header_names[i], header_texts[i]);
}

static yoke_status run(const yoke_device *device, const yoke_code *code, gpu_program program,
                       gpu_compiler_result *result, yoke_error *error)
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = yoke_stream_open(&text, &size);
    if (out)
        write_options(device, code, out);
    const char **options = out && fclose(out) == 0 ? calloc(size + 1, sizeof *options) : NULL;
    int count = 0;
    for (const char *word = text; options && word < text + size; word += strlen(word) + 1)
        options[count++] = word;
    if (options)
        *result = device->compiler.compile.call(program, count, options);
    free(options);
    free(text);
    return count > 0 ? YOKE_OK : YOKE_OUT_OF_MEMORY(error);
}

/* NVRTC writes a place as "file(line):". */
static void append_line(yoke_error *error, const char *line, int length)
{
    const char *close = memmem(line, length, "): ", 3), *open = close;
    while (open && open > line && strchr("0123456789", open[-1]))
        open--;
    if (close && open < close && open > line && open[-1] == '(')
        yoke_error_append(error, "%.*s:%.*s%.*s\n", (int)(open - 1 - line), line,
                          (int)(close - open), open, (int)(line + length - close - 1), close + 1);
    else
        yoke_error_append(error, "%.*s\n", length, line);
}

static void take_errors(const char *log, yoke_error *error)
{
    /* Warnings may explain an error, but many would crowd it out. */
    const char *line = strstr(log, "error:");
    line = line && line - log > MOST_BEFORE_ERROR ? line : log;
    while (line > log && line[-1] != '\n')
        line--;
    error->message[0] = '\0';
    for (int length; *line && strlen(error->message) < sizeof error->message / 2;
         line += length + (line[length] != '\0')) {
        length = (int)strcspn(line, "\n");
        if (length > 0)
            append_line(error, line, length);
    }
}

static yoke_status read_log(const struct compiler *compiler, gpu_program program, yoke_error *error)
{
    size_t size;
    COMPILER_TRY(compiler, log_size, program, &size);
    char *log = calloc(size + 1, 1);
    if (!log)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = size > 0 ? COMPILER_CALL(compiler, log, program, log) : YOKE_OK;
    if (status == YOKE_OK)
        take_errors(log, error);
    free(log);
    return status == YOKE_OK ? YOKE_INVALID : status;
}

/* With a NUL after it, in case it is text. */
static yoke_status write_code(const struct compiler *compiler, gpu_program program, FILE *binary,
                              yoke_error *error)
{
    size_t size;
    COMPILER_TRY(compiler, code_size, program, &size);
    char *code = calloc(size + 1, 1);
    if (!code)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = COMPILER_CALL(compiler, code, program, code);
    fwrite(code, 1, size + 1, binary);
    free(code);
    return status;
}

static yoke_status build(const yoke_device *device, const yoke_code *code, gpu_program program,
                         FILE *binary, yoke_error *error)
{
    const struct compiler *compiler = &device->compiler;
    gpu_compiler_result result = 0;
    YOKE_TRY(run(device, code, program, &result, error));
    if (result == GPU_BAD_CODE || result == GPU_BAD_OPTION)
        return read_log(compiler, program, error);
    YOKE_TRY(compiler_check(compiler, result, compiler->compile.name, error));
    return binary ? write_code(compiler, program, binary, error) : YOKE_OK;
}

static yoke_status compile(const yoke_device *device, const yoke_code *code, const char *source,
                           FILE *binary, yoke_error *error)
{
    gpu_program program;
    COMPILER_TRY(&device->compiler, create, &program, source, "yoke_unit.cu", HEADERS,
                 (const char **)header_texts, (const char **)header_names);
    const yoke_status status = build(device, code, program, binary, error);
    if (status == YOKE_OK)
        return COMPILER_CALL(&device->compiler, destroy, &program);
    device->compiler.destroy.call(&program);
    return status;
}

yoke_status program_compile(const yoke_device *device, const yoke_code *code, const char *source,
                            FILE *binary, yoke_error *error)
{
#ifdef VENDOR_COMPILES_ALONE
    /* All engines share it, as they share the library. */
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    pthread_mutex_lock(&lock);
    const yoke_status status = compile(device, code, source, binary, error);
    pthread_mutex_unlock(&lock);
    return status;
#else
    return compile(device, code, source, binary, error);
#endif
}
