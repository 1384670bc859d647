/* Kernels that run under watch. */
#include <inttypes.h>

#include "cli/conform/rules.h"
#include "cli/conform/run.h"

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

const struct rule inspect_rules[] = {
    {"inspect.sound", inspecting_sound, "launch.plain",
     "`inspect` finds no flaw in a sound kernel, and gives its results."},
    {"inspect.flaws", inspecting_flaws, "inspect.sound",
     "`inspect` finds the flaw of the element with the least number."},
    {0}};
