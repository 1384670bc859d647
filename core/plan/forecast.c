#include "core/plan/forecast.h"

#include "core/engine/condition.h"
#include "core/plan/rehearsal.h"
#include "core/plan/sites.h"
#include "core/plan/timeline.h"

#define KERNEL_SECONDS 0.02 /* to find and load one that is in the cache */

enum {
    FEW_PASSES = 4,
    PLAIN = 1, /* the number of a pass in which no `every` is due */
    MOST_PERIODS = 8,
    MANY_STEPS = 20000 /* after which deep nests are reckoned more roughly */
};

static void play_repeat(struct forecast *forecast, const yoke_step *repeat, int64_t done);

static struct shadow *shadow_of(const struct forecast *forecast)
{
    return &forecast->outlook->engine->planner->shadow;
}

static void play_loop(struct forecast *forecast, struct dispatcher *dispatcher)
{
    if (forecast->before_call && forecast->status == YOKE_OK)
        forecast->status = forecast->before_call(dispatcher, forecast->context);
    if (forecast->status == YOKE_OK)
        rehearse_loop(shadow_of(forecast), dispatcher,
                      &forecast->outlook->sites[dispatcher->number], forecast->supposition.hope);
}

static void play_children(struct forecast *forecast, const struct child *first, int64_t pass)
{
    for (const struct child *child = first; child; child = child->next) {
        yoke_step *step = child->step;
        if (pass % child->every != 0)
            continue;
        forecast->steps++;
        if (step->kind == STEP_LOOP)
            play_loop(forecast, (struct dispatcher *)step);
        else if (step->kind == STEP_SEQUENCE)
            play_children(forecast, step->first, pass);
        else if (step->kind == STEP_REPEAT)
            play_repeat(forecast, step, 0);
        else
            rehearse_action(shadow_of(forecast), step);
    }
}

static void play_pass(struct forecast *forecast, const yoke_step *repeat, int64_t pass)
{
    const struct condition *until = repeat->until;
    if (repeat->field_count > 0)
        shadow_write(shadow_of(forecast), repeat->fields[0]->store);
    play_children(forecast, repeat->first, pass);
    if (until && until->left.global)
        rehearse_read(shadow_of(forecast), until->left.global->store);
    if (until && until->right.global)
        rehearse_read(shadow_of(forecast), until->right.global->store);
}

/* A pass with this number and then plain ones, all several times over. */
struct block {
    int64_t pass, times;
    int length;
};

static void play_once(struct forecast *forecast, const yoke_step *repeat, struct block block)
{
    for (int i = 0; i < block.length; i++)
        play_pass(forecast, repeat, i ? PLAIN : block.pass);
}

/* The first time may move data for good, so the second stands for the rest. */
static void play_block(struct forecast *forecast, const yoke_step *repeat, struct block block)
{
    struct shadow *shadow = shadow_of(forecast);
    struct clocks before;
    if (block.times > 0 && forecast->steps < MANY_STEPS) {
        play_once(forecast, repeat, block);
        block.times--;
    }
    if (block.times <= 0)
        return;
    if (clocks_create(shadow, &before) == YOKE_OK) {
        clocks_copy(shadow, &before, &shadow->clocks);
        play_once(forecast, repeat, block);
        timeline_leap(shadow, &before, (double)(block.times - 1));
    } else {
        shadow->has_failed = true;
    }
    clocks_free(&before);
}

/* The values of `every` in a repeat, the largest first. */
struct periods {
    struct block items[MOST_PERIODS];
    int count;
};

static void find_periods(const struct child *first, struct periods *periods)
{
    for (const struct child *child = first; child; child = child->next) {
        struct block *items = periods->items;
        int i = 0;
        if (child->step->kind == STEP_SEQUENCE)
            find_periods(child->step->first, periods);
        while (i < periods->count && items[i].pass > child->every)
            i++;
        if (child->every == 1 || periods->count == MOST_PERIODS ||
            (i < periods->count && items[i].pass == child->every))
            continue;
        memmove(items + i + 1, items + i, (periods->count++ - i) * sizeof *items);
        items[i] = (struct block){.pass = child->every};
    }
}

