/* Runs a program, without a shell. */
#ifndef PLUGINS_CPU_PROCESS_H
#define PLUGINS_CPU_PROCESS_H

#include "yoke_error.h"

/* A command line under construction. A lack of memory shows when it is run. */
struct command {
    char **words;
    int count;
    int has_failed;
    double time_limit;  /* in seconds, after which it is ended with all its children */
    const char *folder; /* for its temporary files, or NULL */
};

__attribute__((format(printf, 2, 3))) void command_add(struct command *command, const char *format,
                                                       ...);

/* Adds each word between spaces. */
void command_add_words(struct command *command, const char *text);

void command_free(struct command *command);

/* The path by which a program can open its input as a file. */
#define COMMAND_INPUT "/proc/self/fd/0"

/* Copies the program's output to `out`, if given, and leaves what it said as the message. If it
 * exits with a failure the status is YOKE_INVALID. If it can't start, is killed or takes too long,
 * YOKE_FAILED. */
yoke_status command_run(const struct command *command, const char *input, FILE *out,
                        yoke_error *error);

/* A file in memory that holds these bytes, or -1. */
int memory_file(const char *name, const void *bytes, size_t size);

/* Writes all of a file to a stream. */
void copy_file(int file, FILE *out);

#endif
