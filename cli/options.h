/* The command line. */
#ifndef CLI_OPTIONS_H
#define CLI_OPTIONS_H

#include "yoke.h"

enum command {
    COMMAND_RUN,
    COMMAND_EMIT,
    COMMAND_COMPILE,
    COMMAND_CONVERT,
    COMMAND_DEVICES,
    COMMAND_HELP,
    COMMAND_VERSION
};

struct options {
    enum command command;
    const char **files, **assignments; /* each ends with NULL */
    const char *report, *plugin, *loop, *arch;
    int ranks; /* 0 if it is not given */
    bool shows_picture;
};

extern const char usage[];

/* The options must be freed, whatever happens. */
yoke_status options_parse(int argc, char **argv, struct options *options, yoke_error *error);
void options_free(struct options *options);

#endif
