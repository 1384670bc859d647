#include "core/plan/edits.h"

#include "core/data/code.h"
#include "core/plan/placement.h"
#include "core/plan/planner.h"
#include "core/plan/sites.h"

/* One where it has been compiled from the user's code, or NULL. */
static const struct posting *find_compiled(const struct dispatcher *dispatcher)
{
    if (dispatcher->loop.own_code && !dispatcher->loop.serves)
        return NULL;
    for (int device = 0; device < dispatcher->step.engine->machine.devices.count; device++)
        if (posting_has_kernel(&dispatcher->postings[device]))
            return &dispatcher->postings[device];
    return NULL;
}

/* Code that could be identified then, and can't be now, has changed too. */
static bool is_edited(struct edits *edits, const struct dispatcher *dispatcher,
                      const struct posting *compiled)
{
    yoke_engine *engine = dispatcher->step.engine;
    const yoke_code code = code_view(&engine->model);
    const bool was_asked = edits->asked & device_bit(compiled->device->number);
    edits->asked |= device_bit(compiled->device->number);
    if (!was_asked && kernels_identify(&engine->kernels, compiled->device,
                                       dispatcher_order(dispatcher, &code, false)) != YOKE_OK)
        return true;
    return kernels_are_edited(&engine->kernels, compiled->device, &compiled->identity);
}

void edits_guard(struct edits *edits, struct dispatcher *dispatcher, struct site before)
{
    yoke_engine *engine = dispatcher->step.engine;
    const struct posting *compiled = find_compiled(dispatcher);
    if (!compiled || !placement_lacks_kernel(dispatcher) ||
        !(edits->are_found || is_edited(edits, dispatcher, compiled)))
        return;
    const bool stays = site_holds(dispatcher, &before);
    if (!stays || !edits->are_found)
        warn_user(
            &engine->warnings, "a header or the compiler has changed since '%s' was compiled, %s",
            dispatcher->loop.name,
            stays ? "so loops stay where they are" : "and it must move, so it takes the change up");
    if (stays)
        dispatcher->site = before;
    edits->are_found = true;
    engine->planner->adapts = false;
}
