/* The command, run again and again in one process, with another call failing each time. After each
 * run it judges the status, the message, the prints, the files and the leaks. */
#include <ftw.h>
#include <limits.h>
#include <mpi.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/ranks/process.h"
#include "tests/faults/host.h"
#include "tests/faults/leaks.h"
#include "tests/faults/outputs.h"
#include "tests/faults/trap.h"

static const char usage[] =
    "sweep [OPTION]... memory|plugin|disk WORD...\n"
    "The words are the command's, or `host` and machine files. Run it in an empty folder.\n"
    "  -l         every call after the first that fails does too\n"
    "  -d DEPTH   how many frames tell stacks apart (all)\n"
    "  -n COUNT   how many calls with each stack fail in turn (1)\n"
    "  -s STRIDE  only every so many stacks (1)\n"
    "  -r RANK    the one that fails (0)\n"
    "  -c FOLDER  a cache, which is removed before each run\n"
    "  -g FILE    a log, whose calls do not fail again\n"
    "  -v         what is printed varies\n";

enum {
    PATIENCE = 120 /* seconds that a run may take */
};

struct sweep {
    struct trap trap;
    int victim, rank, ranks;
    const char *cold_cache;
    bool prints_vary;
    int argc;
    char **argv;
};

struct attempt {
    int status;
    bool has_sprung;
    char out[1 << 18], err[1 << 16];
};

/* The linker calls these two __real_main and __wrap_main. */
int command_main(int argc, char **argv) __asm__("__real_main");
int sweep_main(int argc, char **argv) __asm__("__wrap_main");

static int greatest(const struct sweep *sweep, int value)
{
    if (sweep->ranks > 1)
        MPI_Allreduce(MPI_IN_PLACE, &value, 1, MPI_INT, MPI_MAX, MPI_COMM_WORLD);
    return value;
}

static FILE *stream_into(char *text, size_t size)
{
    FILE *stream = fmemopen(memset(text, 0, size), size - 1, "w");
    setvbuf(stream, NULL, _IONBF, 0);
    return stream;
}

/* The streams are replaced and not their files, so a sanitizer's report is still seen. */
static void attempt_run(const struct sweep *sweep, bool is_armed, struct attempt *attempt)
{
    FILE *const out = stdout, *const err = stderr;
    greatest(sweep, 0);
    stdout = stream_into(attempt->out, sizeof attempt->out);
    stderr = stream_into(attempt->err, sizeof attempt->err);
    const bool is_victim = is_armed && sweep->rank == sweep->victim;
    int (*program)(int, char **) = strcmp(sweep->argv[1], "host") == 0 ? host_main : command_main;
    const int skipped = program == host_main;
    optind = 0;
    alarm(PATIENCE);
    if (is_victim)
        trap_arm();
    attempt->status = program(sweep->argc - skipped, sweep->argv + skipped);
    attempt->has_sprung = greatest(sweep, trap_disarm() && is_victim);
    alarm(0);
    fclose(stdout);
    fclose(stderr);
    stdout = out;
    stderr = err;
}

static bool begins_with(const char *text, const char *start)
{
    return strncmp(text, start, strlen(start)) == 0;
}

static const char *message_of(const struct attempt *attempt)
{
    const char *line = attempt->err;
    while (*line && (!begins_with(line, "yoke: ") || begins_with(line, "yoke: warning: "))) {
        line = strchrnul(line, '\n');
        line += *line == '\n';
    }
    return line;
}

static const char *judge_message(const struct sweep *sweep, const char *message)
{
    static const char *const causes[] = {
        [MEMORY] = "memory", [PLUGIN] = BREAKDOWN, [DISK] = "No space left on device"};
    if (!strstr(message, causes[sweep->trap.fault]) && !strstr(message, "GB of addresses"))
        return "the message lacks the cause";
    /* Before the case is read there is nothing to name, and `emit` opens only one plugin. */
    if (sweep->trap.fault != MEMORY && !strpbrk(message, "'./") && !strstr(message, "in open"))
        return "the message names no file, loop or device";
    return NULL;
}

/* A run may get round a failure, if all that it gives is right. */
static const char *judge_run(const struct sweep *sweep, const struct attempt *attempt,
                             const struct attempt *good)
{
    const bool has_failed = attempt->status != 0;
    if (greatest(sweep, attempt->status) != -greatest(sweep, -attempt->status))
        return "the ranks' statuses differ";
    if (sweep->rank > 0)
        return NULL;
    if (has_failed && (attempt->status != 1 || !attempt->has_sprung))
        return "the status is wrong";
    if (!sweep->prints_vary &&
        strncmp(attempt->out, good->out, strlen(attempt->out) + !has_failed) != 0)
        return "what it printed is wrong";
    const char *complaint = outputs_judge(!has_failed);
    return complaint || !has_failed ? complaint : judge_message(sweep, message_of(attempt));
}

