/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "cli/output.h"
#include "yoke.h"

enum command {
    COMMAND_RUN,
    COMMAND_PLAN,
    COMMAND_COMPARE,
    COMMAND_EMIT,
    COMMAND_COMPILE,
    COMMAND_CONVERT,
    COMMAND_DEVICES,
    COMMAND_HELP,
    COMMAND_VERSION
};

enum {
    MOST_ROUNDS = 1000
};

struct options {
    enum command command;
    const char **files, **assignments, **variant_lists; /* each ends with NULL */
    struct output report, trace, csv, html;
    const char *plugin, *loop, *arch, *restart;
    double time_limit; /* seconds, or INFINITY */
    int ranks;         /* 0 if it is not given */
    int rounds;
    double tolerance; /* negative if it is not given */
    bool shows_picture, writes_case_files;
};

extern const char usage[];

/* The options must be freed, whatever happens. */
yoke_status options_parse(int argc, char **argv, struct options *options, yoke_error *error);
void options_free(struct options *options);

#endif
