/* What the double tells a test, and what a test asks of it through the environment. */
#ifndef TESTS_DOUBLE_REPORT_H
#define TESTS_DOUBLE_REPORT_H

#include <stdbool.h>
#include <stddef.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Each face turns these into its vendor's codes. */
enum status {
    OK,
    INVALID_VALUE,
    INVALID_PITCH,
    INVALID_LAUNCH,
    INVALID_DEVICE,
    INVALID_CONTEXT,
    INVALID_HANDLE,
    INVALID_IMAGE,
    INVALID_OPTION,
    WRONG_ARCHITECTURE,
    NOT_INITIALISED,
    NOT_FOUND,
    NOT_READY,
    NOT_COMPILED,
    NO_DEVICE,
    NO_MEMORY,
    ILLEGAL_ADDRESS,
    LAUNCH_FAILED,
    NOT_CAPTURABLE,
    SPOILT_CAPTURE,
    INJECTED,
    STATUS_COUNT
};

/* A face's table has one of these for each status that it can meet. */
struct result {
    int code;
    const char *name, *text;
};

#define RESULT(code, text) \
    {                      \
        code, #code, text  \
    }

/* The entry with this code, or one without a name. */
struct result describe(const struct result results[STATUS_COUNT], int code);

/* Names this thread's call in later refusals. Returns whether YOKE_DOUBLE_FAIL makes it fail. */
bool begin_call(const char *function, bool counts_as_any);

/* Says on stderr which rule the call broke, and returns `status`. */
__attribute__((format(printf, 2, 3))) enum status refuse(enum status status, const char *format,
                                                         ...);

/* Appends a line to YOKE_DOUBLE_LOG. */
__attribute__((format(printf, 1, 2))) void log_line(const char *format, ...);

/* A number from the environment. It is read at each use, so one process can try several. */
size_t setting(const char *variable, size_t otherwise);

const char *temporary_folder(void);

/* Ends the process if the double's own allocation failed. */
__attribute__((returns_nonnull)) void *must(void *allocated);
__attribute__((format(printf, 1, 2))) char *new_text(const char *format, ...);

#endif
