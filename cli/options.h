/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include <getopt.h>

#include "cli/output.h"
#include "yoke.h"

enum command {
    COMMAND_RUN,
    COMMAND_PLAN,
    COMMAND_COMPARE,
    COMMAND_EMIT,
    COMMAND_COMPILE,
    COMMAND_CONVERT,
    COMMAND_CONFORM,
    COMMAND_NEW,
    COMMAND_DEVICES,
    COMMAND_HELP,
    COMMAND_VERSION
};

enum {
    MOST_ROUNDS = 1000
};

struct options {
    enum command command;
    const char **files, **assignments, **variant_lists, **rule_lists; /* each ends with NULL */
    struct output report, trace, csv, html;
    const char *plugin, *loop, *arch, *restart, *example;
    double time_limit; /* seconds, or INFINITY */
    int ranks;         /* 0 if it is not given */
    int rounds;
    double tolerance; /* negative if it is not given */
    bool shows_picture, writes_case_files, only_lists;
};

extern const char usage[];

/* The man page and the completions are tested against these three. Each array ends with a NULL. */
extern const char *const command_words[]; /* by enum command */
extern const struct option long_options[];
bool option_goes_with(int option, enum command command);

/* The options must be freed, whatever happens. */
yoke_status options_parse(int argc, char **argv, struct options *options, yoke_error *error);
void options_free(struct options *options);

#endif
