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
        mirror_fill_anew(trial, mirrors[i], &region, SMALL_BITS);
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
    tested_wait(trial);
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

static void launches(struct trial *trial)
{
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = SIZE});
    take_steps(
        trial,
        (struct mirror *[]){run->data[PLAIN_FIELD], run->data[PLAIN_GIFT], draw_small(trial)}, run);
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
            const yoke_region region = draw_run(trial, run->data[PLAIN_FIELD]);
            run_launch(trial, run);
            parcels[i] = mirror_pack(trial, run->data[PLAIN_FIELD], &region);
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

/* New buffers are likely to get the released one's memory. */
static void release_in_use(struct trial *trial, int arg)
{
    struct run *run = run_prepare(trial, &plain_loop, (struct scene){.size = SIZE});
    struct mirror *others[BUFFERS];
    const yoke_region all = region_run(0, SIZE);
    tested_wait(trial);
    trial_scene(trial,
                "a launch and a pack of its result; the buffer that it %s is released at once",
                arg == PLAIN_FIELD ? "updates" : "reads");
    run_launch(trial, run);
    const struct parcel *parcel = mirror_pack(trial, run->data[PLAIN_FIELD], &all);
    mirror_release(trial, run->data[arg]);
    for (int i = 0; i < BUFFERS; i++)
        others[i] = draw_small(trial);
    tested_wait(trial);
    parcel_check(trial, parcel);
    for (int i = 0; i < BUFFERS; i++)
        mirror_check(trial, others[i]);
}

static void releasing(struct trial *trial)
{
    release_in_use(trial, PLAIN_FIELD);
    release_in_use(trial, PLAIN_GIFT);
}

static void swap(struct mirror **one, struct mirror **other)
{
    struct mirror *kept = *one;
    *one = *other;
    *other = kept;
}

/* As a simulation does: with buffers that swap, and a counter that changes. */
static void repeating(struct trial *trial)
{
    struct run *runs[] = {run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE}),
                          run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE}),
                          run_prepare(trial, &plain_loop, (struct scene){77, .cover = COVER_PART})};
    trial_scene(trial, "three works, %d times in turn; two of them swap their fields", REPEATS);
    for (int pass = 0; pass < REPEATS; pass++) {
        for (int i = 0; i < COUNT(runs); i++)
            run_launch(trial, runs[i]);
        swap(&runs[0]->data[PLAIN_FIELD], &runs[1]->data[PLAIN_FIELD]);
        swap(&runs[0]->data[PLAIN_COUNTED], &runs[1]->data[PLAIN_COUNTED]);
        unpack_anew(trial, runs[0]->data[PLAIN_SCALAR], region_run(0, 1));
        if (pass % (REPEATS / 2) == 0)
            unpack_anew(trial, runs[0]->data[PLAIN_GIFT], region_run(0, USUAL_SIZE));
    }
    for (int i = 0; i < COUNT(runs); i++)
        run_check(trial, runs[i], ABOUT_ALL);
}

static void passing_totals(struct trial *trial)
{
    struct run *totals = run_prepare(trial, &totals_loop, (struct scene){.size = SIZE});
    struct run *reader = run_prepare(trial, &plain_loop, (struct scene){.size = USUAL_SIZE});
    if (!totals)
        return;
    for (int i = 0; i < totals->form.count; i++)
        if (totals->form.args[i]->mode == YOKE_SUM && totals->data[i]->type == YOKE_INT)
            reader->data[PLAIN_SCALAR] = totals->data[i];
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
