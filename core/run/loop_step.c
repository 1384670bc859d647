#include "core/run/loop_step.h"

#include "core/calls/call.h"
#include "core/check/checked_call.h"
#include "core/check/examination.h"
#include "core/ordered/ordered.h"
#include "core/plan/placement.h"

/* Every rank runs a loop without `over`, perhaps on a device that rounds another way. */
static void note_changes(const struct loop *loop)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (arg->form.mode == YOKE_READ)
            continue;
        arg->data->holdings.fresh_halos = 0;
        arg->data->holdings.may_differ |= loop_runs_once(loop);
    }
}

static yoke_status perform(yoke_step *step, int64_t pass)
{
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    const struct loop *loop = &dispatcher->loop;
    yoke_engine *engine = step->engine;
    YOKE_TRY_IN(placement_settle(dispatcher), &engine->error, "loop '%s'", loop->name);
    YOKE_TRY(engine->checker && is_examined(loop) ? checked_call(dispatcher, pass)
                                                  : call_launch(dispatcher));
    dispatcher->calls++;
    if (engine->ranks.size > 1)
        note_changes(loop);
    return YOKE_OK;
}

static void release(yoke_step *step)
{
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    examination_free(dispatcher->examination);
    dispatcher_forget(dispatcher);
}

/* The loop may have the name of the one that it serves. */
static yoke_status adopt(yoke_engine *engine, const struct loop *loop, yoke_step **step)
{
    struct dispatcher *dispatcher;
    YOKE_TRY(STEP_CREATE(dispatcher, .engine = engine, .kind = STEP_LOOP, .perform = perform,
                         .release = release));
    YOKE_TRY(dispatcher_init(dispatcher, loop));
    *step = &dispatcher->step;
    return registry_add(&engine->loops, &dispatcher->loop, &engine->error);
}

yoke_status loop_step_create(yoke_engine *engine, const char *name, const char *over,
                             const char *kernel, const char *args, yoke_step **step)
{
    struct loop loop = {0};
    YOKE_TRY(registry_admit(&engine->loops, name, &engine->error));
    YOKE_TRY_IN(loop_declare(&engine->model, name, over, kernel, args, &loop), &engine->error,
                "loop '%s'", name);
    return adopt(engine, &loop, step);
}

/* The declared loop stays in the registry, where its name finds it and its maps guide the layout.
 */
static yoke_status replace(struct dispatcher *dispatcher, const struct registry *loops)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct child *children;
    YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, children, loops->count, &engine->error));
    for (int64_t i = 0; i < loops->count; i++) {
        children[i] =
            (struct child){.every = 1, .next = i + 1 < loops->count ? &children[i + 1] : NULL};
        YOKE_TRY(adopt(engine, loops->items[i], &children[i].step));
    }
    dispatcher->step.kind = STEP_SEQUENCE;
    dispatcher->step.is_one_step = true;
    dispatcher->step.first = children;
    return YOKE_OK;
}

static yoke_status order(struct dispatcher *dispatcher)
{
    struct registry loops = {0};
    yoke_status status =
        ordered_rewrite(&dispatcher->step.engine->model, &dispatcher->loop, &loops);
    if (status == YOKE_OK)
        status = replace(dispatcher, &loops);
    free(loops.items);
    return status;
}

yoke_status loop_steps_order(yoke_engine *engine)
{
    for (int64_t i = 0; i < engine->loops.count; i++) {
        struct dispatcher *dispatcher = dispatcher_of(engine->loops.items[i]);
        if (!dispatcher->step.is_one_step && ordered_is_needed(&dispatcher->loop))
            YOKE_TRY_IN(order(dispatcher), &engine->error, "loop '%s'", dispatcher->loop.name);
    }
    return YOKE_OK;
}
