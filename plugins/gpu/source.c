#include "plugins/gpu/source.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "yoke_stream.h"

enum {
    DEEPEST_INCLUDE = 32,
    MOST_INCLUDES = 4096 /* past either limit, the compiler reads the headers itself */
};

struct filter {
    FILE *out;
    const yoke_code *code;
    int braces, includes;
};

struct file {
    const char *path, *folder;
    const struct file *includer;
    int depth;
    int line;
    bool has_headers; /* in place, so the compiler's count of its lines is off */
};

static bool starts_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

/* Of a comment, a quoted text, a word, an escaped line break, or else one character. */
static size_t token_length(const char *at)
{
    size_t length = 1;
    if (starts_with(at, "/*"))
        return strstr(at + 2, "*/") ? (size_t)(strstr(at + 2, "*/") + 2 - at) : strlen(at);
    if (starts_with(at, "//"))
        return strcspn(at, "\n");
    if (*at == '\\')
        return 1 + (at[1] == '\r') + (at[1 + (at[1] == '\r')] == '\n');
    if (*at == '"' || *at == '\'') {
        while (at[length] && at[length] != *at && at[length] != '\n')
            length += 1 + (at[length] == '\\' && at[length + 1]);
        return length + (at[length] == *at);
    }
    while ((isalnum((unsigned char)*at) || *at == '_') &&
           (isalnum((unsigned char)at[length]) || at[length] == '_'))
        length++;
    return length;
}

static bool is_blank(const char *at)
{
    return isspace((unsigned char)*at) || starts_with(at, "/*") || starts_with(at, "//");
}

static bool is_word(const char *at, const char *word)
{
    return starts_with(at, word) && token_length(at) == strlen(word);
}

/* Whether C wants a constant initialiser here, for something that is no pointer. */
static bool declares_constant(const char *at, bool is_at_top)
{
    bool is_const = false, is_static = is_at_top;
    for (int brackets = 0; *at; at += token_length(at)) {
        brackets += (*at == '[') - (*at == ']');
        is_const |= is_word(at, "const");
        is_static |= is_word(at, "static");
        if (is_word(at, "extern") || is_word(at, "volatile"))
            return false;
        if (brackets == 0 && strchr("=;,({}*#", *at))
            return *at == '=' && is_const && is_static;
    }
    return false;
}

static void write_file(struct filter *filter, struct file *file, const char *text);

static bool find_header(const struct filter *filter, const struct file *file, const char *name,
                        char found[PATH_MAX])
{
    char path[PATH_MAX];
    for (int i = -1; i < filter->code->source_count; i++) {
        const char *folder = *name == '/' ? ""
                             : i < 0      ? file->folder
                                          : filter->code->sources[i]->folder;
        snprintf(path, sizeof path, "%s/%.*s", folder, (int)strcspn(name, "\"\n"), name);
        if (realpath(path, found))
            return true;
    }
    return false;
}

static void write_guarded(struct filter *filter, struct file *header, const char *text)
{
    const bool is_once = strstr(text, "pragma once");
    for (int line = 0; is_once && line < 2; line++) {
        fputs(line ? "#define YOKE_ONCE_" : "#ifndef YOKE_ONCE_", filter->out);
        for (const char *at = header->path; *at; at++)
            fprintf(filter->out, isalnum((unsigned char)*at) ? "%c" : "_%02x", (unsigned char)*at);
        fputc('\n', filter->out);
    }
    write_file(filter, header, text + (starts_with(text, "\xEF\xBB\xBF") ? 3 : 0));
    fputs(is_once ? "#endif\n" : "", filter->out);
}

/* False leaves the directive to the compiler, which also tells of a header that is missing. */
static bool write_header(struct filter *filter, struct file *file, const char *directive)
{
    const char *word = directive + 1 + strspn(directive + 1, " \t");
    const char *quote = is_word(word, "include") ? word + 7 + strspn(word + 7, " \t") : "";
    char path[PATH_MAX], folder[PATH_MAX], *text;
    if (*quote != '"' || file->depth == DEEPEST_INCLUDE || filter->includes++ >= MOST_INCLUDES ||
        !find_header(filter, file, quote + 1, path) || !(text = yoke_kit_read_file(path)))
        return false;
    /* A header that includes itself has a guard, which would leave nothing of it. */
    const struct file *open = file;
    while (open && strcmp(open->path, path) != 0)
        open = open->includer;
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    if (!open)
        write_guarded(filter, &(struct file){path, folder, file, file->depth + 1, 1, false}, text);
    free(text);
    file->has_headers = true;
    return true;
}

static const char *pass_token(FILE *out, struct file *file, const char *at)
{
    const char *end = at + token_length(at);
    if (out)
        fwrite(at, 1, end - at, out);
    for (; at < end; at++)
        file->line += *at == '\n';
    return end;
}

static const char *write_directive(struct filter *filter, struct file *file, const char *at)
{
    FILE *out = write_header(filter, file, at) ? NULL : filter->out;
    while (*at && *at != '\n')
        at = pass_token(out, file, at);
    /* After each, since an #if may skip the one that follows a header. */
    if (file->has_headers) {
        fputc('\n', filter->out);
        yoke_kit_line(filter->out, file->path);
        fprintf(filter->out, "#line %d", file->line + 1);
    }
    return at;
}

static void write_file(struct filter *filter, struct file *file, const char *text)
{
    bool starts_statement = true;
    yoke_kit_line(filter->out, file->path);
    for (const char *at = text; *at;) {
        if (*at == '#') {
            at = write_directive(filter, file, at);
            continue;
        }
        if (!is_blank(at)) {
            if (starts_statement && declares_constant(at, filter->braces == 0))
                fputs("YOKE_CONSTANT ", filter->out);
            filter->braces += (*at == '{') - (*at == '}');
            starts_statement = strchr(";{}", *at);
        }
        at = pass_token(filter->out, file, at);
    }
    /* A last line may end in a backslash. */
    fputs("\n\n", filter->out);
}

yoke_status source_write(FILE *out, const yoke_code *code, yoke_error *error)
{
    char *constants = NULL;
    size_t size;
    FILE *plain = yoke_stream_open(&constants, &size);
    if (!plain)
        return YOKE_OUT_OF_MEMORY(error);
    yoke_kit_declarations(plain, code);
    const bool has_failed = ferror(plain), is_whole = fclose(plain) == 0 && !has_failed;
    struct filter filter = {.out = out, .code = code};
    if (is_whole)
        write_file(&filter, &(struct file){.path = "<prelude>", .folder = "", .line = 1},
                   constants);
    free(constants);
    for (int i = 0; i < code->source_count; i++) {
        const yoke_source *source = code->sources[i];
        write_file(&filter,
                   &(struct file){.path = source->path, .folder = source->folder, .line = 1},
                   source->text);
    }
    return is_whole ? YOKE_OK : YOKE_OUT_OF_MEMORY(error);
}
