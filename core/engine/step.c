#include "core/engine/step.h"

void *step_create(yoke_step common, size_t size)
{
    yoke_step *step = arena_allocate(&common.engine->model.arena, 1, size, &common.engine->error);
    if (!step)
        return NULL;
    *step = common;
    step->passes = 1;
    step->prepared = step->ran_out = -1;
    step->previous = step->engine->last_step;
    step->number = step->previous ? step->previous->number + 1 : 0;
    step->engine->last_step = step;
    return step;
}

const struct child *step_child(const yoke_step *step, int64_t number)
{
    const struct child *child = step->first;
    while (child && number-- > 0)
        child = child->next;
    return child;
}

struct walk {
    yoke_status (*visit)(yoke_step *step, void *context);
    void *context;
    bool is_first_pass;
};

static yoke_status walk_from(yoke_step *step, const struct walk *walk)
{
    if (step->walk == step->engine->walks || (walk->is_first_pass && step->passes == 0))
        return YOKE_OK;
    step->walk = step->engine->walks;
    for (const struct child *child = step->first; child; child = child->next)
        if (!walk->is_first_pass || child->every == 1)
            YOKE_TRY(walk_from(child->step, walk));
    return walk->visit(step, walk->context);
}

yoke_status step_walk(yoke_step *root, yoke_status (*visit)(yoke_step *step, void *context),
                      void *context)
{
    root->engine->walks++;
    return walk_from(root, &(struct walk){visit, context, false});
}

yoke_status step_walk_first_pass(yoke_step *root,
                                 yoke_status (*visit)(yoke_step *step, void *context),
                                 void *context)
{
    root->engine->walks++;
    return walk_from(root, &(struct walk){visit, context, true});
}

static int64_t state_of(const yoke_engine *engine)
{
    return engine->model.layout + engine->appends;
}

static yoke_status mark_ready(yoke_step *step, void *context)
{
    (void)context;
    step->ready = state_of(step->engine);
    return YOKE_OK;
}

void step_mark_prepared(yoke_step *step)
{
    step_walk(step, mark_ready, NULL);
    step->prepared = state_of(step->engine);
}

bool step_is_prepared(const yoke_step *step)
{
    return step->prepared == state_of(step->engine);
}

bool step_is_ready(const yoke_step *step)
{
    return step->ready == state_of(step->engine);
}
