#include "tests/double/report.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static _Thread_local char call[64];

struct result describe(const struct result results[STATUS_COUNT], int code)
{
    for (int status = 0; status < STATUS_COUNT; status++)
        if (results[status].code == code)
            return results[status];
    return (struct result){0};
}

static bool is_asked_to_fail(bool counts_as_any)
{
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    static char last_request[96];
    static long calls;
    const char *request = getenv("YOKE_DOUBLE_FAIL") ?: "";
    pthread_mutex_lock(&lock);
    if (strcmp(request, last_request) != 0) {
        snprintf(last_request, sizeof last_request, "%s", request);
        calls = 0;
    }
    const char *name = counts_as_any && strncmp(request, "any:", 4) == 0 ? "any" : call;
    size_t length = strlen(name);
    bool fails = strncmp(request, name, length) == 0 && request[length] == ':' &&
                 ++calls == strtol(request + length + 1, NULL, 10);
    pthread_mutex_unlock(&lock);
    return fails;
}

bool begin_call(const char *function, bool counts_as_any)
{
    size_t length = strcspn(function, "_"); /* without a suffix such as _v2 */
    memcpy(call, function, length);
    call[length] = '\0';
    if (setting("YOKE_DOUBLE_LOG_CALLS", 0))
        log_line("called %s", call);
    if (!is_asked_to_fail(counts_as_any))
        return false;
    log_line("injected %s", call);
    return true;
}

enum status refuse(enum status status, const char *format, ...)
{
    char rule[512];
    va_list args;
    va_start(args, format);
    vsnprintf(rule, sizeof rule, format, args);
    va_end(args);
    fprintf(stderr, "test double: %s: %s\n", call, rule);
    log_line("refused %s: %s", call, rule);
    return status;
}

void log_line(const char *format, ...)
{
    const char *path = getenv("YOKE_DOUBLE_LOG");
    FILE *log = path ? fopen(path, "ae") : NULL;
    if (!log)
        return;
    va_list args;
    va_start(args, format);
    vfprintf(log, format, args);
    va_end(args);
    fputc('\n', log);
    fclose(log);
}

size_t setting(const char *variable, size_t otherwise)
{
    const char *text = getenv(variable);
    return text && *text ? strtoull(text, NULL, 10) : otherwise;
}

const char *temporary_folder(void)
{
    const char *folder = getenv("TMPDIR");
    return folder && *folder ? folder : "/tmp";
}

void *must(void *allocated)
{
    if (allocated)
        return allocated;
    refuse(NO_MEMORY, "the host is out of memory");
    abort();
}

char *new_text(const char *format, ...)
{
    char *text;
    va_list args;
    va_start(args, format);
    int length = vasprintf(&text, format, args);
    va_end(args);
    return must(length < 0 ? NULL : text);
}
