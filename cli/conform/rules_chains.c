/* Launches that run interleaved, tile by tile. */
#include <math.h>
#include <signal.h>
#include <sys/mman.h>

#include "cli/conform/catalogue.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

enum {
    SIZE = 20011,
    LINKS = 3,
    TILE = 37
};

/* A tile has a task of each launch. Some leave all but their first to a later phase, and to
 * another worker. */
static yoke_schedule draw_tiles(struct trial *trial, int links, int64_t size)
{
    const int workers = tasks_most_workers(trial);
    const int64_t tiles = (size + TILE - 1) / TILE;
    int64_t *first = trial_allocate(trial, (2 * workers + 1) * sizeof *first), count = 0;
    yoke_task *tasks = trial_allocate(trial, tiles * links * sizeof *tasks);
    for (int list = 0; list < 2 * workers; first[++list] = count)
        for (int64_t i = 0; i < tiles * links; i++) {
            const int64_t tile = i / links, left = size - tile * TILE;
            const bool is_late = i % links > 0 && tile % 3 == 0;
            if (is_late * workers + (tile * workers / tiles + is_late) % workers == list)
                tasks[count++] = (yoke_task){
                    {{0, 0, tile * TILE}, {1, 1, left < TILE ? left : TILE}}, (int)(i % links)};
        }
    return (yoke_schedule){2, workers, first, tasks};
}

static void run_chain(struct trial *trial, struct run *const *runs, int count)
{
    const yoke_schedule schedule = draw_tiles(trial, count, runs[0]->form.over.span);
    yoke_launch launches[LINKS];
    double seconds[LINKS] = {0};
    for (int i = 0; i < count; i++)
        launches[i] = run_bind(trial, runs[i]);
    DEMAND(trial, run_chain, trial->device->handle,
           &(yoke_chain){count, launches, &schedule, seconds});
    for (int i = 0; i < count; i++)
        if (!(seconds[i] >= 0 && isfinite(seconds[i])) || runs[i]->seconds != 0)
            trial_fail(trial, "each launch's time in the chain's `seconds`, and not in its work's",
                       say(trial, "%g and %g", seconds[i], runs[i]->seconds));
}

static void chaining(struct trial *trial)
{
    const struct loop *loops[LINKS] = {&plain_loop, &plain_loop, &totals_loop};
    struct run *runs[LINKS];
    if (!OFFERS(trial, run_chain))
        return;
    for (int i = 0; i < LINKS; i++)
        if (!(runs[i] = run_prepare(trial, loops[i], (struct scene){.size = SIZE})))
            return;
    runs[1]->data[PLAIN_GIFT] = runs[0]->data[PLAIN_FIELD];
    trial_scene(trial, "a chain in two phases: 'plain', 'plain' on its result, and 'totals'");
    run_chain(trial, runs, LINKS);
    for (int i = 0; i < LINKS; i++) {
        answers_follow(runs[i]);
        run_check(trial, runs[i], ABOUT_ALL & ~ABOUT_INPUTS);
    }
}

/* For the handler. */
static struct {
    const struct trial *trial;
    void *page;
    atomic_int link;
} fault;

/* The kernel then goes on. */
static void on_fault(int signal_number, siginfo_t *facts, void *context)
{
    (void)context;
    fault.link = fault.trial->table.running_link(fault.trial->device->handle);
    if (facts->si_addr != fault.page || mprotect(fault.page, 1, PROT_READ) != 0)
        signal(signal_number, SIG_DFL);
}

static void naming_links(struct trial *trial)
{
    static const struct probe probes[] = {GLOBAL(READ, LONG, 1), DIRECT(WRITE, INT, 1), {0}};
    static const struct loop loop = {
        "stray", probes, .text = "void stray(const long *at, int *out) { *out = *(int *)*at; }\n"};
    const struct scene scene = {.size = USUAL_SIZE};
    struct sigaction earlier;
    if (!OFFERS(trial, run_chain) || !OFFERS(trial, running_link))
        return;
    struct run *runs[LINKS] = {run_prepare(trial, &plain_loop, scene),
                               run_prepare(trial, &loop, scene),
                               run_prepare(trial, &plain_loop, scene)};
    if (!runs[1])
        return;
    fault.trial = trial;
    fault.page = trial_allocate_fenced(trial, 0);
    fault.link = -1;
    *runs[1]->data[0]->values = (intptr_t)fault.page;
    mirror_upload(trial, runs[1]->data[0]);
    trial_scene(trial, "a chain of three, whose launch 1 reads a forbidden address");
    sigaction(SIGSEGV, &(struct sigaction){.sa_sigaction = on_fault, .sa_flags = SA_SIGINFO},
              &earlier);
    run_chain(trial, runs, LINKS);
    sigaction(SIGSEGV, &earlier, NULL);
    if (fault.link != 1)
        trial_fail(trial, "1", say(trial, "%d", fault.link));
}

const struct rule chain_rules[] = {
    {"chain.tiles", chaining, "total.sum",
     "`run_chain` runs its launches' tasks by the chain's schedule, and finishes their totals."},
    {"chain.link", naming_links, "chain.tiles",
     "In a signal handler, `running_link` gives the launch that the thread is running."},
    {0}};
