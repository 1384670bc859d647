#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "yoke_dialect.h"
#include "yoke_stream.h"

#define BYTE_ORDER_MARK "\xEF\xBB\xBF"

enum {
    DEEPEST_INCLUDE = 32,
    MOST_INCLUDES = 4096 /* past either limit, a header counts as none of the user's */
};

struct filter {
    FILE *out;
    const yoke_code *code;
    const yoke_dialect *dialect;
    int braces, includes;
};

struct file {
    const char *path, *folder;
    const struct file *includer;
    int depth;
    int line;
    bool has_headers; /* in place, so the compiler's count of its lines is off */
};

static void write_file(struct filter *filter, struct file *file, const char *text);

/* A name in brackets is looked for only beside the sources. */
static bool find_header(const struct filter *filter, const struct file *file, const char *quote,
                        char found[PATH_MAX])
{
    char path[PATH_MAX];
    const char *name = quote + 1;
    const int length = (int)strcspn(name, *quote == '<' ? ">\n" : "\"\n");
    for (int i = *quote == '<' ? 0 : -1; i < filter->code->source_count; i++) {
        const char *folder = *name == '/' ? ""
                             : i < 0      ? file->folder
                                          : filter->code->sources[i]->folder;
        snprintf(path, sizeof path, "%s/%.*s", folder, length, name);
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
    write_file(filter, header, text + (strncmp(text, BYTE_ORDER_MARK, 3) == 0 ? 3 : 0));
    fputs(is_once ? "#endif\n" : "", filter->out);
}

/* False if it is none of the user's. */
static bool write_header(struct filter *filter, const struct file *file, const char *quote)
{
    char path[PATH_MAX], folder[PATH_MAX], *text;
    if ((*quote != '"' && *quote != '<') || file->depth == DEEPEST_INCLUDE ||
        !find_header(filter, file, quote, path) || filter->includes++ >= MOST_INCLUDES ||
        !(text = yoke_kit_read_file(path)))
        return false;
    /* A header that includes itself has a guard, which would leave nothing of it. */
    const struct file *open = file;
    while (open && strcmp(open->path, path) != 0)
        open = open->includer;
    snprintf(folder, sizeof folder, "%.*s", (int)(strrchr(path, '/') - path), path);
    if (!open)
        write_guarded(filter, &(struct file){path, folder, file, file->depth + 1, 1, false}, text);
    free(text);
    return true;
}

/* False leaves the directive to the compiler. */
static bool write_included(struct filter *filter, const struct file *file, const char *name)
{
    const yoke_dialect *dialect = filter->dialect;
    if (write_header(filter, file, name))
        return true;
    if (dialect->write_include)
        dialect->write_include(filter->out, name, dialect->context);
    return dialect->write_include;
}

static const char *skip_token(struct file *file, const char *at)
{
    for (size_t left = yoke_kit_token_length(at); left > 0; left--)
        file->line += *at++ == '\n';
    return at;
}

static const char *write_token(const struct filter *filter, struct file *file, yoke_token token)
{
    if (yoke_kit_is_blank(token.at))
        fwrite(token.at, 1, yoke_kit_token_length(token.at), filter->out);
    else
        filter->dialect->write_token(filter->out, &token, filter->dialect->context);
    return skip_token(file, token.at);
}

static const char *write_directive(struct filter *filter, struct file *file, const char *at)
{
    const char *word = at + 1 + strspn(at + 1, " \t");
    const bool is_replaced = yoke_kit_is_word(word, "include") &&
                             write_included(filter, file, word + 7 + strspn(word + 7, " \t"));
    while (*at && *at != '\n')
        at = is_replaced ? skip_token(file, at)
                         : write_token(filter, file, (yoke_token){at, true, false, filter->braces});
    /* After each, since an #if may skip the one that follows a header. */
    file->has_headers |= is_replaced;
    if (file->has_headers) {
        fputc('\n', filter->out);
        yoke_kit_line(filter->out, file->path);
        fprintf(filter->out, "#line %d", file->line + 1);
    }
    return at;
}

static void write_file(struct filter *filter, struct file *file, const char *text)
{
    char last = ';'; /* the start of the last token that was not blank */
    yoke_kit_line(filter->out, file->path);
    for (const char *at = text; *at;) {
        if (*at == '#') {
            at = write_directive(filter, file, at);
            continue;
        }
        const yoke_token token = {at, false, strchr(";{}", last), filter->braces};
        filter->braces += (*at == '{' && last != '"') - (*at == '}' && filter->braces > 0);
        if (!yoke_kit_is_blank(at))
            last = *at;
        at = write_token(filter, file, token);
    }
    /* A last line may end in a backslash. */
    fputs("\n\n", filter->out);
}

yoke_status yoke_kit_translate(FILE *out, const yoke_code *code, const yoke_dialect *dialect,
                               yoke_error *error)
{
    char *constants = NULL;
    size_t size;
    FILE *plain = yoke_stream_open(&constants, &size);
    if (!plain)
        return YOKE_OUT_OF_MEMORY(error);
    yoke_kit_declarations(plain, code);
    const bool has_failed = ferror(plain), is_whole = fclose(plain) == 0 && !has_failed;
    struct filter filter = {.out = out, .code = code, .dialect = dialect};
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
