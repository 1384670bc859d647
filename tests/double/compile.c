#include "tests/double/compile.h"

#include <errno.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <ftw.h>
#include <spawn.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

__asm__(".pushsection .rodata\n"
        "device_text: .incbin \"tests/double/device.hpp\"\n"
        ".byte 0\n"
        ".popsection");
extern const char device_text[] __attribute__((visibility("hidden")));

/* Stack probes keep a large frame from stepping over its fiber's guard. */
static const char *const command[] = {"c++",
                                      "-std=c++17",
                                      "-O1",
                                      "-pipe",
                                      "-nostdinc",
                                      "-U_GNU_SOURCE",
                                      "-Wno-narrowing",
                                      "-fPIC",
                                      "-fvisibility=hidden",
                                      "-fno-exceptions",
                                      "-fno-rtti",
                                      "-fno-operator-names",
                                      "-fno-threadsafe-statics",
                                      "-fno-math-errno",
                                      "-fno-strict-aliasing",
                                      "-fno-asynchronous-unwind-tables",
                                      "-fstack-clash-protection",
                                      "-shared",
                                      "-nostdlib",
                                      "-Wl,-z,defs,-Bsymbolic"};

static uint32_t hash_text(uint32_t hash, const char *text)
{
    while (*text)
        hash = (hash ^ (unsigned char)*text++) * 16777619;
    return hash;
}

int minor_version(void)
{
    uint32_t hash = hash_text(2166136261, device_text);
    for (int i = 0; i < LENGTH(command); i++)
        hash = hash_text(hash, command[i]);
    return 1000 + hash % 999000;
}

enum status create_program(void **handle, const char *source, const char *name, int header_count,
                           const char *const *headers, const char *const *header_names)
{
    if (!handle || !source || header_count < 0 || (header_count && (!headers || !header_names)))
        return INVALID_VALUE;
    struct program *program = *handle = must(malloc(sizeof *program));
    *program = (struct program){must(strdup(source)),
                                must(strdup(name ?: "default_program")),
                                must(calloc(header_count + 1, sizeof(char *))),
                                must(calloc(header_count + 1, sizeof(char *))),
                                header_count,
                                .log = {must(strdup("")), 1}};
    for (int i = 0; i < header_count; i++) {
        program->headers[i] = must(strdup(headers[i]));
        program->header_names[i] = must(strdup(header_names[i]));
    }
    return OK;
}

enum status destroy_program(void **handle)
{
    struct program *program = handle ? *handle : NULL;
    if (!program)
        return INVALID_HANDLE;
    for (int i = 0; i < program->header_count; i++) {
        free(program->headers[i]);
        free(program->header_names[i]);
    }
    void *parts[] = {
        program->source,    program->name,        program->headers, program->header_names,
        program->log.start, program->image.start, program};
    for (int i = 0; i < LENGTH(parts); i++)
        free(parts[i]);
    *handle = NULL;
    return OK;
}

enum status read_program(const void *handle, bool log, size_t *size, char *bytes)
{
    const struct program *program = handle;
    if (!program)
        return INVALID_HANDLE;
    struct bytes part = log ? program->log : program->image;
    if (size)
        *size = part.size;
    if (bytes && part.size)
        memcpy(bytes, part.start, part.size);
    return size || bytes ? OK : INVALID_VALUE;
}

/* Writes the kernel's prototype and entry on one line, so that line numbers stay. */
static void write_entry(FILE *out, const char *line, const char *name)
{
    const char *at = line;
    for (int depth = 0; *at; at++) {
        if (at[0] == '/' && at[1] == '/')
            at += strcspn(at, "\n") - 1;
        else
            fputc(*at == '\n' ? ' ' : *at, out);
        depth += (*at == '(') - (*at == ')');
        if (*at == ')' && depth == 0)
            break;
    }
    fprintf(out, "; __DOUBLE_KERNEL(%.*s) ", (int)strcspn(name, "("), name);
}

static void write_source(FILE *out, const struct program *program)
{
    static const char start[] = "extern \"C\" __global__ void ";
    fprintf(out, "#include \"__double.hpp\"\n#line 1 \"%s\"\n", program->name);
    for (const char *line = program->source; *line;) {
        if (strncmp(line, start, strlen(start)) == 0)
            write_entry(out, line, line + strlen(start));
        size_t length = strcspn(line, "\n");
        fprintf(out, "%.*s\n", (int)length, line);
        line += length + (line[length] == '\n');
    }
}

static FILE *open_in(const char *folder, const char *name, const char *mode)
{
    char *path = new_text("%s/%s", folder, name);
    FILE *file = strchr(name, '/') ? NULL : fopen(path, mode);
    free(path);
    return file;
}

static bool write_header(const char *folder, const char *name, const char *text)
{
    FILE *out = open_in(folder, name, "we");
    if (out)
        fputs(text, out);
    return out && fclose(out) == 0;
}

