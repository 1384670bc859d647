/* What a plugin may know of its work: plans, timings, and why a loop is scalar. */
#include <math.h>

#include "cli/conform/catalogue.h"
#include "cli/conform/options.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

#define EARLIER 1000.0 /* seconds that a work has had before */

enum {
    SIZE = 20011,
    LAUNCHES = 5
};

static yoke_status plan_with(struct trial *trial, const yoke_option *const *options, void *run)
{
    yoke_work *work = trial_lend(trial, &((struct run *)run)->work, sizeof *work);
    yoke_plan *plan = NULL;
    work->options = options;
    YOKE_TRY(ATTEMPT(trial, plan, trial->device->handle, work, &plan));
    tested_wait(trial);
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
    call_expect(trial, YOKE_OK, plan_with(trial, tested_options(trial, plain_loop.name), run));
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
    tested_wait(trial);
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
    const double bytes = (double)mirror_bytes(run->data[PLAIN_FIELD], all);
    tested_wait(trial);
    trial_scene(trial, "an unpack, %d launches, a copy and a pack, and then a wait", LAUNCHES);
    device->timing_count = 0;
    device->observer.wants_all = true;
    mirror_upload(trial, run->data[PLAIN_FIELD]);
    for (int i = 0; i < LAUNCHES; i++)
        run_launch(trial, run);
    if (trial->table.copy)
        mirror_copy(trial, run->data[PLAIN_FIELD], run->data[PLAIN_GIFT], all, false);
    mirror_fetch(trial, run->data[PLAIN_GIFT]);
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
    {0}};
