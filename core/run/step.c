#include "core/run/step.h"

void *step_create(yoke_step common, size_t size)
{
    yoke_step *step = arena_allocate(&common.engine->model.arena, 1, size, &common.engine->error);
    if (!step)
        return NULL;
    *step = common;
    step->passes = 1;
    step->prepared = -1;
    return step;
}

static yoke_status walk(yoke_step *step, yoke_status (*visit)(yoke_step *, void *), void *context)
{
    if (step->walk == step->engine->walks)
        return YOKE_OK;
    step->walk = step->engine->walks;
    for (const struct child *child = step->first; child; child = child->next)
        YOKE_TRY(walk(child->step, visit, context));
    return visit(step, context);
}

yoke_status step_walk(yoke_step *root, yoke_status (*visit)(yoke_step *step, void *context),
                      void *context)
{
    root->engine->walks++;
    return walk(root, visit, context);
}
