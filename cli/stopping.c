#include "cli/stopping.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <time.h>
#include <unistd.h>

#include "cli/children.h"
#include "cli/shell.h"

#define GIVEN_UP "stopped on request during set-up, before any step had run"

enum {
    /* Launchers send one signal both to a process and to its group. No hand is this quick. */
    ECHO_MILLISECONDS = 50,
    GRACE_SECONDS = 5 /* for set-up to end, since no stop can be agreed before that */
};

/* A handler may run on any thread. */
static yoke_engine *_Atomic listener;
static atomic_bool was_signalled, is_set_up, has_given_up;
static atomic_llong first_interrupt; /* in milliseconds, or 0 */

static void say(const char *text)
{
    if (write(STDERR_FILENO, text, strlen(text)) < 0)
        return; /* there is nowhere else to say it */
}

/* Without its compilers, set-up fails and tidies up after them. If it goes on, it is stuck
 * elsewhere. */
static void give_up_set_up(int number)
{
    (void)number;
    if (is_set_up)
        return;
    const int earlier = errno;
    children_kill();
    if (atomic_exchange(&has_given_up, true)) {
        say("yoke: " GIVEN_UP "\n");
        _exit(EXIT_STOPPED);
    }
    alarm(1);
    errno = earlier;
}

static void interrupt(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    const long long now = time.tv_sec * 1000LL + time.tv_nsec / 1000000 + 1;
    long long first = 0;
    if (atomic_compare_exchange_strong(&first_interrupt, &first, now)) {
        say("\nyoke: stopping; a second Ctrl-C ends the run at once\n");
    } else if (now - first >= ECHO_MILLISECONDS) {
        children_kill();
        signal(SIGINT, SIG_DFL);
        raise(SIGINT);
    }
}

/* SIGTERM often comes more than once, and SIGKILL follows it anyway. */
static void on_signal(int number)
{
    const int earlier = errno;
    yoke_request_stop(listener);
    if (!atomic_exchange(&was_signalled, true) && !is_set_up) {
        sigaction(SIGALRM,
                  &(struct sigaction){.sa_handler = give_up_set_up, .sa_flags = SA_RESTART}, NULL);
        alarm(GRACE_SECONDS);
    }
    if (number == SIGINT)
        interrupt();
    errno = earlier;
}

void stopping_listen(yoke_engine *engine)
{
    static const int signals[] = {SIGUSR1, SIGTERM, SIGINT};
    const struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART};
    listener = engine;
    for (size_t i = 0; engine && i < sizeof signals / sizeof *signals; i++)
        sigaction(signals[i], &action, NULL);
}

void stopping_end_set_up(void)
{
    is_set_up = true;
}

yoke_status stopping_explain(yoke_status status, yoke_error *error)
{
    return has_given_up && !is_set_up && status == YOKE_FAILED
               ? YOKE_FAIL(error, YOKE_STOPPED, GIVEN_UP)
               : status;
}

void stopping_advise(const yoke_engine *engine)
{
    const char *checkpoint = yoke_last_checkpoint(engine);
    if (!checkpoint) {
        fputs("yoke: this run has written no checkpoint to go on from\n", stderr);
        return;
    }
    fputs("yoke: to go on, run the case again with --restart ", stderr);
    shell_put_word(stderr, checkpoint);
    fputc('\n', stderr);
}