static bool complain(const struct sweep *sweep, const struct attempt *attempt,
                     const char *complaint)
{
    if (complaint)
        fprintf(stderr, "FAULT on rank %d: %s. Status %d after:\n%.500s%s", sweep->rank, complaint,
                attempt->status, attempt->out, attempt->err);
    const bool has_any = greatest(sweep, complaint != NULL);
    if (has_any)
        trap_show();
    return has_any;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

static void set_scene(const struct sweep *sweep)
{
    if (sweep->rank > 0)
        return;
    outputs_age();
    if (sweep->cold_cache)
        nftw(sweep->cold_cache, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* Whatever a failure has left in the cache must do the next run no harm. */
static bool spoils_next_run(const struct sweep *sweep, const struct attempt *good)
{
    static struct attempt next;
    attempt_run(sweep, false, &next);
    return complain(sweep, &next, judge_run(sweep, &next, good));
}

/* A leak ends the sweep, since it would be found again after every run. */
static int fail_each_call(const struct sweep *sweep, const struct attempt *good)
{
    static struct attempt attempt;
    int calls = 0, stopped = 0, faults = 0;
    for (bool goes_on = true; goes_on;) {
        set_scene(sweep);
        const struct holdings before = holdings_now();
        attempt_run(sweep, true, &attempt);
        const bool leaks = complain(sweep, &attempt, leaks_since(before));
        faults += leaks || complain(sweep, &attempt, judge_run(sweep, &attempt, good)) ||
                  (sweep->cold_cache && spoils_next_run(sweep, good));
        if (attempt.has_sprung)
            trap_note(attempt.status, message_of(&attempt));
        calls += attempt.has_sprung;
        stopped += attempt.status != 0;
        goes_on = attempt.has_sprung && !leaks;
    }
    if (sweep->rank == 0)
        printf("%d calls failed, %d stopped the run, %d faults\n", calls, stopped, faults);
    return faults;
}

/* With a damaged heap, this may hang in turn. */
static void die(int signal_number)
{
    trap_disarm();
    signal(SIGALRM, SIG_DFL);
    alarm(PATIENCE);
    dprintf(STDERR_FILENO, "FAULT: %s\n", signal_number == SIGALRM ? "it hangs" : "it crashed");
    trap_show();
    _exit(128 + signal_number);
}

static bool read_options(int argc, char **argv, struct sweep *sweep)
{
    static const char *const faults[] = {[MEMORY] = "memory", [PLUGIN] = "plugin", [DISK] = "disk"};
    struct trap *trap = &sweep->trap;
    for (int option; (option = getopt(argc, argv, "+ld:n:s:r:c:g:v")) != -1;) {
        const int number = optarg ? (int)strtol(optarg, NULL, 10) : 0;
        trap->is_lasting |= option == 'l';
        trap->depth = option == 'd' ? number : trap->depth;
        trap->repeats = option == 'n' ? number : trap->repeats;
        trap->stride = option == 's' ? number : trap->stride;
        trap->log = option == 'g' ? optarg : trap->log;
        sweep->victim = option == 'r' ? number : sweep->victim;
        sweep->cold_cache = option == 'c' ? optarg : sweep->cold_cache;
        sweep->prints_vary |= option == 'v';
        if (option == '?')
            return false;
    }
    sweep->argc = argc - optind;
    sweep->argv = argv + optind;
    while (sweep->argc > 1 && trap->fault <= DISK && strcmp(*sweep->argv, faults[trap->fault]) != 0)
        trap->fault++;
    return sweep->argc > 1 && trap->fault <= DISK && trap->stride > 0;
}

static void prepare_process(struct sweep *sweep)
{
    int granted;
    setenv("TERM", "dumb", true);
    setenv("HWLOC_COMPONENTS", "-opencl", false);
    if (sweep->cold_cache)
        setenv("YOKE_CACHE_DIR", sweep->cold_cache, true);
    if (sweep->trap.fault == PLUGIN)
        setenv("YOKE_PLUGIN_PATH", BUILD_FOLDER "/fixtures/faulty", true);
    if (mpi_is_under_launcher()) {
        MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &granted);
        MPI_Comm_rank(MPI_COMM_WORLD, &sweep->rank);
        MPI_Comm_size(MPI_COMM_WORLD, &sweep->ranks);
    }
    const struct sigaction fatal = {.sa_handler = die, .sa_flags = SA_NODEFER};
    sigaction(SIGALRM, &fatal, NULL);
    sigaction(SIGABRT, &fatal, NULL);
#ifndef __SANITIZE_ADDRESS__
    sigaction(SIGSEGV, &fatal, NULL);
#endif
    sweep->trap.log = sweep->rank == sweep->victim ? sweep->trap.log : NULL;
    sweep->trap.spares_opening = sweep->ranks > 1;
    trap_set(&sweep->trap);
}

int sweep_main(int argc, char **argv)
{
    static struct attempt good;
    struct sweep sweep = {.trap = {.depth = INT_MAX, .repeats = 1, .stride = 1}, .ranks = 1};
    if (!read_options(argc, argv, &sweep)) {
        fputs(usage, stderr);
        return 2;
    }
    prepare_process(&sweep);
    attempt_run(&sweep, false, &good);
    outputs_keep();
    const bool has_faults =
        complain(&sweep, &good, good.status ? "it fails with nothing in its way" : NULL) ||
        fail_each_call(&sweep, &good) > 0;
    fflush(stdout);
    if (mpi_is_under_launcher())
        MPI_Finalize();
    return has_faults;
}
