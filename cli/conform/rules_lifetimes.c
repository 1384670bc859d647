/* What outlives what: calls, devices and processes. */
#include "cli/conform/bytes.h"
#include "cli/conform/catalogue.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

static const struct scene usual = {.size = USUAL_SIZE};

static bool is_cached(const struct trial *trial)
{
    return trial->table.identify && trial->table.compile;
}

/* It gets the first one's binaries, where the cache would hand them over. */
static void start_another(struct trial *trial, yoke_request request, const struct loop *loop)
{
    const struct kernel *kernel = kernel_for(trial, loop);
    tested_start(trial, request);
    if (kernel && is_cached(trial))
        call_expect(trial, YOKE_OK, kernel_load(trial, loop, kernel->binary));
}

static void second_device(struct trial *trial)
{
    struct device *first = trial->device;
    yoke_request request = tested_request(trial);
    request.observer = NULL;
    trial_scene(trial, "the device is opened a second time, with no observer");
    start_another(trial, request, &plain_loop);
    struct device *second = trial->device;
    for (int turn = 0; turn < 4; turn++) {
        trial->device = turn % 2 ? second : first;
        run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
    }
    tested_stop(trial, first);
    trial_scene(trial, "the first device, after a second was closed");
    tested_check_description(trial);
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
}

static void move_some(struct trial *trial)
{
    const yoke_space space = space_of_grid(trial, &(struct grid){2, {1, 9, 67}, 1});
    struct mirror *one = mirror_draw(trial, &space, YOKE_INT, 2),
                  *other = mirror_draw(trial, &space, YOKE_INT, 2);
    const yoke_region all[] = {yoke_space_region(&space), yoke_space_region(&space)};
    const yoke_region some =
        region_draw(trial, &space, trial->table.takes_any_region ? REGION_LIST : REGION_RUN);
    if (trial->table.copy)
        mirror_copy(trial, one, other, all, false);
    if (trial->table.fill)
        mirror_fill_anew(trial, one, all, number_precision(YOKE_INT));
    mirror_redraw(trial, one, &some, number_precision(YOKE_INT));
    mirror_unpack(trial, one, &some, mirror_gather(trial, one, &some, NULL));
    const struct parcel *parcel = mirror_pack(trial, other, &some);
    mirror_check(trial, one);
    parcel_check(trial, parcel);
}

static void lifetimes(struct trial *trial)
{
    static const char scene[] = "the request, arrays, regions, units, binaries and bindings of "
                                "earlier calls have been made unreadable";
    struct device *first = trial->device;
    const struct kernel *totals = kernel_for(trial, &totals_loop);
    kernel_for(trial, &plain_loop);
    trial->recalls_loans = true;
    trial->setting = scene;
    trial_scene(trial, "a second device, and moves on it");
    start_another(trial, tested_request(trial), &plain_loop);
    move_some(trial);
    run_once(trial, &plain_loop, usual, ABOUT_UPDATES);
    if (totals && is_cached(trial)) {
        call_expect(trial, YOKE_OK, kernel_load(trial, &totals_loop, totals->binary));
        run_once(trial, &totals_loop, usual, ABOUT_SUMS);
    }
    kernel_identify(trial, &kernel_form(trial, &plain_loop)->code);
    trial_recall(trial);
    tested_check_description(trial);
    tested_stop(trial, first);
    trial->recalls_loans = false;
}

static void compile_for_later(struct trial *trial, const struct form *form)
{
    struct device *first = trial->device;
    struct bytes source, binary;
    yoke_request request = tested_request(trial);
    request.compile_only = true;
    trial_scene(trial, "a device that is opened with compile_only");
    tested_start(trial, request);
    call_expect(trial, YOKE_OK, kernel_build(trial, &form->unit, &binary));
    call_expect(trial, YOKE_OK, kernel_emit(trial, &form->unit, &source));
    bytes_save(trial, "identity", kernel_identify(trial, &form->code));
    bytes_save(trial, "source", source);
    bytes_save(trial, "binary", binary);
    tested_stop(trial, first);
}

/* It is tried twice: by the worker that compiles, and by the next. */
static void elsewhere(struct trial *trial)
{
    struct loop loop = plain_loop;
    struct bytes source;
    if (!OFFERS(trial, identify) || !OFFERS(trial, compile))
        return;
    loop.factor = 2;
    const struct form *form = kernel_form(trial, &loop);
    const struct bytes binary = bytes_restore(trial, "binary");
    if (!binary.bytes) {
        compile_for_later(trial, form);
        trial_retire(trial, false);
    }
    trial->setting = "another process has compiled, on a device that was opened with compile_only";
    trial_scene(trial, "its identity and its source");
    bytes_check_equal(trial, bytes_restore(trial, "identity"), kernel_identify(trial, &form->code));
    call_expect(trial, YOKE_OK, kernel_emit(trial, &form->unit, &source));
    bytes_check_equal(trial, bytes_restore(trial, "source"), source);
    trial_scene(trial, "its binary");
    call_expect(trial, YOKE_OK, kernel_load(trial, &loop, binary));
    run_once(trial, &loop, usual, ABOUT_UPDATES);
}

static void reopening(struct trial *trial)
{
    const yoke_space space = space_of_set(USUAL_SIZE);
    for (int round = 0; round < 2; round++) {
        trial_scene(trial, "the %s device of the process", round ? "next" : "only");
        if (round)
            tested_start(trial, tested_request(trial));
        mirror_check(trial, mirror_draw(trial, &space, YOKE_INT, 1));
        tested_stop(trial, NULL);
    }
    (void)OFFERS(trial, close);
}

const struct rule lifetime_rules[] = {
    {"device.second", second_device, "launch.plain",
     "Two devices work side by side in one process, and one loads what the other has compiled."},
    {"slot.lifetime", lifetimes, "device.second",
     "Nothing that a slot is given outlives the call, unless the slot says so."},
    {"device.close", reopening, "move.whole",
     "After the last `close`, a device can be opened again."},
    {"load.elsewhere", elsewhere, "launch.plain",
     "Identity and source are the same in any process, and a binary loads in any."},
    {0}};
