/* Work that is given with no wait in between. */
#include "cli/conform/catalogue.h"
#include "cli/conform/rules.h"
#include "cli/conform/run.h"

enum {
    SIZE = 20011, /* enough for work to be under way when the next is given */
    BUFFERS = 3,
    STEPS = 60,
    REPEATS = 150,
    SMALL_BITS = 10 /* of floats that stay exact over many launches */
};

static yoke_region draw_run(struct trial *trial, const struct mirror *mirror)
{
    return region_draw(trial, &mirror->space, REGION_RUN);
}

static void unpack_anew(struct trial *trial, struct mirror *mirror, yoke_region region)
{
    mirror_redraw(trial, mirror, &region, SMALL_BITS);
    mirror_unpack(trial, mirror, &region, mirror_gather(trial, mirror, &region, NULL));
}

/* Gives a parcel if the step is a pack. */
static struct parcel *take_step(struct trial *trial, struct mirror *const *mirrors, struct run *run)
{
    const int64_t i = trial_random(trial, BUFFERS), kind = trial_random(trial, run ? 7 : 5);
    const yoke_region region = draw_run(trial, mirrors[i]);
    if (kind == 0 && trial->table.copy)
        mirror_copy(trial, mirrors[(i + 1) % BUFFERS], mirrors[i], (yoke_region[]){region, region},
                    false);
    else if (kind == 1 && trial->table.fill)
        mirror_fill(trial, mirrors[i], &region, SMALL_BITS);
    else if (kind <= 2)
        unpack_anew(trial, mirrors[i], region);
    else if (kind <= 4)
        return mirror_pack(trial, mirrors[i], &region);
    else if (run)
        run_launch(trial, run);
    return NULL;
}

static void take_steps(struct trial *trial, struct mirror *const *mirrors, struct run *run)
{
    struct parcel *parcels[STEPS];
    for (int step = 0; step < STEPS; step++)
        parcels[step] = take_step(trial, mirrors, run);
    device_wait(trial);
    for (int step = 0; step < STEPS; step++) {
        trial_scene(trial, "a pack, as step %d of %d random moves%s with no wait between them",
                    step + 1, STEPS, run ? " and launches" : "");
        if (parcels[step])
            parcel_check(trial, parcels[step]);
    }
    trial_scene(trial, "%d random moves%s with no wait between them", STEPS,
                run ? " and launches" : "");
    for (int i = 0; i < BUFFERS; i++)
        mirror_check(trial, mirrors[i]);
}

static struct mirror *draw_small(struct trial *trial)
{
    const yoke_space space = space_of_set(SIZE);
    struct mirror *mirror = mirror_create(trial, &space, YOKE_FLOAT, 1);
    unpack_anew(trial, mirror, region_run(0, SIZE));
    return mirror;
}

static void moves(struct trial *trial)
{
    struct mirror *mirrors[BUFFERS];
    for (int i = 0; i < BUFFERS; i++)
        mirrors[i] = draw_small(trial);
    take_steps(trial, mirrors, NULL);
}

/* The plain loop's first argument is the field that it updates, and its second that field's gift.
 */
static void launches(struct trial *trial)
{
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = SIZE});
    take_steps(trial, (struct mirror *[]){run->data[0], run->data[1], draw_small(trial)}, run);
}

static void collecting(struct trial *trial)
{
    struct parcel *parcels[BUFFERS];
    if (!OFFERS(trial, collect))
        return;
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = SIZE});
    trial_scene(trial, "launches and packs in turn, and then `collect`");
    for (int round = 0; round < BUFFERS; round++) {
        for (int i = 0; i <= round; i++) {
            const yoke_region region = draw_run(trial, run->data[0]);
            run_launch(trial, run);
            parcels[i] = mirror_pack(trial, run->data[0], &region);
        }
        DEMAND(trial, collect, trial->device->handle);
        for (int i = 0; i <= round; i++)
            parcel_check(trial, parcels[i]);
    }
}

