#include "core/plan/explain.h"

#include "core/base/capture.h"
#include "core/chains/verdicts.h"
#include "core/plan/forecast.h"
#include "core/plan/placement.h"
#include "core/plan/refusals.h"
#include "core/plan/sites.h"

struct explanation {
    struct outlook outlook;
    void *state;               /* of a policy of its own */
    yoke_plan_report *reports; /* [loop][device] */
};

static double share_at(const struct dispatcher *dispatcher, const struct site *site, int device)
{
    if (site->device != YOKE_SPLIT)
        return 1;
    int64_t elements = 0;
    for (const struct stage *stage = site->split->stages;
         stage < site->split->stages + site->split->count; stage++)
        if (stage->posting->device->number == device && stage->role != ROLE_BORROWED)
            elements += stage->needs.boxes.elements;
    return (double)elements / (double)dispatcher->view.elements;
}

/* Makes the placement the loop's site in the outlook. Each device keeps its first reason. */
static yoke_status take(struct explanation *explanation, struct dispatcher *dispatcher,
                        const yoke_placement *placement)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct site *site = &explanation->outlook.sites[dispatcher->number];
    YOKE_TRY_IN(site_find(dispatcher, placement, site), &engine->error, "loop '%s'",
                dispatcher->loop.name);
    for (device_set left = site_devices(site); left; left &= left - 1) {
        const struct posting *posting = &dispatcher->postings[first_device(left)];
        yoke_plan_report *report =
            &explanation
                 ->reports[dispatcher->number * engine->machine.devices.count + first_device(left)];
        if (report->name)
            continue;
        *report = (yoke_plan_report){dispatcher->loop.name, posting->device->name,
                                     .share = share_at(dispatcher, site, first_device(left)),
                                     .is_measured = cost_is_known(&posting->cost),
                                     .is_simulated = posting->report.is_simulated};
        YOKE_TRY(arena_format(
            &engine->planner->report_texts, &report->reason, &engine->error, "%s%s",
            placement->reason ? placement->reason : "the policy gives no reason",
            placement->unfit & ~dispatcher->declined ? "; its first choice has too little memory"
                                                     : ""));
        YOKE_TRY(refusals_summarise(dispatcher, &engine->planner->report_texts, &report->reason));
    }
    return YOKE_OK;
}

static yoke_status ask_policy(struct dispatcher *dispatcher, void *context)
{
    struct explanation *explanation = context;
    yoke_placement placement = site_placement(&explanation->outlook.sites[dispatcher->number]);
    YOKE_TRY_IN(placement_ask(dispatcher, explanation->state, &placement),
                &dispatcher->step.engine->error, "loop '%s'", dispatcher->loop.name);
    return take(explanation, dispatcher, &placement);
}

static yoke_status play(struct explanation *explanation)
{
    struct outlook *outlook = &explanation->outlook;
    yoke_engine *engine = outlook->engine;
    struct forecast forecast = {outlook,
                                .before_call = engine->scheduler.policy.place ? ask_policy : NULL,
                                .context = explanation};
    /* A policy that splits a call may give any global its partials on the way. */
    const int64_t later =
        forecast.before_call
            ? engine->model.fields.count * (PART_LIMIT * engine->machine.devices.count + 1)
            : 0;
    YOKE_TRY(shadow_size(&engine->planner->shadow, model_store_count(&engine->model) + (int)later,
                         outlook->sequence.loop_count));
    engine->planner->is_rehearsing = true;
    engine->kernels.report.planned_seconds = forecast_play(&forecast);
    engine->planner->is_rehearsing = false;
    if (forecast.status == YOKE_OK && engine->planner->shadow.has_failed)
        return YOKE_FAIL(&engine->error, YOKE_NO_MEMORY,
                         "the loops' data would not all fit in memory at once");
    return forecast.status;
}

static const struct device *find_site(const struct dispatcher *loop, const void *context)
{
    const struct outlook *outlook = context;
    const int device = outlook->sites[loop->number].device;
    return sites_are_settled(outlook->engine) && device >= 0 ? loop->postings[device].device : NULL;
}

