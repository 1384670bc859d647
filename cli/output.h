/* The command's own files, which appear whole or not at all. */
#ifndef CLI_OUTPUT_H
#define CLI_OUTPUT_H

#include <stdbool.h>

#include "yoke_error.h"

struct output {
    const char *path;   /* NULL if none is wanted */
    const char *option; /* that names it, such as "--report" */
    const char *format; /* such as "a JSON" */
    const char *what;   /* such as "the report" */
};

/* Fails early, rather than after the run, if one of two files could not be written. */
yoke_status output_check_pair(const struct output *one, const struct output *other,
                              yoke_error *error);

/* `fill` gives false if memory runs out. It need not check its writes. */
yoke_status output_write(const struct output *output, bool (*fill)(const void *content, FILE *to),
                         const void *content, yoke_error *error);

#endif
