#include "core/plan/review.h"

#include "core/plan/edits.h"
#include "core/plan/placement.h"
#include "core/plan/sites.h"

#define REVIEW_PART 0.02 /* of the wall time, beyond which news has to wait */
#define REVIEW_GRACE 0.01

enum {
    BEATS = 8 /* passes or runs between looks at the costs */
};

yoke_status review_prepare(yoke_engine *engine)
{
    struct planner *planner = engine->planner;
    int64_t any = planner->adapts =
        engine->scheduler.policy.plan && engine->machine.devices.count > 1;
    planner->is_modelled = true;
    for (int number = 0; number < engine->machine.devices.count; number++)
        planner->is_modelled &= machine_device(&engine->machine, number)->info->is_simulated;
    planner->shadow.memory = &engine->memory;
    planner->shadow.ledgers = engine->scheduler.ledgers;
    planner->started = clock_seconds();
    YOKE_TRY(ranks_max(&engine->ranks, &any));
    planner->any_adapts = any;
    return YOKE_OK;
}

static void watch(struct dispatcher *dispatcher, const struct site *before)
{
    struct planner *planner = dispatcher->step.engine->planner;
    if (before->device == dispatcher->site.device && before->split == dispatcher->site.split)
        return;
    planner->watched_until = planner->beats + BEATS;
    for (device_set left = site_devices(&dispatcher->site); left; left &= left - 1)
        dispatcher->postings[first_device(left)].is_awaited = before->device != YOKE_UNPLACED;
}

static yoke_status replan(struct outlook *outlook)
{
    yoke_engine *engine = outlook->engine;
    const double start = trace_clock(&engine->trace);
    struct edits edits = {0};
    YOKE_TRY(outlook_plan(outlook, engine->scheduler.state));
    for (int i = 0; i < outlook->sequence.loop_count; i++) {
        struct dispatcher *dispatcher = outlook->loops[i];
        const struct site before = dispatcher->site;
        YOKE_TRY_IN(placement_adopt(dispatcher, &outlook->placements[i]), &engine->error,
                    "loop '%s'", dispatcher->loop.name);
        edits_guard(&edits, dispatcher, before);
        watch(dispatcher, &before);
    }
    trace_rank(&engine->trace, "planning", start);
    return YOKE_OK;
}

yoke_status review_start(yoke_step *step, struct dispatcher *const *loops, int64_t count)
{
    yoke_engine *engine = step->engine;
    const bool is_due = step->first || !sites_hold(loops, count);
    if (!is_due || !engine->scheduler.policy.plan)
        return YOKE_OK;
    const struct frame frame = {&(struct child){step, 1, NULL}, .pass = 1};
    struct outlook outlook;
    yoke_status status = outlook_open(&outlook, engine, &frame, true, loops, count);
    if (status == YOKE_OK)
        status = replan(&outlook);
    outlook_close(&outlook);
    return status;
}

/* That all is as expected opens the way to trials, which can wait until the run is twice as old. */
static bool is_review_due(const yoke_engine *engine)
{
    const struct planner *planner = engine->planner;
    const enum news news = engine->scheduler.news;
    if (!planner->adapts || news == NO_NEWS ||
        (news == CONFIRMED && planner->beats < 2 * planner->reviewed))
        return false;
    return planner->is_modelled ||
           planner->spent <= REVIEW_GRACE + REVIEW_PART * (clock_seconds() - planner->started);
}

static yoke_status review(yoke_engine *engine, const struct frame *frame)
{
    struct planner *planner = engine->planner;
    const double start = clock_seconds();
    struct outlook outlook;
    engine->scheduler.news = NO_NEWS;
    planner->reviewed = planner->beats;
    yoke_status status = outlook_open(&outlook, engine, frame, true, NULL, 0);
    if (status == YOKE_OK)
        status = replan(&outlook);
    planner->spent += clock_seconds() - start;
    if (status == YOKE_OK)
        status = placement_provide(engine, outlook.loops, outlook.sequence.loop_count);
    /* A loop that was declined is placed again at its next call, and the rest around it later. */
    if (status == YOKE_OK && !sites_hold(outlook.loops, outlook.sequence.loop_count))
        scheduler_tell(&engine->scheduler, CHANGED);
    outlook_close(&outlook);
    return status;
}