static void flushing(struct trial *trial)
{
    if (!OFFERS(trial, flush))
        return;
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE});
    trial_scene(trial, "%d launches, with `flush` after some", REPEATS);
    for (int i = 0; i < REPEATS; i++) {
        run_launch(trial, run);
        while (trial_random(trial, 8) == 0)
            DEMAND(trial, flush, trial->device->handle);
    }
    run_check(trial, run, ABOUT_UPDATES | ABOUT_INCS);
}

/* New buffers are likely to get the released ones' memory. */
static void releasing(struct trial *trial)
{
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = SIZE});
    struct mirror *field = run->data[0], *others[BUFFERS];
    const yoke_region all = region_run(0, SIZE);
    trial_scene(trial, "a launch and a pack, whose buffers are released at once");
    run_launch(trial, run);
    const struct parcel *parcel = mirror_pack(trial, field, &all);
    for (int i = run->form.count - 1; i >= 0; i--)
        mirror_release(trial, run->data[i]);
    for (int i = 0; i < BUFFERS; i++)
        others[i] = draw_small(trial);
    device_wait(trial);
    parcel_check(trial, parcel);
    for (int i = 0; i < BUFFERS; i++)
        mirror_check(trial, others[i]);
}

/* As a simulation does: with buffers that swap, and a counter that changes. */
static void repeating(struct trial *trial)
{
    struct run *runs[] = {run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE}),
                          run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE}),
                          run_prepare(trial, &plain_loop, (struct scene){77, .cover = COVER_PART})};
    trial_scene(trial, "three works, %d times in turn; two of them swap all their buffers",
                REPEATS);
    for (int pass = 0; pass < REPEATS; pass++) {
        for (int i = 0; i < COUNT(runs); i++)
            run_launch(trial, runs[i]);
        for (int i = 0; i < runs[0]->form.count; i++) {
            struct mirror *mirror = runs[0]->data[i];
            runs[0]->data[i] = runs[1]->data[i];
            runs[1]->data[i] = mirror;
            if (mirror->space.is_single)
                unpack_anew(trial, mirror, region_run(0, 1));
        }
        if (pass % (REPEATS / 2) == 0)
            unpack_anew(trial, runs[0]->data[1], region_run(0, USUAL_SIZE));
    }
    for (int i = 0; i < COUNT(runs); i++)
        run_check(trial, runs[i], ABOUT_ALL);
}

/* The plain loop's last two arguments are a global and its echo. */
static void passing_totals(struct trial *trial)
{
    struct run *totals = run_prepare(trial, &totals_loop, (struct scene){.size = SIZE});
    struct run *reader = run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE});
    if (!totals)
        return;
    for (int i = 0; i < totals->form.count; i++)
        if (totals->form.args[i]->mode == YOKE_SUM && totals->data[i]->type == YOKE_INT)
            reader->data[reader->form.count - 2] = totals->data[i];
    trial_scene(trial, "a launch that reads the total of the one before it");
    run_launch(trial, totals);
    run_launch(trial, reader);
    run_check(trial, reader, ABOUT_GLOBAL_READS);
}

const struct rule order_rules[] = {
    {"order.moves", moves, "unpack.runs", "Each buffer sees its moves in the order given."},
    {"order.launches", launches, "launch.plain",
     "Each buffer sees its launches and its moves in the order given."},
    {"order.totals", passing_totals, "total.sum",
     "A total is finished before later work reads its global."},
    {"order.collect", collecting, "launch.plain",
     "Packed values are there when `collect` returns."},
    {"order.flush", flushing, "direct.inc", "`flush` loses no work, and repeats none."},
    {"order.release", releasing, "launch.plain",
     "Work that uses a buffer may still be under way when it is released."},
    {"order.repeats", repeating, "direct.inc",
     "A work is launched any number of times, each with that launch's bindings."},
    {0}};
