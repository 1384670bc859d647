/* Optional slots and promises about launches: plans, timings, chains and inspections. */
#include <inttypes.h>
#include <math.h>
#include <signal.h>

#include "cli/conform/catalogue.h"
#include "cli/conform/options.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

#define EARLIER 1000.0 /* seconds that a work has had before */

enum {
    SIZE = 20011,
    LAUNCHES = 5,
    LINKS = 3,
    TILE = 37
};

static yoke_status plan_with(struct trial *trial, const yoke_option *const *options, void *run)
{
    yoke_work *work = trial_lend(trial, &((struct run *)run)->work, sizeof *work);
    yoke_plan *plan = NULL;
    work->options = options;
    YOKE_TRY(ATTEMPT(trial, plan, trial->device->handle, work, &plan));
    device_wait(trial);
    if (plan)
        WATCHED(trial, forget, trial->table.forget(trial->device->handle, plan));
    return YOKE_OK;
}

static void planning(struct trial *trial)
{
    if (!OFFERS(trial, plan))
        return;
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE});
    options_try_odd(trial, plain_loop.name, plan_with, run);
    trial_scene(trial, "a launch, after other plans for its kernel were made and forgotten");
    call_expect(trial, YOKE_OK, plan_with(trial, device_options(trial, plain_loop.name), run));
    run_launch(trial, run);
    run_check(trial, run, ABOUT_UPDATES);
}

static void timing_launches(struct trial *trial)
{
    if (!OFFERS(trial, times_launches))
        return;
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = SIZE});
    run->seconds = EARLIER;
    for (int i = 0; i < LAUNCHES; i++)
        run_launch(trial, run);
    device_wait(trial);
    if (!(run->seconds > EARLIER && isfinite(run->seconds)))
        trial_fail(trial, say(trial, "more than the %g seconds that were there", EARLIER),
                   say(trial, "%.17g", run->seconds));
}

static void check_told(struct trial *trial, const char *slot, yoke_timing wanted, int count)
{
    int told = 0;
    for (int i = 0; i < trial->device->timing_count; i++) {
        const yoke_timing *timing = &trial->device->timings[i];
        if (timing->activity != wanted.activity)
            continue;
        told++;
        if (timing->work != wanted.work || timing->bytes != wanted.bytes)
            trial_fail(trial,
                       say(trial, "%g bytes for `%s`, and its work or NULL", wanted.bytes, slot),
                       say(trial, "%g bytes, and %s work", timing->bytes,
                           timing->work == wanted.work ? "that" : "another"));
        if (!(timing->seconds >= 0 && isfinite(timing->seconds + timing->start)))
            trial_fail(trial, say(trial, "a start and a length for `%s`", slot),
                       say(trial, "%g and %g seconds", timing->start, timing->seconds));
    }
    if (told != count)
        trial_fail(trial, say(trial, "%d timings of `%s`", count, slot), say(trial, "%d", told));
}

static void telling_timings(struct trial *trial)
{
    struct device *device = trial->device;
    if (!device->info.tells_timings) {
        trial_excuse(trial, LEFT_OUT, "there is no `tells_timings`");
        return;
    }
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = SIZE});
    const yoke_region all[] = {region_run(0, SIZE), region_run(0, SIZE)};
    const double bytes = (double)mirror_bytes(run->data[0], all);
    device_wait(trial);
    trial_scene(trial, "an unpack, %d launches, a copy and a pack, and then a wait", LAUNCHES);
    device->timing_count = 0;
    device->observer.wants_all = true;
    mirror_upload(trial, run->data[0]);
    for (int i = 0; i < LAUNCHES; i++)
        run_launch(trial, run);
    if (trial->table.copy)
        mirror_copy(trial, run->data[0], run->data[1], all, false);
    mirror_fetch(trial, run->data[1]);
    device->observer.wants_all = false;
    check_told(trial, "launch", (yoke_timing){YOKE_LAUNCH, &run->work, .bytes = run->work.bytes},
               LAUNCHES);
    check_told(trial, "copy", (yoke_timing){YOKE_COPY, .bytes = 2 * bytes},
               trial->table.copy != NULL);
    if (device->info.has_host_memory)
        return;
    check_told(trial, "unpack", (yoke_timing){YOKE_UPLOAD, .bytes = bytes}, 1);
    check_told(trial, "pack", (yoke_timing){YOKE_DOWNLOAD, .bytes = bytes}, 1);
}

