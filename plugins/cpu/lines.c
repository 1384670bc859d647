#include "plugins/cpu/lines.h"

#include <stdlib.h>

#include "plugins/cpu/process.h"
#include "yoke_stream.h"

/* The plugin's own places have names in angle brackets, and an unknown one has question marks. */
static yoke_text join_users_lines(char *lines)
{
    yoke_text text = {""};
    for (char *rest, *line = strtok_r(lines, "\n", &rest); line;
         line = strtok_r(NULL, "\n", &rest)) {
        const char *colon = strrchr(line, ':');
        const long number = colon ? strtol(colon + 1, NULL, 10) : 0;
        if (number > 0 && !(*line == '<' && colon[-1] == '>'))
            text = yoke_kit_text("%s%s%.*s:%ld", text.text, *text.text ? ", called from " : "",
                                 (int)(colon - line), line, number);
    }
    return text;
}

yoke_text lines_describe(const yoke_device *device, const yoke_kernel *kernel, const char *image,
                         const struct places *places)
{
    char *lines = NULL;
    size_t size;
    FILE *out = yoke_stream_open(&lines, &size);
    if (!out)
        return (yoke_text){""};
    struct command command = {.time_limit = device->compile_timeout};
    command_add_words(&command, "addr2line --basenames -e");
    command_add(&command, "%s", kernel->path);
    for (int i = 0; i < places->count; i++)
        command_add(&command, "%tx", (const char *)places->items[i] - 1 - image);
    yoke_error ignored;
    command_run(&command, "", out, &ignored);
    command_free(&command);
    const yoke_text text = fclose(out) == 0 ? join_users_lines(lines) : (yoke_text){""};
    free(lines);
    return text;
}
