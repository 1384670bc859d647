#include "cli/conform/supervisor.h"

#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <math.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "cli/children.h"
#include "cli/conform/worker.h"
#include "cli/crash.h"

enum {
    TICK = 2000,            /* microseconds between looks at the worker */
    GRACE = 500,            /* ticks for its children to end */
    MOST_PRINTED = 1 << 16, /* bytes in one call, past which its writes fail */
    SLOW = 5                /* times the limit, for slots that start a runtime or a compiler */
};

static const int interrupts[] = {SIGINT, SIGTERM, SIGHUP};
static volatile sig_atomic_t interrupt;

struct watch {
    struct suite *suite;
    struct board *board;
    int printed; /* the file that workers print to */
    char temporary[PATH_MAX];
    int told;       /* rules that the listener has heard of */
    double slowest; /* seconds of any call that has returned */
};

static void note_interrupt(int number)
{
    interrupt = number;
}

static void on_interrupts(void (*handler)(int))
{
    for (int i = 0; i < COUNT(interrupts); i++)
        if (signal(interrupts[i], handler) == SIG_IGN)
            signal(interrupts[i], SIG_IGN);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts;
    (void)kind;
    (void)place;
    remove(path);
    return 0;
}

static void remove_folder(const char *path)
{
    nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS | FTW_MOUNT);
}

static _Noreturn void become_worker(const struct watch *watch)
{
    setpgid(0, 0);
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    on_interrupts(SIG_DFL);
    crash_release();
    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
    dup2(watch->printed, STDOUT_FILENO);
    dup2(watch->printed, STDERR_FILENO);
    setenv("TMPDIR", watch->temporary, 1);
    worker_run(&watch->suite->subject, watch->suite->rules, watch->suite->count, watch->board);
}

static void tell(struct watch *watch)
{
    while (watch->told < watch->board->rule && watch->told < watch->suite->count)
        watch->suite->listener(watch->suite, watch->board, watch->told++);
}

/* A machine that has proved slow gets longer, since a runtime may compile in any call. */
static double patience(const struct watch *watch)
{
    static const char *const slow[] = {"probe", "open", "compile", "load", "yoke_run"};
    double seconds = watch->suite->time_limit;
    for (int i = 0; i < COUNT(slow); i++)
        if (strcmp(watch->board->conduct[watch->board->slot].slot, slow[i]) == 0)
            seconds *= SLOW;
    return fmax(seconds, SLOW * watch->slowest);
}

/* Gives the seconds for which the worker has hung, or 0. They are counted in ticks, so that time
 * in which the command was suspended is left out. */
static double await(struct watch *watch, pid_t worker)
{
    long steps = watch->board->steps;
    for (double waited = 0; !interrupt; waited += TICK * 1e-6) {
        siginfo_t ending = {0};
        if (waitid(P_PID, worker, &ending, WEXITED | WNOHANG | WNOWAIT) != 0 || ending.si_pid)
            break;
        if (watch->board->steps != steps) {
            steps = watch->board->steps;
            watch->slowest = fmax(watch->slowest, waited);
            waited = 0;
        }
        if (waited > patience(watch))
            return waited;
        tell(watch);
        usleep(TICK);
    }
    return 0;
}

/* Compilers that it leaves behind become this process's children, and take a moment to die. */
static int end_worker(pid_t worker)
{
    int ending = 0;
    kill(-worker, SIGKILL);
    kill(worker, SIGKILL);
    while (waitpid(worker, &ending, 0) < 0 && errno == EINTR)
        continue;
    children_kill();
    for (pid_t ended, ticks = 0; ticks < GRACE && (ended = waitpid(-1, NULL, WNOHANG)) >= 0;)
        if (ended == 0) {
            usleep(TICK);
            ticks++;
        }
    return ending;
}