static const char *ask_why_scalar(struct trial *trial, const struct kernel *kernel)
{
    const char *reason;
    WATCHED(trial, why_scalar,
            reason = trial->table.why_scalar(trial->device->handle, kernel->handle));
    return reason ? say(trial, "\"%s\"", reason) : "NULL";
}

static void explaining(struct trial *trial)
{
    const struct loop *loops[] = {&plain_loop, &totals_loop, &scatter_loop};
    for (int i = 0; i < COUNT(loops) && OFFERS(trial, why_scalar); i++) {
        const struct kernel *kernel = kernel_for(trial, loops[i]);
        if (!kernel)
            continue;
        const char *first = ask_why_scalar(trial, kernel);
        trial_scene(trial, "the binary of '%s', loaded a second time", loops[i]->name);
        call_expect(trial, YOKE_OK, kernel_load(trial, loops[i], kernel->binary));
        const char *second = ask_why_scalar(trial, kernel_for(trial, loops[i]));
        kernel_unload(trial, kernel_for(trial, loops[i]));
        if (strcmp(first, second) != 0 || strcmp(first, "\"\"") == 0)
            trial_fail(trial, say(trial, "%s again, and no empty text", first), second);
    }
}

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
    runs[1]->data[1] = runs[0]->data[0];
    trial_scene(trial, "a chain in two phases: 'plain', 'plain' on its result, and 'totals'");
    run_chain(trial, runs, LINKS);
    for (int i = 0; i < LINKS; i++) {
        answers_follow(runs[i]);
        run_check(trial, runs[i], ABOUT_ALL & ~ABOUT_INPUTS);
    }
}

static struct trial *crashing; /* for the handler */

static void on_crash(int signal_number)
{
    (void)signal_number;
    static atomic_flag has_begun = ATOMIC_FLAG_INIT;
    const int link = crashing->table.running_link(crashing->device->handle);
    while (atomic_flag_test_and_set(&has_begun))
        continue;
    if (link != 1)
        trial_fail(crashing, "1", say(crashing, "%d", link));
    trial_retire(crashing, true);
}

static void naming_links(struct trial *trial)
{
    static const struct probe probes[] = {GLOBAL(READ, LONG, 1), DIRECT(WRITE, INT, 1), {0}};
    static const struct loop loop = {
        "crash", probes, .text = "void crash(const long *at, int *out) { *out = *(int *)*at; }\n"};
    const struct scene scene = {.size = USUAL_SIZE};
    if (!OFFERS(trial, run_chain) || !OFFERS(trial, running_link))
        return;
    struct run *runs[LINKS] = {run_prepare(trial, &plain_loop, scene),
                               run_prepare(trial, &loop, scene),
                               run_prepare(trial, &plain_loop, scene)};
    if (!runs[1])
        return;
    *runs[1]->data[0]->values = (intptr_t)trial_allocate_fenced(trial, 0);
    mirror_upload(trial, runs[1]->data[0]);
    trial_scene(trial, "a chain of three, whose launch 1 reads a forbidden address");
    crashing = trial;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = on_crash}, NULL);
    run_chain(trial, runs, LINKS);
    trial_fail(trial, "a signal, in whose handler `running_link` is asked", "none");
}

/* The element's first argument says which flaw it has. */
static const struct loop watched_loop = {
    "watched",
    PROBES(DIRECT(READ, INT, 1), STAR(1, DOUBLE, 1), DIRECT(READ, DOUBLE, 2),
           DIRECT(WRITE, DOUBLE, 2)),
    .grid = {1, {1, 1, 100}, 1}, .numerics = YOKE_WATCHED,
    .text = "void watched(const int *flaw, const double *u, const double *in, double *out)\n"
            "{\n"
            "    out[0] = *flaw == 4 ? out[1] : in[*flaw == 1 ? 2 : 1];\n"
            "    if (*flaw != 5) out[1] = u[AT(*flaw == 2 ? 2 : 1)];\n"
            "    if (*flaw == 6) *(double *)in = 1;\n"
            "    if (*flaw == 10) out[0] = in[0] / (*flaw - 10);\n"
            "}\n"};

