#include "core/launch/dispatcher.h"

#include "core/launch/postings.h"
#include "core/loops/footprint.h"
#include "core/spread/totals.h"

void dispatcher_forget(struct dispatcher *dispatcher)
{
    const struct machine *machine = &dispatcher->step.engine->machine;
    for (int number = 0; dispatcher->postings && number < machine->devices.count; number++) {
        for (int part = 0; part < PART_LIMIT; part++)
            launch_forget(&dispatcher->launches[number][part]);
        dispatcher->postings[number].kernel = dispatcher->postings[number].split_kernel = NULL;
    }
    for (struct split *next; dispatcher->splits; dispatcher->splits = next) {
        next = dispatcher->splits->next;
        split_free(dispatcher->splits);
    }
    border_free(&dispatcher->border);
    parts_free(&dispatcher->parts);
    loop_needs_free(&dispatcher->needs);
    free(dispatcher->uses);
    dispatcher->uses = NULL;
    dispatcher->view = (yoke_loop){0};
    dispatcher->site = (struct site){YOKE_UNPLACED, NULL};
}

yoke_status dispatcher_init(struct dispatcher *dispatcher, const struct loop *loop)
{
    yoke_engine *engine = dispatcher->step.engine;
    dispatcher->loop = *loop;
    dispatcher->layout = -1;
    return ARENA_ALLOCATE(&engine->model.arena, dispatcher->bindings, loop->arg_count,
                          &engine->error);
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
    dispatcher_forget(dispatcher);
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