static void blame(const struct watch *watch, int ending, double hung)
{
    struct board *board = watch->board;
    struct conduct *conduct = &board->conduct[board->slot];
    yoke_error came;
    char printed[300];
    if (board->is_in_slot)
        yoke_error_set(&came, "`%s` ", conduct->slot);
    else
        yoke_error_set(&came, "after `%s` had returned, the process ", conduct->slot);
    if (hung > 0)
        yoke_error_append(&came, "hung for %.3g s (--time-limit allows longer)", hung);
    else if (WIFSIGNALED(ending))
        yoke_error_append(&came, "crashed: %s", strsignal(WTERMSIG(ending)));
    else
        yoke_error_append(&came, "exited with status %d", WEXITSTATUS(ending));
    if (board_take_printed(watch->printed, printed, sizeof printed))
        yoke_error_append(&came, "; it printed \"%s\"", printed);
    conduct->hangs += hung > 0;
    board_fail(board, "a return, since a slot never crashes, hangs or exits", came.message);
    board->rule++;
}

static yoke_status employ_worker(struct watch *watch, yoke_error *error)
{
    struct board *board = watch->board;
    board->has_retired = board->is_in_slot = false;
    lseek(watch->printed, 0, SEEK_SET);
    fflush(NULL);
    const pid_t worker = mkdir(watch->temporary, 0700) == 0 ? fork() : -1;
    if (worker < 0)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot start a worker: %s", strerror(errno));
    if (worker == 0)
        become_worker(watch);
    const double hung = await(watch, worker);
    const int ending = end_worker(worker);
    remove_folder(watch->temporary);
    if (interrupt)
        return YOKE_FAIL(error, YOKE_STOPPED, "interrupted");
    if (board->refusal != YOKE_OK)
        return YOKE_FAIL(error, board->refusal, "%s", board->reason.message);
    if (!board->has_retired && board->rule < watch->suite->count)
        blame(watch, ending, hung);
    tell(watch);
    return YOKE_OK;
}

static yoke_status work_in_folder(struct watch *watch, yoke_error *error)
{
    char *folder = watch->suite->subject.folder, above[PATH_MAX];
    const char *chosen = getenv("TMPDIR"), *usual = chosen && *chosen ? chosen : "/tmp";
    const int room = sizeof watch->suite->subject.folder;
    if (!realpath(usual, above) ||
        snprintf(folder, room, "%s/yoke-conform-XXXXXX", above) >= room || !mkdtemp(folder))
        return YOKE_FAIL(error, YOKE_FAILED, "cannot make a folder in %s: %s; TMPDIR names another",
                         usual, strerror(errno));
    snprintf(watch->temporary, sizeof watch->temporary, "%s/tmp", folder);
    yoke_status status = YOKE_OK;
    while (status == YOKE_OK && watch->board->rule < watch->suite->count)
        status = employ_worker(watch, error);
    remove_folder(folder);
    return status;
}

static yoke_status work(struct watch *watch, yoke_error *error)
{
    if (watch->board == MAP_FAILED || watch->printed < 0 ||
        ftruncate(watch->printed, MOST_PRINTED) != 0)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot share memory with a worker: %s",
                         strerror(errno));
    fcntl(watch->printed, F_ADD_SEALS, F_SEAL_GROW);
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    signal(SIGCHLD, SIG_DFL);
    on_interrupts(note_interrupt);
    const yoke_status status = work_in_folder(watch, error);
    on_interrupts(SIG_DFL);
    if (interrupt)
        raise(interrupt);
    return status;
}

yoke_status supervise(struct suite *suite, yoke_error *error)
{
    const size_t size = sizeof(struct board) + suite->count * sizeof(struct result);
    struct watch watch = {
        suite, mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0),
        .printed = memfd_create("yoke-printed", MFD_CLOEXEC | MFD_ALLOW_SEALING)};
    const yoke_status status = work(&watch, error);
    if (watch.board != MAP_FAILED)
        munmap(watch.board, size);
    if (watch.printed >= 0)
        close(watch.printed);
    return status;
}
