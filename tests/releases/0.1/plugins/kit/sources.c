#include <limits.h>
#include <unistd.h>

#include "yoke_kit.h"

void yoke_kit_line(FILE *out, const char *name)
{
    fputs("#line 1 \"", out);
    for (const unsigned char *at = (const unsigned char *)name; *at; at++)
        if (*at < ' ')
            fprintf(out, "\\%03o", *at);
        else
            fprintf(out, "%s%c", strchr("\"\\?", *at) ? "\\" : "", *at);
    fputs("\"\n", out);
}

/* If the line is `#include "name"`, where that name starts. */
static const char *included_name(const char *line)
{
    line += strspn(line, " \t");
    if (*line++ != '#')
        return NULL;
    line += strspn(line, " \t");
    if (strncmp(line, "include", strlen("include")) != 0)
        return NULL;
    line += strlen("include");
    line += strspn(line, " \t");
    return *line == '"' ? line + 1 : NULL;
}

/* Some paths can't be written in an #include. Those are left to the compiler's search path. */
static bool can_be_named_in_full(const char *folder, const char *name)
{
    char path[PATH_MAX];
    const int length =
        snprintf(path, sizeof path, "%s/%.*s", folder, (int)strcspn(name, "\"\n"), name);
    return *name != '/' && length < PATH_MAX && !strpbrk(folder, "\"\n\r") &&
           !strstr(folder, "??") && !strstr(folder, "*/") && !strstr(folder, "/*") &&
           access(path, F_OK) == 0;
}

/* Sources from several folders become one file, and each must still find its own headers. */
static void write_source(FILE *out, const yoke_source *source)
{
    yoke_kit_line(out, source->path);
    for (const char *line = source->text; *line; line += *line == '\n') {
        const char *name = included_name(line);
        if (name && can_be_named_in_full(source->folder, name)) {
            fprintf(out, "#include \"%s/", source->folder);
            line = name;
        }
        const size_t length = strcspn(line, "\n");
        fprintf(out, "%.*s\n", (int)length, line);
        line += length;
    }
    /* A last line may end in a backslash. */
    fputc('\n', out);
}

void yoke_kit_sources(FILE *out, const yoke_code *code)
{
    for (int i = 0; i < code->source_count; i++)
        write_source(out, code->sources[i]);
}
