/* Status codes and messages, shared by programs, the engine and plugins. */
#ifndef YOKE_ERROR_H
#define YOKE_ERROR_H

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

typedef enum yoke_status {
    YOKE_OK = 0,
    YOKE_FAILED = 1,    /* the machine let the run down, or the run itself went wrong */
    YOKE_INVALID = 2,   /* the input was wrong: a call, a file or a kernel */
    YOKE_NO_MEMORY = 3, /* the host or a device has too little */
    YOKE_STOPPED = 4,   /* early, as was asked; only yoke_run_program gives this */
    YOKE_DECLINED = 5   /* a loop is beyond a device; only a plugin gives this, to the engine */
} yoke_status;

/* Returns from the calling function unless the call succeeds. */
#define YOKE_TRY(call)                         \
    do {                                       \
        const yoke_status yoke_tried = (call); \
        if (yoke_tried != YOKE_OK)             \
            return yoke_tried;                 \
    } while (0)

/* Where a failing function leaves the cause, the place and the cure. */
typedef struct yoke_error {
    char message[8192];
} yoke_error;

/* Sets the message and yields the status: return YOKE_FAIL(error, YOKE_INVALID, "...", ...); */
#define YOKE_FAIL(error, status, ...) (yoke_error_set(error, __VA_ARGS__), (status))

__attribute__((format(printf, 2, 3))) static inline void yoke_error_set(yoke_error *error,
                                                                        const char *format, ...)
{
    va_list values;
    va_start(values, format);
    vsnprintf(error->message, sizeof error->message, format, values);
    va_end(values);
}

/* Adds to the end of the message. */
__attribute__((format(printf, 2, 3))) static inline void yoke_error_append(yoke_error *error,
                                                                           const char *format, ...)
{
    const size_t used = strlen(error->message);
    va_list values;
    va_start(values, format);
    vsnprintf(error->message + used, sizeof error->message - used, format, values);
    va_end(values);
}

/* Puts "context: " before the message. A long context is cut, so as not to crowd the cause out. */
__attribute__((format(printf, 2, 3))) static inline void yoke_error_prefix(yoke_error *error,
                                                                           const char *format, ...)
{
    const yoke_error cause = *error;
    va_list values;
    va_start(values, format);
    const int room = (int)sizeof error->message / 8;
    const int length = vsnprintf(error->message, room, format, values);
    va_end(values);
    yoke_error_append(error, "%s: %s", length < room ? "" : "...", cause.message);
}

/* Like YOKE_TRY, and gives the message its context on the way up. */
#define YOKE_TRY_IN(call, error, ...)              \
    do {                                           \
        const yoke_status yoke_tried = (call);     \
        if (yoke_tried != YOKE_OK) {               \
            yoke_error_prefix(error, __VA_ARGS__); \
            return yoke_tried;                     \
        }                                          \
    } while (0)

#endif
