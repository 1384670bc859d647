#include "plugins/cpu/process.h"

#include <errno.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    STREAMS = 3,
    LOG_LIMIT = 4000
};

void command_add(struct command *command, const char *format, ...)
{
    char **words = realloc(command->words, (command->count + 2) * sizeof *words);
    va_list values;
    va_start(values, format);
    if (words && vasprintf(&words[command->count], format, values) >= 0)
        words[++command->count] = NULL;
    else
        command->has_failed = 1;
    va_end(values);
    command->words = words ? words : command->words;
}

void command_add_words(struct command *command, const char *text)
{
    while (*(text += strspn(text, " \t\n"))) {
        const int length = (int)strcspn(text, " \t\n");
        command_add(command, "%.*s", length, text);
        text += length;
    }
}

void command_free(struct command *command)
{
    for (int i = 0; i < command->count; i++)
        free(command->words[i]);
    free(command->words);
}

int memory_file(const char *name, const void *bytes, size_t size)
{
    const int file = memfd_create(name, MFD_CLOEXEC);
    if (file < 0 || pwrite(file, bytes, size, 0) == (ssize_t)size)
        return file;
    close(file);
    return -1;
}

void copy_file(int file, FILE *out)
{
    char buffer[1 << 14];
    ssize_t got;
    for (off_t offset = 0; (got = pread(file, buffer, sizeof buffer, offset)) > 0; offset += got)
        fwrite(buffer, 1, got, out);
}

static int spawn(const struct command *command, const int streams[STREAMS], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = 0; i < STREAMS && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!failure)
        failure = posix_spawnp(child, command->words[0], &actions, NULL, command->words, environ);
    posix_spawn_file_actions_destroy(&actions);
    return failure;
}

/* In a long log, warnings must not crowd the first error out. */
static void read_log(int file, yoke_error *error)
{
    const off_t size = lseek(file, 0, SEEK_END);
    const char *log = size > 0 ? mmap(NULL, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
    *error->message = '\0';
    if (log == MAP_FAILED)
        return;
    const char *start = size > LOG_LIMIT ? memmem(log, size, " error", strlen(" error")) : NULL;
    while (start && start > log && start[-1] != '\n')
        start--;
    start = start ? start : log;
    const long length = log + size - start - (log[size - 1] == '\n');
    yoke_error_set(error, "%.*s", (int)(length < LOG_LIMIT ? length : LOG_LIMIT), start);
    munmap((void *)log, size);
}

static yoke_status run(const struct command *command, const int streams[STREAMS], yoke_error *error)
{
    const char *program = command->words[0];
    pid_t child, ended;
    int outcome;
    const int failure = spawn(command, streams, &child);
    if (failure)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot start '%s': %s", program, strerror(failure));
    while ((ended = waitpid(child, &outcome, 0)) < 0 && errno == EINTR)
        continue;
    read_log(streams[STDERR_FILENO], error);
    /* A host program that ignores SIGCHLD gets no exit status, so only the log can tell. */
    if (ended < 0)
        return strstr(error->message, " error") ? YOKE_INVALID : YOKE_OK;
    if (WIFSIGNALED(outcome))
        return YOKE_FAIL(error, YOKE_FAILED, "'%s' was ended by signal %d (%s)", program,
                         WTERMSIG(outcome), strsignal(WTERMSIG(outcome)));
    if (WEXITSTATUS(outcome) == 0)
        return YOKE_OK;
    if (!*error->message)
        yoke_error_set(error, "'%s' exited with status %d", program, WEXITSTATUS(outcome));
    return YOKE_INVALID;
}

/* Files in memory, unlike pipes, never fill up, so nothing has to be read while the program runs.
 */
yoke_status command_run(const struct command *command, const char *input, FILE *out,
                        yoke_error *error)
{
    if (command->has_failed)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory on the host");
    const int streams[STREAMS] = {memory_file("input", input, strlen(input)),
                                  memory_file("output", "", 0), memory_file("log", "", 0)};
    const yoke_status status = streams[0] >= 0 && streams[1] >= 0 && streams[2] >= 0
                                   ? run(command, streams, error)
                                   : YOKE_FAIL(error, YOKE_FAILED, "cannot start '%s': %s",
                                               command->words[0], strerror(errno));
    if (status == YOKE_OK && out)
        copy_file(streams[STDOUT_FILENO], out);
    for (int i = 0; i < STREAMS; i++)
        if (streams[i] >= 0)
            close(streams[i]);
    return status;
}
