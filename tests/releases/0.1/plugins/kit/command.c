#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <math.h>
#include <poll.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "plugins/kit/internal.h"
#include "yoke_toolchain.h"

/* Seconds to wait for a program that has been killed. One that is stuck on a disk may linger. */
#define GRACE 1.0

enum {
    STREAMS = 3,
    LOG_LIMIT = 4000
};

void yoke_kit_add_word(yoke_command *command, const char *format, ...)
{
    char **words = realloc(command->words, (command->count + 2) * sizeof *words);
    va_list values;
    va_start(values, format);
    if (words && vasprintf(&words[command->count], format, values) >= 0)
        words[++command->count] = NULL;
    else
        command->has_failed = true;
    va_end(values);
    command->words = words ? words : command->words;
}

void yoke_kit_add_words(yoke_command *command, const char *text)
{
    while (*(text += strspn(text, " \t\n"))) {
        const int length = (int)strcspn(text, " \t\n");
        yoke_kit_add_word(command, "%.*s", length, text);
        text += length;
    }
}

void yoke_kit_discard(yoke_command command)
{
    for (int i = 0; i < command.count; i++)
        free(command.words[i]);
    free(command.words);
}

/* This process's variables, with `own` in place of the one of that name. The caller frees it. */
static char **environment_with(char *own)
{
    const size_t name_length = strcspn(own, "=") + 1;
    size_t count = 0, kept = 0;
    while (environ && environ[count])
        count++;
    char **variables = calloc(count + 2, sizeof *variables);
    if (!variables)
        return NULL;
    variables[kept++] = own;
    for (size_t i = 0; i < count; i++)
        if (strncmp(environ[i], own, name_length) != 0)
            variables[kept++] = environ[i];
    return variables;
}

/* A process group of its own lets it be ended together with its children. A batch system that asks
 * all of a job's processes to stop must not fail the run by ending this one. */
static int spawn_in_group(const yoke_command *command, const posix_spawn_file_actions_t *actions,
                          char *const *variables, pid_t *child)
{
    posix_spawnattr_t attributes;
    int failure = posix_spawnattr_init(&attributes);
    if (failure)
        return failure;
    sigset_t blocked;
    sigemptyset(&blocked);
    sigaddset(&blocked, SIGINT);
    sigaddset(&blocked, SIGTERM);
    sigaddset(&blocked, SIGUSR1);
    posix_spawnattr_setsigmask(&attributes, &blocked);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK);
    failure =
        posix_spawnp(child, command->words[0], actions, &attributes, command->words, variables);
    posix_spawnattr_destroy(&attributes);
    return failure;
}

static int spawn_with(const yoke_command *command, const posix_spawn_file_actions_t *actions,
                      pid_t *child)
{
    if (!command->folder)
        return spawn_in_group(command, actions, environ, child);
    char folder[PATH_MAX + sizeof "TMPDIR="];
    snprintf(folder, sizeof folder, "TMPDIR=%s", command->folder);
    char **variables = environment_with(folder);
    const int failure = variables ? spawn_in_group(command, actions, variables, child) : ENOMEM;
    free(variables);
    return failure;
}

static int spawn(const yoke_command *command, const int streams[STREAMS], pid_t *child)
{
    posix_spawn_file_actions_t actions;
    int failure = posix_spawn_file_actions_init(&actions);
    if (failure)
        return failure;
    for (int i = 0; i < STREAMS && !failure; i++)
        failure = posix_spawn_file_actions_adddup2(&actions, streams[i], i);
    if (!failure)
        failure = spawn_with(command, &actions, child);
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

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

/* The child is left to be reaped, so that its number stays its own. */
static bool has_ended(pid_t child)
{
    siginfo_t news = {0};
    return waitid(P_PID, child, &news, WEXITED | WNOHANG | WNOWAIT) < 0 || news.si_pid != 0;
}

/* Where a program's standard output comes from and goes to. */
struct output {
    int pipe;   /* which does not block, or -1 */
    FILE *text; /* or NULL */
};

/* Returns whether there was any. */
static bool take_output(struct output output)
{
    char buffer[1 << 14];
    const ssize_t got = read(output.pipe, buffer, sizeof buffer);
    if (got > 0 && output.text)
        fwrite(buffer, 1, got, output.text);
    return got > 0;
}

/* It polls, since a library may not handle SIGCHLD. */
static bool ends_within(pid_t child, double limit, struct output output)
{
    const double start = now();
    for (double waited = 0; !has_ended(child); waited = now() - start) {
        if (waited > limit)
            return false;
        const double pause = fmin(fmax(waited / 50, 3e-4), 0.05);
        if (ppoll(&(struct pollfd){output.pipe, POLLIN, 0}, 1,
                  &(struct timespec){.tv_nsec = (long)(1e9 * pause)}, NULL) > 0)
            take_output(output);
    }
    while (take_output(output) && now() - start <= limit + GRACE)
        continue;
    return true;
}

static void end_group(pid_t child)
{
    kill(-child, SIGKILL);
    if (ends_within(child, GRACE, (struct output){-1, NULL}))
        waitpid(child, NULL, 0);
}

static yoke_status run(const yoke_command *command, const int streams[STREAMS],
                       struct output output, yoke_error *error)
{
    const char *program = command->words[0];
    pid_t child;
    int outcome;
    const int failure = spawn(command, streams, &child);
    if (failure)
        return YOKE_FAIL(error, failure == ENOMEM ? YOKE_NO_MEMORY : YOKE_FAILED,
                         "cannot start '%s': %s", program, strerror(failure));
    if (!ends_within(child, command->time_limit > 0 ? command->time_limit : INFINITY, output)) {
        end_group(child);
        yoke_error_set(error, "'%s' was ended, since it had not finished after %g s", program,
                       command->time_limit);
        if (command->limit_key)
            yoke_error_append(error, "; the device's '%s' gives it longer", command->limit_key);
        return YOKE_FAILED;
    }
    const pid_t ended = waitpid(child, &outcome, 0);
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

/* The input and the log are files in memory, which never fill up. The output can be long, and would
 * count against a limit on the size of files, so it is a pipe. */
static yoke_status run_with_files(const yoke_command *command, const char *input, FILE *out,
                                  yoke_error *error)
{
    if (command->has_failed)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory on the host");
    if (command->count == 0)
        return YOKE_FAIL(error, YOKE_FAILED, "there is no program to start");
    int ends[2] = {-1, -1};
    const bool has_pipe = pipe2(ends, O_CLOEXEC) == 0 && fcntl(ends[0], F_SETFL, O_NONBLOCK) == 0;
    const int files[] = {yoke_kit_memory_file("input", input, strlen(input)), ends[1],
                         yoke_kit_memory_file("log", "", 0), ends[0]};
    const yoke_status status = has_pipe && files[STDIN_FILENO] >= 0 && files[STDERR_FILENO] >= 0
                                   ? run(command, files, (struct output){ends[0], out}, error)
                                   : YOKE_FAIL(error, YOKE_FAILED, "cannot start '%s': %s",
                                               command->words[0], strerror(errno));
    for (size_t i = 0; i < sizeof files / sizeof *files; i++)
        if (files[i] >= 0)
            close(files[i]);
    return status;
}

yoke_status yoke_kit_run(yoke_command command, const char *input, FILE *out, yoke_error *error)
{
    const yoke_status status = run_with_files(&command, input, out, error);
    yoke_kit_discard(command);
    return status;
}
