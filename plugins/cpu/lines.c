#include "plugins/cpu/lines.h"

#include <stdlib.h>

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
    yoke_command command = {.time_limit = device->compile_timeout};
    yoke_kit_add_words(&command, "addr2line --basenames -e");
    yoke_kit_add_word(&command, "%s", kernel->library.path);
    for (int i = 0; i < places->count; i++)
        yoke_kit_add_word(&command, "%tx", (const char *)places->items[i] - 1 - image);
    yoke_error ignored;
    yoke_kit_run(command, "", out, &ignored);
    const yoke_text text = fclose(out) == 0 ? join_users_lines(lines) : (yoke_text){""};
    free(lines);
    return text;
}
