#include "core/plan/review.h"

#include "core/plan/placement.h"

#define REVIEW_PART 0.02 /* of the wall time, beyond which news has to wait */
#define REVIEW_GRACE 0.01

enum {
    BEATS = 8 /* passes or runs between looks at the costs */
};

yoke_status review_prepare(yoke_engine *engine)
{
    struct planner *planner = &engine->planner;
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

static yoke_status replan(struct outlook *outlook)
{
    yoke_engine *engine = outlook->engine;
    const double start = trace_clock(&engine->trace);
    YOKE_TRY(outlook_plan(outlook, engine->scheduler.state));
    for (int i = 0; i < outlook->sequence.loop_count; i++) {
        struct dispatcher *dispatcher = outlook->loops[i];
        const struct site before = dispatcher->site;
        YOKE_TRY_IN(placement_adopt(dispatcher, &outlook->placements[i]), &engine->error,
                    "loop '%s'", dispatcher->loop.name);
        if (before.device != dispatcher->site.device || before.split != dispatcher->site.split)
            engine->planner.watched_until = engine->planner.beats + BEATS;
    }
    trace_rank(&engine->trace, "planning", start);
    return YOKE_OK;
}

yoke_status review_start(yoke_step *step, struct dispatcher *const *loops, int64_t count)
{
    yoke_engine *engine = step->engine;
    bool is_due = step->first;
    for (int64_t i = 0; i < count; i++)
        is_due |= loops[i]->site.device == YOKE_UNPLACED;
    if (!is_due || !engine->scheduler.policy.plan)
        return YOKE_OK;
    const struct frame frame = {&(struct child){step, 1, NULL}, .pass = 1};
    struct outlook outlook;
    yoke_status status = outlook_open(&outlook, engine, &frame, loops, count);
    if (status == YOKE_OK)
        status = replan(&outlook);
    outlook_close(&outlook);
    return status;
}

static bool is_review_due(const yoke_engine *engine)
{
    const struct planner *planner = &engine->planner;
    return planner->adapts && engine->scheduler.has_news &&
           (planner->is_modelled ||
            planner->spent <= REVIEW_GRACE + REVIEW_PART * (clock_seconds() - planner->started));
}

static yoke_status review(yoke_engine *engine, const struct frame *frame)
{
    struct planner *planner = &engine->planner;
    const double start = clock_seconds();
    struct outlook outlook;
    engine->scheduler.has_news = false;
    yoke_status status = outlook_open(&outlook, engine, frame, NULL, 0);
    if (status == YOKE_OK)
        status = replan(&outlook);
    planner->spent += clock_seconds() - start;
    if (status == YOKE_OK)
        status = placement_provide(engine, outlook.loops, outlook.sequence.loop_count);
    outlook_close(&outlook);
    return status;
}

/* Queued work tells nothing of its costs, so it is launched every few beats, and at each while a
 * plan is new. Ranks must all do that at the same ones, and their plans are their own. */
static bool is_time_to_look(yoke_engine *engine)
{
    struct planner *planner = &engine->planner;
    planner->beats++;
    return planner->beats % BEATS == 0 ||
           planner->beats <= (engine->ranks.size > 1 ? BEATS : planner->watched_until);
}

static bool has_doubled(int64_t count)
{
    return (count & (count - 1)) == 0;
}

yoke_status review_before_run(yoke_step *step)
{
    yoke_engine *engine = step->engine;
    struct history *history = &engine->planner.history;
    if (!engine->planner.any_adapts)
        return YOKE_OK;
    history_add(history, step);
    engine->scheduler.has_news |= history->count > 1 && has_doubled(history->count);
    if (!is_time_to_look(engine))
        return YOKE_OK;
    /* Launching would make the ranks meet at the end of the run. */
    if (engine->ranks.size == 1)
        YOKE_TRY(queue_flush(&engine->queue));
    if (!is_review_due(engine))
        return YOKE_OK;
    /* One call is too short a view to plan by, and the next doubling will bring the news again. */
    if (!history_cycle(history).period) {
        engine->scheduler.has_news &= step->first != NULL;
        return YOKE_OK;
    }
    return review(engine, &(struct frame){&(struct child){step, 1, NULL}, .pass = 1});
}

yoke_status review_after_pass(const struct frame *frame)
{
    yoke_engine *engine = frame->repeat->engine;
    if (!engine->planner.any_adapts)
        return YOKE_OK;
    engine->scheduler.has_news |= frame->repeat->until &&
                                  outlook_passes(frame->repeat, frame->pass) == frame->pass &&
                                  has_doubled(frame->pass);
    if (!is_time_to_look(engine))
        return YOKE_OK;
    YOKE_TRY(queue_flush(&engine->queue));
    return is_review_due(engine) ? review(engine, frame) : YOKE_OK;
}

void review_note_visit(yoke_field *field, bool writes)
{
    yoke_engine *engine = field->model->engine;
    struct visit {
        yoke_step step;
        yoke_field *field;
    } * visit;
    yoke_error ignored; /* a forecast can do without */
    if (!engine->planner.adapts)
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
    if (!field->visits[writes])
        return;
    history_add(&engine->planner.history, field->visits[writes]);
    engine->scheduler.has_news |= has_doubled(engine->planner.history.count);
}
