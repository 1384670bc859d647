#include "core/calls/call.h"

#include "core/calls/split_call.h"
#include "core/chains/chains.h"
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

static yoke_status launch_within_border(struct dispatcher *dispatcher, struct device *device)
{
    for (int part = 0; part < dispatcher->parts.count; part++)
        YOKE_TRY(launch_part(dispatcher, device, part));
    return memory_claim(&dispatcher->step.engine->memory, device, dispatcher->needs.items,
                        dispatcher->needs.count);
}

static yoke_status launch_whole(struct dispatcher *dispatcher, bool crosses_border)
{
    struct posting *posting = &dispatcher->postings[dispatcher->site.device];
    YOKE_TRY(memory_fetch(&posting->engine->memory, posting->device, dispatcher->needs.items,
                          dispatcher->needs.count));
    YOKE_TRY(crosses_border ? launch_across_border(dispatcher, posting->device)
                            : launch_within_border(dispatcher, posting->device));
    return posting_count(posting, dispatcher->view.bytes);
}

static yoke_status launch_split(struct dispatcher *dispatcher)
{
    struct device *gateway = call_gateway(dispatcher);
    YOKE_TRY(chains_release(dispatcher->step.engine));
    YOKE_TRY(border_enter(&dispatcher->border, gateway));
    YOKE_TRY(split_call(dispatcher->site.split));
    return border_leave(&dispatcher->border, gateway);
}

static yoke_status open_totals(const struct dispatcher *dispatcher)
{
    return dispatcher->step.engine->model.partials
               ? totals_open(&dispatcher->loop,
                             dispatcher_part_count(dispatcher, &dispatcher->site))
               : YOKE_OK;
}

yoke_status call_launch(struct dispatcher *dispatcher)
{
    const char *name = dispatcher->loop.name;
    yoke_error *error = &dispatcher->step.engine->error;
    YOKE_TRY(open_totals(dispatcher));
    if (dispatcher->site.device == YOKE_SPLIT)
        YOKE_TRY_IN(launch_split(dispatcher), error, "loop '%s'", name);
    else
        YOKE_TRY_IN(launch_whole(dispatcher, dispatcher->border.count > 0), error,
                    "loop '%s' on device '%s'", name, call_gateway(dispatcher)->name);
    return YOKE_OK;
}

yoke_status call_launch_within_border(struct dispatcher *dispatcher)
{
    YOKE_TRY(open_totals(dispatcher));
    if (dispatcher->site.device == YOKE_SPLIT)
        return split_call(dispatcher->site.split);
    YOKE_TRY_IN(launch_whole(dispatcher, false), &dispatcher->step.engine->error, "device '%s'",
                call_gateway(dispatcher)->name);
    return YOKE_OK;
}

struct device *call_gateway(const struct dispatcher *dispatcher)
{
    const struct site *site = &dispatcher->site;
    return site->device == YOKE_SPLIT ? split_gateway(site->split)
                                      : dispatcher->postings[site->device].device;
}
