#include "cli/crash.h"

#include <dlfcn.h>
#include <gnu/libc-version.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <unistd.h>
#include <unwind.h>

#include "yoke_settings.h"

enum {
    STACK_SIZE = 128 << 10
};

static const struct {
    int signal;
    const char *cause;
} crashes[] = {{SIGSEGV, "SIGSEGV: a bad address, or a stack overflow"},
               {SIGBUS, "SIGBUS: a bad address"},
               {SIGFPE, "SIGFPE: an integer division by zero"},
               {SIGILL, "SIGILL: an illegal instruction, or a trap"},
               {SIGTRAP, "SIGTRAP: a trap"},
               {SIGABRT, "SIGABRT: it called abort, or an assertion failed"}};

enum {
    CRASHES = sizeof crashes / sizeof *crashes
};

/* All that the handler needs is made ready beforehand. */
static struct {
    const yoke_engine *engine;
    char opening[48];
    const char *cure;
    struct sigaction earlier[CRASHES];
} catcher;

static void tell(const char *const *parts)
{
    char line[4096];
    size_t length = 0;
    for (; *parts; parts++)
        for (const char *at = *parts; *at && length < sizeof line; at++)
            line[length++] = *at;
    (void)!write(STDERR_FILENO, line, length);
}

/* Nothing that a kernel may have overwritten is touched, so the process just ends. Outputs are
 * replaced whole or not at all, and a launcher ends the other ranks. */
static _Noreturn void blame(const char *loop, const char *cause)
{
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    while (atomic_flag_test_and_set(&has_begun))
        pause();
    tell((const char *[]){catcher.opening, "loop '", loop, "': the kernel crashed (", cause, "); ",
                          catcher.cure, "\n", NULL});
    _exit(1);
}

/* The file that holds this address. */
static const char *owner_of(const void *address)
{
    Dl_info found;
    return dladdr(address, &found) && found.dli_fname ? found.dli_fname : "";
}

/* From the crash outwards, `callee` ends as the last file before the engine's own. */
struct trail {
    const char *engine, *callee;
};

static _Unwind_Reason_Code follow_frame(struct _Unwind_Context *frame, void *context)
{
    struct trail *trail = context;
    /* NOLINTNEXTLINE(performance-no-int-to-ptr) */
    const char *owner = owner_of((const void *)_Unwind_GetIP(frame));
    if (owner == trail->engine)
        return _URC_END_OF_STACK;
    trail->callee = owner;
    return _URC_NO_REASON;
}

/* The C library is where the walk starts and ends, and is at fault only through its callers. */
static void name_library(const char *cause)
{
    struct trail trail = {owner_of(yoke_version()), ""};
    _Unwind_Backtrace(follow_frame, &trail);
    if (*trail.callee && trail.callee != owner_of(gnu_get_libc_version()) &&
        trail.callee != owner_of(&catcher))
        tell((const char *[]){catcher.opening, "a call into ", trail.callee, " crashed (", cause,
                              "); if that is a plugin, try `yoke conform` on it\n", NULL});
}

static void on_crash(int signal, siginfo_t *facts, void *context)
{
    (void)context;
    const bool is_sent = facts->si_code <= 0;
    const char *loop = yoke_running_loop(catcher.engine);
    int kind = 0;
    while (crashes[kind].signal != signal)
        kind++;
    const bool is_own = !is_sent || facts->si_pid == getpid();
    if (loop && is_own)
        blame(loop, crashes[kind].cause);
    /* A fault comes again by itself, when the handler returns. */
    sigaction(signal, &catcher.earlier[kind], NULL);
    if (is_own)
        name_library(crashes[kind].cause);
    if (is_sent || signal == SIGTRAP)
        raise(signal);
}

static void on_exit_call(void)
{
    const char *loop = yoke_running_loop(catcher.engine);
    if (loop)
        blame(loop, "it called exit, unless OpenMP has said that it did");
}

static void provide_stack(void)
{
    static char stack[STACK_SIZE];
    stack_t present;
    if (sigaltstack(NULL, &present) == 0 && present.ss_flags & SS_DISABLE)
        sigaltstack(&(stack_t){.ss_sp = stack, .ss_size = sizeof stack}, NULL);
}

void crash_catch(const struct session *session)
{
    const yoke_setting *check = yoke_setting_member(yoke_settings(session->engine), "check");
    const char *start = isatty(STDERR_FILENO) ? "\n" : ""; /* after the progress bar */
    catcher.engine = session->engine;
    catcher.cure = check && check->integer
                       ? "--check did not see it coming, so run it under gdb with --debug"
                       : "run it with --check, or under gdb with --debug";
    if (session->ranks > 1)
        snprintf(catcher.opening, sizeof catcher.opening, "%syoke: rank %d: ", start,
                 session->rank);
    else
        snprintf(catcher.opening, sizeof catcher.opening, "%syoke: ", start);
    provide_stack();
    atexit(on_exit_call);
    const struct sigaction action = {.sa_sigaction = on_crash, .sa_flags = SA_SIGINFO | SA_ONSTACK};
    for (int kind = 0; kind < CRASHES; kind++)
        sigaction(crashes[kind].signal, &action, &catcher.earlier[kind]);
}

void crash_release(void)
{
    for (int kind = 0; catcher.engine && kind < CRASHES; kind++)
        sigaction(crashes[kind].signal, &catcher.earlier[kind], NULL);
    catcher.engine = NULL;
}
