#include "core/run/dispatcher.h"

#include "core/chains/chains.h"
#include "core/check/checked_call.h"
#include "core/check/examination.h"
#include "core/loops/footprint.h"
#include "core/plan/placement.h"
#include "core/run/postings.h"
#include "core/spread/totals.h"

static yoke_status launch_part(struct dispatcher *dispatcher, const struct device *device, int part)
{
    return chains_submit(&dispatcher->launches[device->number][part],
                         dispatcher->loop.has_partials ? part : NO_PART);
}

/* A chain ends where messages travel, so that no rank waits while it holds work. */
static yoke_status cross(struct dispatcher *dispatcher, enum border_stage stage,
                         struct device *device)
{
    if (border_has_traffic(&dispatcher->border, stage))
        YOKE_TRY(chains_release(dispatcher->step.engine));
    return border_cross(&dispatcher->border, stage, device);
}

static yoke_status launch_across_border(struct dispatcher *dispatcher, struct device *device)
{
    const struct parts *parts = &dispatcher->parts;
    YOKE_TRY(cross(dispatcher, BORDER_SEND, device));
    for (int part = 0; part < parts->rim; part++)
        YOKE_TRY(launch_part(dispatcher, device, part));
    YOKE_TRY(cross(dispatcher, BORDER_RECEIVE, device));
    if (parts->rim < parts->count)
        YOKE_TRY(launch_part(dispatcher, device, parts->rim));
    YOKE_TRY(cross(dispatcher, BORDER_RETURN, device));
    for (int part = parts->rim + 1; part < parts->count; part++)
        YOKE_TRY(launch_part(dispatcher, device, part));
    YOKE_TRY(memory_claim(dispatcher->border.memory, device, dispatcher->needs.items,
                          dispatcher->needs.count));
    return cross(dispatcher, BORDER_MERGE, device);
}

static yoke_status launch_whole(struct dispatcher *dispatcher, struct posting *posting)
{
    yoke_engine *engine = dispatcher->step.engine;
    struct device *device = posting->device;
    struct loop_needs *needs = &dispatcher->needs;
    YOKE_TRY(memory_fetch(&engine->memory, device, needs->items, needs->count));
    if (dispatcher->border.count > 0) {
        YOKE_TRY(launch_across_border(dispatcher, device));
    } else {
        YOKE_TRY(launch_part(dispatcher, device, 0));
        YOKE_TRY(memory_claim(&engine->memory, device, needs->items, needs->count));
    }
    return posting_count(posting, dispatcher->view.bytes);
}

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

static yoke_status open_totals(const struct dispatcher *dispatcher)
{
    return dispatcher->step.engine->model.partials
               ? totals_open(&dispatcher->loop,
                             dispatcher_part_count(dispatcher, &dispatcher->site))
               : YOKE_OK;
}

struct device *dispatcher_gateway(const struct dispatcher *dispatcher)
{
    const struct site *site = &dispatcher->site;
    return site->device == YOKE_SPLIT ? split_gateway(site->split)
                                      : dispatcher->postings[site->device].device;
}

yoke_status dispatcher_launch_within_border(struct dispatcher *dispatcher)
{
    struct memory *memory = &dispatcher->step.engine->memory;
    struct loop_needs *needs = &dispatcher->needs;
    YOKE_TRY(open_totals(dispatcher));
    if (dispatcher->site.device == YOKE_SPLIT)
        return split_launch_within_border(dispatcher->site.split);
    struct posting *posting = &dispatcher->postings[dispatcher->site.device];
    YOKE_TRY(memory_fetch(memory, posting->device, needs->items, needs->count));
    for (int part = 0; part < dispatcher->parts.count; part++)
        YOKE_TRY_IN(launch_part(dispatcher, posting->device, part), memory->error, "device '%s'",
                    posting->device->name);
    YOKE_TRY(memory_claim(memory, posting->device, needs->items, needs->count));
    return posting_count(posting, dispatcher->view.bytes);
}

static yoke_status plain_call(struct dispatcher *dispatcher)
{
    const char *name = dispatcher->loop.name;
    const struct site *site = &dispatcher->site;
    yoke_error *error = &dispatcher->step.engine->error;
    YOKE_TRY(open_totals(dispatcher));
    if (site->device == YOKE_SPLIT)
        YOKE_TRY_IN(split_launch(site->split, &dispatcher->border), error, "loop '%s'", name);
    else
        YOKE_TRY_IN(launch_whole(dispatcher, &dispatcher->postings[site->device]), error,
                    "loop '%s' on device '%s'", name,
                    dispatcher->postings[site->device].device->name);
    return YOKE_OK;
}

static yoke_status launch(yoke_step *step, int64_t pass)
{
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    const struct loop *loop = &dispatcher->loop;
    yoke_engine *engine = step->engine;
    YOKE_TRY_IN(placement_settle(dispatcher), &engine->error, "loop '%s'", loop->name);
    YOKE_TRY(engine->checker && is_examined(loop) ? checked_call(dispatcher, pass)
                                                  : plain_call(dispatcher));
    dispatcher->calls++;
    if (engine->ranks.size > 1)
        note_changes(loop);
    return YOKE_OK;
}

