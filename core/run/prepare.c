#include "core/run/prepare.h"

#include "core/base/draft.h"
#include "core/chains/ahead.h"
#include "core/chains/chains.h"
#include "core/data/mesh_model.h"
#include "core/layout/layout.h"
#include "core/plan/explain.h"
#include "core/plan/placement.h"
#include "core/plan/review.h"
#include "core/plan/sites.h"
#include "core/run/lifecycle.h"
#include "core/run/loop_step.h"
#include "core/run/preload.h"
#include "core/run/settings.h"

static yoke_status commit(yoke_engine *engine)
{
    if (engine->loops_laid_out == engine->loops.count)
        return YOKE_OK;
    YOKE_TRY(engine_wait(engine));
    if (model_is_reproducible(&engine->model))
        YOKE_TRY(loop_steps_order(engine));
    const int64_t layout = engine->model.layout;
    const yoke_status status = layout_commit(&engine->model, &engine->loops);
    if (engine->model.layout != layout)
        chains_forget(engine);
    if (status == YOKE_NO_MEMORY)
        yoke_error_prefix(&engine->error, "laying out the sets");
    YOKE_TRY(status);
    engine->loops_laid_out = engine->loops.count;
    return YOKE_OK;
}

static yoke_status list_if_loop(yoke_step *step, void *context)
{
    struct loop_list *loops = context;
    if (step->kind == STEP_LOOP)
        loops->items[loops->count++] = (struct dispatcher *)step;
    return YOKE_OK;
}

yoke_status prepare_loop_list(yoke_engine *engine, yoke_step *step, struct loop_list *loops)
{
    *loops = (struct loop_list){0};
    YOKE_TRY(commit(engine));
    /* Its steps have yet to follow a new layout. */
    if (engine->planner->history.layout != engine->model.layout)
        engine->planner->history = (struct history){.layout = engine->model.layout};
    YOKE_TRY(ALLOCATE(loops->items, engine->loops.count, &engine->error));
    if (step)
        return step_walk(step, list_if_loop, loops);
    for (int64_t i = 0; i < engine->loops.count; i++) {
        struct dispatcher *dispatcher = dispatcher_of(engine->loops.items[i]);
        if (!dispatcher->loop.own_code || dispatcher->loop.serves)
            list_if_loop(&dispatcher->step, loops);
    }
    return YOKE_OK;
}

/* Better now than when the run has been made. */
static yoke_status check_output(yoke_step *step, void *error)
{
    return step->output && step->engine->ranks.rank == 0 ? file_check_writable(step->output, error)
                                                         : YOKE_OK;
}

static yoke_status prepare_one(yoke_step *step, void *error)
{
    step->weight = !step->first;
    for (const struct child *child = step->first; child; child = child->next)
        step->weight += child->step->weight * (double)child->step->passes / (double)child->every;
    if (step->kind == STEP_LOOP)
        YOKE_TRY_IN(placement_admit((struct dispatcher *)step), error, "loop '%s'",
                    ((struct dispatcher *)step)->loop.name);
    return step->prepare ? step->prepare(step) : YOKE_OK;
}

static yoke_status place(yoke_step *step, const struct loop_list *loops)
{
    yoke_engine *engine = step->engine;
    YOKE_TRY(review_start(step, loops->items, loops->count));
    YOKE_TRY(preload_check(engine, loops->items, loops->count));
    return placement_provide(engine, loops->items, loops->count);
}

static yoke_status provide(yoke_step *step, const struct loop_list *loops)
{
    yoke_engine *engine = step->engine;
    do
        YOKE_TRY(place(step, loops));
    while (!sites_hold(loops->items, loops->count));
    YOKE_TRY(ahead_provide(step));
    YOKE_TRY(preload_step(step));
    model_trim_mesh(&engine->model);
    return YOKE_OK;
}

/* Does all that comes before placing. The caller frees the list's items, whatever happens. */
static yoke_status admit(yoke_step *step, struct loop_list *loops)
{
    yoke_engine *engine = step->engine;
    if (step->first)
        engine_check_names(engine);
    YOKE_TRY(prepare_loop_list(engine, step, loops));
    return step_walk(step, prepare_one, &engine->error);
}

yoke_status prepare_explanation(yoke_step *step)
{
    struct loop_list loops;
    YOKE_TRY(engine_start(step->engine));
    YOKE_TRY(queue_flush(&step->engine->queue));
    yoke_status status = admit(step, &loops);
    if (status == YOKE_OK)
        status = explain_plan(step, loops.items, loops.count);
    free(loops.items);
    return status;
}

yoke_status prepare_step(yoke_step *step)
{
    yoke_engine *engine = step->engine;
    if (step_is_prepared(step))
        return YOKE_OK;
    YOKE_TRY(engine_start(engine));
    YOKE_TRY(ranks_agree(&engine->ranks, step_walk(step, check_output, &engine->error)));
    struct loop_list loops;
    yoke_status status = admit(step, &loops);
    if (status == YOKE_OK)
        status = provide(step, &loops);
    if (status == YOKE_OK)
        step_mark_prepared(step);
    free(loops.items);
    return status;
}