/* A pass that is due for a longer period counts there. Returns the passes of all periods. */
static int64_t count_due(struct periods *periods, int64_t done, int64_t passes)
{
    int64_t all = 0;
    for (struct block *own = periods->items; own < periods->items + periods->count; own++) {
        own->times = (done + passes) / own->pass - done / own->pass;
        for (const struct block *longer = periods->items; longer < own; longer++)
            own->times -= longer->pass % own->pass == 0 ? longer->times : 0;
        own->times = own->times < 0 ? 0 : own->times < passes - all ? own->times : passes - all;
        all += own->times;
    }
    return all;
}

/* Blocks are two passes long, which undoes a swap and brings back what a rare step has moved. */
static void play_repeat(struct forecast *forecast, const yoke_step *repeat, int64_t done)
{
    int64_t passes = outlook_passes(repeat, done);
    const bool is_rough = forecast->steps >= MANY_STEPS;
    if (!is_rough && (passes <= FEW_PASSES || forecast->supposition.is_brief)) {
        for (int64_t i = 1; i <= passes && i <= FEW_PASSES; i++)
            play_pass(forecast, repeat, done + i);
        return;
    }
    struct periods periods = {0};
    find_periods(is_rough ? NULL : repeat->first, &periods);
    const int64_t due = count_due(&periods, done, passes);
    const int length = !is_rough && due <= passes / 2 ? 2 : 1;
    passes -= length * due;
    play_block(forecast, repeat, (struct block){PLAIN, passes % length, 1});
    play_block(forecast, repeat, (struct block){PLAIN, passes / length, length});
    for (int i = 0; i < periods.count; i++)
        play_block(forecast, repeat,
                   (struct block){periods.items[i].pass, periods.items[i].times, length});
}

double forecast_play(struct forecast *forecast)
{
    struct outlook *outlook = forecast->outlook;
    struct shadow *shadow = shadow_of(forecast);
    if (areas_are_many(&shadow->memory->areas))
        memory_sweep(shadow->memory);
    shadow_load(shadow);
    for (const struct frame *frame = outlook->frame; frame; frame = frame->outer)
        if (frame->repeat)
            play_repeat(forecast, frame->repeat, frame->pass);
        else
            play_children(forecast, frame->next, frame->pass);
    play_repeat(forecast, &outlook->cycle, 0);
    timeline_wait(shadow);
    outlook->steps_left -= (double)(forecast->steps + shadow->stores);
    return shadow->has_failed ? INFINITY : shadow->clocks.host;
}

static double loading_seconds(const struct dispatcher *dispatcher, const struct site *site)
{
    double seconds = 0;
    for (device_set left = site_devices(site); left; left &= left - 1) {
        const struct posting *posting = &dispatcher->postings[first_device(left)];
        const bool is_ready = posting->kernel || posting->split_kernel;
        seconds +=
            is_ready || posting->report.is_simulated || dispatcher->site.device == YOKE_UNPLACED
                ? 0
                : KERNEL_SECONDS;
    }
    return seconds;
}

double forecast_placements(struct outlook *outlook, const yoke_placement *placements,
                           yoke_supposition supposition)
{
    yoke_engine *engine = outlook->engine;
    double loading = 0;
    for (int i = 0; i < outlook->sequence.loop_count; i++) {
        if (site_find(outlook->loops[i], &placements[i], &outlook->sites[i]) != YOKE_OK)
            return INFINITY;
        loading += loading_seconds(outlook->loops[i], &outlook->sites[i]);
    }
    if (shadow_size(&engine->planner->shadow, model_store_count(&engine->model), 0) != YOKE_OK)
        return INFINITY;
    return loading + forecast_play(&(struct forecast){outlook, .supposition = supposition});
}

double forecast_fetch(struct dispatcher *dispatcher, int device)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct shadow *shadow = &engine->planner->shadow;
    struct loop_needs *needs = &dispatcher->needs;
    if (!engine->planner->is_rehearsing) {
        if (shadow_size(shadow, model_store_count(&engine->model), 0) != YOKE_OK)
            return INFINITY;
        for (int i = 0; i < needs->count; i++)
            shadow_load_store(shadow, needs->items[i].store);
    }
    return shadow_fetch_seconds(shadow, device, needs->items, needs->count);
}