static bool write_files(const char *folder, const struct program *program)
{
    for (int i = 0; i < program->header_count; i++)
        if (!write_header(folder, program->header_names[i], program->headers[i]))
            return false;
    FILE *out = open_in(folder, "__source.cpp", "we");
    if (out)
        write_source(out, program);
    return out && fclose(out) == 0 && write_header(folder, "__double.hpp", device_text);
}

/* Appends the file, if there is one. */
static void append_file(FILE *out, const char *folder, const char *name)
{
    char chunk[4096];
    FILE *in = open_in(folder, name, "re");
    if (!in)
        return;
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, in));)
        fwrite(chunk, 1, size, out);
    fclose(in);
}

static bool run_to_log(const char *const *words, const char *folder)
{
    char *log = new_text("%s/__log", folder);
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, log, O_WRONLY | O_CREAT, 0600);
    pid_t child;
    int error = posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ);
    posix_spawn_file_actions_destroy(&actions);
    free(log);
    if (error)
        return refuse(OK, "can't start %s: %s", words[0], strerror(error));
    int status = 0;
    while (waitpid(child, &status, 0) < 0 && errno == EINTR)
        continue;
    return status == 0;
}

static bool is_passed_on(const char *option)
{
    return fnmatch("-[DI]?*", option, 0) == 0 || strcmp(option, "-w") == 0;
}

static bool run_compiler(const char *folder, const struct dialect *dialect, int option_count,
                         const char *const *options)
{
    char *source = new_text("%s/__source.cpp", folder), *library = new_text("%s/__library", folder);
    /* The folder comes before the options, so that the program's own headers win. */
    const char *rest[] = {dialect->macros[0],
                          dialect->macros[1],
                          "-I",
                          folder,
                          "-o",
                          library,
                          source,
                          "-lm",
                          "-lc",
                          "-lgcc"};
    const char **words =
        must(calloc(LENGTH(command) + LENGTH(rest) + option_count + 1, sizeof *words));
    memcpy(words, command, sizeof command);
    memcpy(words + LENGTH(command), rest, sizeof rest);
    for (int i = 0, count = LENGTH(command) + LENGTH(rest); i < option_count; i++)
        if (is_passed_on(options[i]))
            words[count++] = options[i];
    bool succeeded = run_to_log(words, folder);
    free(words);
    free(library);
    free(source);
    return succeeded;
}

static void read_image(struct bytes *image, const char *folder, const struct dialect *dialect)
{
    struct image header = {.magic = IMAGE_MAGIC};
    FILE *out = must(open_memstream(&image->start, &image->size));
    fwrite(&header, sizeof header, 1, out);
    append_file(out, folder, "__library");
    fclose(out);
    memcpy(header.architecture, dialect->architecture, sizeof header.architecture);
    header.size = image->size - sizeof header;
    memcpy(image->start, &header, sizeof header);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static enum status check_options(FILE *log, const struct dialect *dialect, int option_count,
                                 const char *const *options)
{
    for (int i = 0; i < option_count; i++) {
        const char *const *pattern = dialect->accepted;
        while (*pattern && fnmatch(*pattern, options[i], 0) != 0)
            pattern++;
        if (!*pattern && !is_passed_on(options[i])) {
            fprintf(log, "error: unknown option %s\n", options[i]);
            return refuse(INVALID_OPTION, "unknown option %s", options[i]);
        }
    }
    return *dialect->architecture ? OK : refuse(INVALID_OPTION, "no known architecture is given");
}

static enum status build(FILE *log, struct program *program, const struct dialect *dialect,
                         int option_count, const char *const *options)
{
    enum status status = NOT_COMPILED;
    char *folder = new_text("%s/yoke-double-XXXXXX", temporary_folder());
    bool has_folder = mkdtemp(folder);
    if (!has_folder || !write_files(folder, program)) {
        refuse(status, "can't write the source and its headers to %s", folder);
    } else if (run_compiler(folder, dialect, option_count, options)) {
        read_image(&program->image, folder, dialect);
        status = OK;
    }
    if (has_folder) {
        append_file(log, folder, "__log");
        nftw(folder, remove_entry, 4, FTW_DEPTH | FTW_PHYS);
    }
    free(folder);
    return status;
}

enum status compile_program(struct program *program, const struct dialect *dialect,
                            int option_count, const char *const *options)
{
    if (begin_call(dialect->function, false))
        return INJECTED;
    if (!program)
        return INVALID_HANDLE;
    free(program->log.start);
    free(program->image.start);
    program->image = (struct bytes){0};
    FILE *log = must(open_memstream(&program->log.start, &program->log.size));
    enum status status = check_options(log, dialect, option_count, options)
                             ?: build(log, program, dialect, option_count, options);
    fclose(log);
    program->log.size++;
    return status;
}
