#include "tests/support/command.h"

#include <fcntl.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

pid_t start_program(const char *const *words, const char *name)
{
    const int flags = O_WRONLY | O_CREAT | O_TRUNC;
    posix_spawn_file_actions_t actions;
    pid_t child = 0;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, text("%s.out", name), flags, 0600);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, text("%s.err", name), flags, 0600);
    assert_int_equal(posix_spawnp(&child, words[0], &actions, NULL, (char *const *)words, environ),
                     0);
    posix_spawn_file_actions_destroy(&actions);
    return child;
}

static void take_file(const char *path, char *into, size_t size)
{
    char *content = read_text(path);
    snprintf(into, size, "%s", content);
    free(content);
    unlink(path);
}

struct outcome finish_program(pid_t child, const char *name)
{
    struct outcome outcome;
    int ending;
    assert_int_equal(waitpid(child, &ending, 0), child);
    outcome.status = WIFEXITED(ending) ? WEXITSTATUS(ending) : 128 + WTERMSIG(ending);
    take_file(text("%s.out", name), outcome.out, sizeof outcome.out);
    take_file(text("%s.err", name), outcome.err, sizeof outcome.err);
    return outcome;
}

struct outcome run_program(const char *const *words)
{
    return finish_program(start_program(words, "program"), "program");
}

void check_prints(struct outcome outcome, const char *expected, const char *file, int line)
{
    if (outcome.status == 0 && strcmp(outcome.out, expected) == 0)
        return;
    print_error("status %d, printed \"%s\", not \"%s\"\n%s\n", outcome.status, outcome.out,
                expected, outcome.err);
    _fail(file, line);
}
