/* A file's text made safe for libconfig, which would wrap large integers, look for included files
 * in the wrong folder, and exit on some of them. */
#ifndef CORE_CONFIG_TEXT_H
#define CORE_CONFIG_TEXT_H

#include "core/base/alloc.h"
#include "core/config/grammar.h"

struct config_text {
    char *text;
    int64_t size, capacity;
    int line; /* the one being written, from 1 */
    struct stretch *stretches;
    int64_t stretch_count, stretch_capacity;
    int *string_lines;
    int64_t string_count, string_capacity, strings_taken;
    int64_t bytes_read, include_count;
    struct grammar grammar;
    struct arena *arena; /* for the names of included files */
    yoke_error *error;
};

/* Each fills a struct that has only `arena` and `error` set, and that must then be freed. */
yoke_status config_text_from_file(struct config_text *text, const char *path);
yoke_status config_text_from_string(struct config_text *text, const char *string);
void config_text_free(struct config_text *text);

/* The file that a line of the text came from. Changes `line` to its number there. */
const char *config_text_locate(const struct config_text *text, int *line);

/* The line of each string in turn. In a list, libconfig gives that of whatever follows it. */
int config_text_string_line(struct config_text *text, int otherwise);

/* What to write instead, if the syntax error at this line is a common one; else "". */
const char *config_text_hint(const struct config_text *text, int line);

/* Whether the whole text is an integer, of any size. */
bool config_text_is_integer(const char *text);

#endif