/* Queued work tells nothing of its costs, so it is launched every few beats, and at each while a
 * plan is new. Ranks must all do that at the same ones, and their plans are their own. */
static bool is_time_to_look(yoke_engine *engine)
{
    struct planner *planner = engine->planner;
    planner->beats++;
    return planner->beats % BEATS == 0 ||
           planner->beats <= (engine->ranks.size > 1 ? BEATS : planner->watched_until);
}

static bool has_doubled(int64_t count)
{
    return (count & (count - 1)) == 0;
}

/* A sequence may be made anew each time, so it is its steps that count. */
static void remember(yoke_step *step)
{
    yoke_engine *engine = step->engine;
    struct history *history = &engine->planner->history;
    if (step->kind == STEP_SEQUENCE) {
        for (const struct child *child = step->first; child; child = child->next)
            remember(child->step);
        return;
    }
    history_add(history, step);
    if (history->count > 2 && has_doubled(history->count))
        scheduler_tell(&engine->scheduler, CHANGED);
}

yoke_status review_before_run(yoke_step *step)
{
    yoke_engine *engine = step->engine;
    if (!engine->planner->any_adapts)
        return YOKE_OK;
    remember(step);
    if (!is_time_to_look(engine))
        return YOKE_OK;
    /* Launching would make the ranks meet at the end of the run. */
    if (engine->ranks.size == 1)
        YOKE_TRY(queue_flush(&engine->queue));
    return is_review_due(engine)
               ? review(engine, &(struct frame){&(struct child){step, 1, NULL}, .pass = 1})
               : YOKE_OK;
}

yoke_status review_after_pass(const struct frame *frame)
{
    const yoke_step *repeat = frame->repeat;
    yoke_engine *engine = repeat->engine;
    if (!engine->planner->any_adapts)
        return YOKE_OK;
    if (repeat->until && frame->pass > 2 * outlook_usual_passes(repeat) && has_doubled(frame->pass))
        scheduler_tell(&engine->scheduler, CHANGED);
    if (!is_time_to_look(engine))
        return YOKE_OK;
    YOKE_TRY(queue_flush(&engine->queue));
    return is_review_due(engine) ? review(engine, frame) : YOKE_OK;
}

/* A mean in which the latest count most. It is news when it has doubled or halved. */
void review_note_end(yoke_step *repeat, int64_t passes)
{
    struct ending *ending = &repeat->ending;
    if (ending->announced == 0)
        ending->announced = (double)outlook_usual_passes(repeat);
    ending->passes =
        ending->passes > 0 ? 0.75 * ending->passes + 0.25 * (double)passes : (double)passes;
    if (ending->passes < 2 * ending->announced && 2 * ending->passes > ending->announced)
        return;
    ending->announced = ending->passes;
    scheduler_tell(&repeat->engine->scheduler, CHANGED);
}

void review_note_visit(yoke_field *field, bool writes)
{
    yoke_engine *engine = field->model->engine;
    struct visit {
        yoke_step step;
        yoke_field *field;
    } * visit;
    yoke_error ignored; /* a forecast can do without */
    if (!engine->planner->adapts)
        return;
    if (!field->visits[writes] &&
        ARENA_ALLOCATE(&engine->model.arena, visit, 1, &ignored) == YOKE_OK) {
        *visit = (struct visit){{.engine = engine,
                                 .kind = writes ? STEP_WRITE : STEP_OUTPUT,
                                 .fields = &visit->field,
                                 .field_count = 1},
                                field};
        field->visits[writes] = &visit->step;
    }
    if (field->visits[writes])
        remember(field->visits[writes]);
}