/* Against the order of the positions, so that the least number is not simply the first. */
static int64_t number_of(const yoke_inspection *inspection, const int64_t at[3])
{
    return inspection->loop->space->shape[2] - at[2];
}

static void inspect(struct trial *trial, struct run *run, yoke_flaw flaw, int arg)
{
    static const unsigned identities[MOST_ARGS];
    const int64_t early[] = {0, 0, 20}, late[] = {0, 0, 71};
    const yoke_launch launch = run_bind(trial, run);
    yoke_inspection inspection = {&run->form.signature, number_of, true, .identities = identities};
    const yoke_finding *found = &inspection.finding;
    const int64_t element = number_of(&inspection, late);
    memset(run->data[0]->values, 0, run->form.over.span * sizeof(number));
    run->data[0]->values[yoke_position(&run->form.over, early)] = flaw;
    run->data[0]->values[yoke_position(&run->form.over, late)] = flaw;
    mirror_upload(trial, run->data[0]);
    trial_scene(trial, "two elements with the yoke_flaw %d", (int)flaw);
    DEMAND(trial, inspect, trial->device->handle, &launch, &inspection);
    if (found->flaw != flaw || (flaw && (found->element != element || found->arg != arg)))
        trial_fail(
            trial,
            flaw ? say(trial, "that flaw, at element %" PRId64 " and argument %d", element, arg)
                 : "no finding",
            say(trial, "flaw %d, at element %" PRId64 " and argument %d", (int)found->flaw,
                found->element, found->arg));
}

static struct run *prepare_inspection(struct trial *trial)
{
    if (!OFFERS(trial, inspect))
        return NULL;
    if (trial->device->info.has_host_memory)
        return run_prepare(trial, &watched_loop, (struct scene){.cover = COVER_PHASES});
    trial_excuse(trial, LEFT_OUT, "only a device with host memory is asked");
    return NULL;
}

static void inspecting_sound(struct trial *trial)
{
    struct run *run = prepare_inspection(trial);
    if (!run)
        return;
    inspect(trial, run, YOKE_FLAW_NONE, -1);
    for (int64_t i = 0, at = run->form.over.origin; i < run->form.over.shape[2]; i++, at++) {
        number *out = mirror_change(run->data[3], at);
        out[0] = run->data[2]->values[2 * at + 1];
        out[1] = run->data[1]->values[at + 1];
    }
    mirror_check(trial, run->data[3]);
}

static void inspecting_flaws(struct trial *trial)
{
    static const struct {
        yoke_flaw flaw;
        int arg;
    } flaws[] = {{YOKE_FLAW_OUTSIDE_ARRAY, 2},    {YOKE_FLAW_OUTSIDE_STENCIL, 1},
                 {YOKE_FLAW_WRITE_READ_FIRST, 3}, {YOKE_FLAW_WRITE_UNSET, 3},
                 {YOKE_FLAW_READ_CHANGED, 2},     {YOKE_FLAW_NOT_FINITE, 3}};
    struct run *run = prepare_inspection(trial);
    for (int i = 0; run && i < COUNT(flaws); i++)
        inspect(trial, run, flaws[i].flaw, flaws[i].arg);
}

const struct rule extra_rules[] = {
    {"plan.options", planning, "launch.plain",
     "To `plan`, a wrong option is YOKE_INVALID, and one plan does not disturb another."},
    {"timing.seconds", timing_launches, "launch.plain",
     "A plugin that `times_launches` adds each one's time to the work's `seconds`, by the next "
     "wait."},
    {"timing.observer", telling_timings, "launch.plain",
     "An observer that wants all hears of each launch and move by the end of the next wait."},
    {"load.why_scalar", explaining, "load.several",
     "`why_scalar` gives a few words or NULL, from the binary alone."},
    {"chain.tiles", chaining, "total.sum",
     "`run_chain` runs its launches' tasks by the chain's schedule, and finishes their totals."},
    {"chain.link", naming_links, "chain.tiles",
     "In a signal handler, `running_link` gives the launch that the thread is running."},
    {"inspect.sound", inspecting_sound, "launch.plain",
     "`inspect` finds no flaw in a sound kernel, and gives its results."},
    {"inspect.flaws", inspecting_flaws, "inspect.sound",
     "`inspect` finds the flaw of the element with the least number."},
    {0}};