static void forget(yoke_step *step)
{
    struct dispatcher *dispatcher = (struct dispatcher *)step;
    for (int number = 0; dispatcher->postings && number < step->engine->machine.devices.count;
         number++) {
        for (int part = 0; part < PART_LIMIT; part++)
            launch_forget(&dispatcher->launches[number][part]);
        dispatcher->postings[number].kernel = dispatcher->postings[number].split_kernel = NULL;
    }
    for (struct split *next; dispatcher->splits; dispatcher->splits = next) {
        next = dispatcher->splits->next;
        split_free(dispatcher->splits);
    }
    examination_free(dispatcher->examination);
    dispatcher->examination = NULL;
    border_free(&dispatcher->border);
    parts_free(&dispatcher->parts);
    loop_needs_free(&dispatcher->needs);
    free(dispatcher->uses);
    dispatcher->uses = NULL;
    dispatcher->view = (yoke_loop){0};
    dispatcher->site = (struct site){YOKE_UNPLACED, NULL};
}

yoke_status dispatcher_adopt(yoke_engine *engine, const struct loop *loop, yoke_step **step)
{
    struct dispatcher *dispatcher;
    YOKE_TRY(STEP_CREATE(dispatcher, .engine = engine, .kind = STEP_LOOP, .perform = launch,
                         .release = forget));
    YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, dispatcher->bindings, loop->arg_count,
                            &engine->error));
    dispatcher->loop = *loop;
    dispatcher->signatures[false] = &dispatcher->loop.signature;
    dispatcher->signatures[true] = &dispatcher->loop.split_signature;
    dispatcher->layout = -1;
    *step = &dispatcher->step;
    return registry_add(&engine->loops, &dispatcher->loop, &engine->error);
}

yoke_status dispatcher_create(yoke_engine *engine, const char *name, const char *over,
                              const char *kernel, const char *args, yoke_step **step)
{
    struct loop loop = {0};
    YOKE_TRY(registry_admit(&engine->loops, name, &engine->error));
    YOKE_TRY_IN(loop_declare(&engine->model, name, over, kernel, args, &loop), &engine->error,
                "loop '%s'", name);
    return dispatcher_adopt(engine, &loop, step);
}

static yoke_status describe(struct dispatcher *dispatcher, yoke_error *error)
{
    const struct loop *loop = &dispatcher->loop;
    const struct loop_needs *needs = &dispatcher->needs;
    YOKE_TRY(ALLOCATE(dispatcher->uses, needs->count, error));
    dispatcher->view = (yoke_loop){.name = loop_users_name(loop),
                                   .elements = needs->boxes.elements,
                                   .can_split = !loop_runs_once(loop),
                                   .use_count = needs->count,
                                   .uses = dispatcher->uses};
    return footprint_bytes(loop, &needs->boxes, &dispatcher->view.bytes, error);
}

static yoke_status find_border(struct dispatcher *dispatcher)
{
    const struct parts *parts = &dispatcher->parts;
    return border_find(&dispatcher->step.engine->memory, &dispatcher->needs,
                       parts->rim < parts->count ? &parts->boxes[parts->rim] : &(struct boxes){0},
                       &dispatcher->border);
}

yoke_status dispatcher_follow_layout(struct dispatcher *dispatcher)
{
    yoke_engine *engine = dispatcher->step.engine;
    yoke_error *error = &engine->error;
    const struct loop *loop = &dispatcher->loop;
    struct loop_needs *needs = &dispatcher->needs;
    if (dispatcher->layout == engine->model.layout)
        return YOKE_OK;
    forget(&dispatcher->step);
    if (!dispatcher->postings) {
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, dispatcher->launches,
                                engine->machine.devices.count, error));
        YOKE_TRY(postings_create(engine, loop, &dispatcher->postings));
    }
    needs->loop = loop;
    YOKE_TRY(selection_boxes(&loop->over, &needs->boxes, error));
    YOKE_TRY(loop_needs_find(needs, error));
    YOKE_TRY(describe(dispatcher, error));
    YOKE_TRY(parts_find(loop, &needs->boxes, &dispatcher->parts, error));
    if (loop->has_partials)
        YOKE_TRY(totals_redirect(needs, 0, dispatcher->parts.count));
    if (loop->over.set->share)
        YOKE_TRY(find_border(dispatcher));
    dispatcher->layout = engine->model.layout;
    return YOKE_OK;
}

void dispatcher_update_uses(struct dispatcher *dispatcher)
{
    const struct planner *planner = &dispatcher->step.engine->planner;
    for (int i = 0; i < dispatcher->view.use_count; i++) {
        const struct need *need = &dispatcher->needs.items[i];
        const int data = planner->is_rehearsing ? planner->shadow.held[need->store->number].origin
                                                : need->store->holdings.origin;
        dispatcher->uses[i] = (yoke_use){data, need->reads, need->writes};
    }
}

yoke_status dispatcher_plan(struct dispatcher *dispatcher, int device)
{
    const struct parts *parts = &dispatcher->parts;
    struct posting *posting = &dispatcher->postings[device];
    for (int part = 0; part < parts->count; part++) {
        struct launch *launch = &dispatcher->launches[device][part];
        if (launch->posting)
            continue;
        *launch = (struct launch){.work = {.kernel = posting->kernel,
                                           .name = dispatcher->loop.name,
                                           .bytes = dispatcher_part_bytes(dispatcher, part)},
                                  .loop = &dispatcher->loop,
                                  .boxes = &parts->boxes[part],
                                  .bindings = dispatcher->bindings,
                                  .ends_call = part == parts->count - 1};
        YOKE_TRY(launch_plan(launch, posting, &dispatcher->step.engine->error));
    }
    return YOKE_OK;
}