static yoke_status word(void (*verdict)(const struct preview *, const struct visit *, FILE *),
                        const struct preview *preview, const struct dispatcher *loop,
                        const char **text)
{
    yoke_engine *engine = loop->step.engine;
    const struct visit *visit = verdict_visit(preview, loop);
    struct contents line = {0};
    FILE *out = capture_begin(&line, &engine->error);
    if (!out)
        return YOKE_NO_MEMORY;
    if (visit)
        verdict(preview, visit, out);
    else
        fputs("not foreseen: it lies too deep in the program", out);
    yoke_status status = capture_end(out, YOKE_OK, &engine->error);
    if (status == YOKE_OK)
        status = arena_copy(&engine->planner->report_texts, line.bytes, text, &engine->error);
    free(line.bytes);
    return status;
}

static yoke_status add_verdicts(const struct explanation *explanation, yoke_step *step)
{
    const struct outlook *outlook = &explanation->outlook;
    const int64_t devices = outlook->engine->machine.devices.count;
    struct preview preview;
    yoke_status status = preview_make(step, find_site, outlook, &preview);
    for (int64_t i = 0; i < outlook->sequence.loop_count * devices && status == YOKE_OK; i++) {
        yoke_plan_report *report = &explanation->reports[i];
        status = word(verdict_on_fusion, &preview, outlook->loops[i / devices], &report->fused);
        if (status == YOKE_OK)
            status = word(verdict_on_tiling, &preview, outlook->loops[i / devices], &report->tiled);
    }
    preview_free(&preview);
    return status;
}

/* Keeps the rows that have calls. */
static void publish(const struct explanation *explanation, struct planner *planner)
{
    planner->reports = explanation->reports;
    for (int i = 0; i < planner->shadow.tally_count; i++) {
        const struct tally *tally = &planner->shadow.clocks.tallies[i];
        yoke_plan_report report = explanation->reports[i];
        report.calls = tally->calls;
        report.seconds = tally->seconds;
        report.moved_bytes = tally->moved_bytes;
        if (tally->calls > 0)
            planner->reports[planner->report_count++] = report;
    }
}

static yoke_status explain(struct explanation *explanation, yoke_step *step)
{
    struct outlook *outlook = &explanation->outlook;
    yoke_engine *engine = outlook->engine;
    outlook->sequence.wants_reasons = true;
    YOKE_TRY(ARENA_ALLOCATE(&engine->planner->report_texts, explanation->reports,
                            outlook->sequence.loop_count * engine->machine.devices.count,
                            &engine->error));
    YOKE_TRY(outlook_plan(outlook, explanation->state));
    for (int i = 0; i < outlook->sequence.loop_count; i++)
        if (engine->scheduler.policy.plan)
            YOKE_TRY(take(explanation, outlook->loops[i], &outlook->placements[i]));
        else
            outlook->sites[i] = outlook->loops[i]->site;
    YOKE_TRY(play(explanation));
    YOKE_TRY(add_verdicts(explanation, step));
    publish(explanation, engine->planner);
    return YOKE_OK;
}

yoke_status explain_plan(yoke_step *step, struct dispatcher *const *loops, int64_t count)
{
    yoke_engine *engine = step->engine;
    const struct frame frame = {&(struct child){step, 1, NULL}, .pass = 1};
    struct explanation explanation;
    engine->planner->report_count = 0;
    arena_free(&engine->planner->report_texts);
    YOKE_TRY(placement_sound_out(engine, loops, count));
    YOKE_TRY(scheduler_open_policy(&engine->scheduler, &explanation.state));
    yoke_status status = outlook_open(&explanation.outlook, engine, &frame, false, loops, count);
    if (status == YOKE_OK)
        status = explain(&explanation, step);
    outlook_close(&explanation.outlook);
    scheduler_close_policy(&engine->scheduler, explanation.state);
    return status;
}
