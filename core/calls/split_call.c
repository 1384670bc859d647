#include "core/calls/split_call.h"

#include "core/memory/transfer.h"

static yoke_status start_fetches(struct memory *memory, struct stage *first,
                                 const struct stage *end)
{
    for (struct stage *stage = first; stage < end; stage++)
        YOKE_TRY(memory_start_fetch(memory, stage->posting->device, stage->needs.items,
                                    stage->needs.count));
    return YOKE_OK;
}

static yoke_status issue(struct stage *first, const struct stage *end, yoke_error *error)
{
    for (struct stage *stage = first; stage < end; stage++) {
        const char *device = stage->posting->device->name;
        YOKE_TRY_IN(launch_bind(&stage->launch, stage->part), error, "device '%s'", device);
        YOKE_TRY_IN(launch_send(&stage->launch, stage->launch.bindings), error, "device '%s'",
                    device);
    }
    return YOKE_OK;
}

/* Borrowed elements spoil values that their device does not own. So all is packed before anything
 * is launched, and the owners' claims then outdate the spoilt copies. */
static yoke_status compute(struct split *split, struct memory *memory)
{
    struct stage *inner = split->stages, *rest = inner + split->inner_count,
                 *end = inner + split->count;
    YOKE_TRY(transfers_finish(memory, start_fetches(memory, inner, rest)));
    yoke_status status = start_fetches(memory, rest, end);
    if (status == YOKE_OK)
        status = issue(inner, rest, memory->error);
    YOKE_TRY(transfers_finish(memory, status));
    YOKE_TRY(issue(rest, end, memory->error));
    for (struct stage *stage = inner; stage < end; stage++)
        YOKE_TRY(
            memory_claim(memory, stage->posting->device, stage->needs.items, stage->needs.count));
    return YOKE_OK;
}

static yoke_status count_call(const struct split *split)
{
    device_set counted = 0;
    for (const struct stage *stage = split->stages; stage < split->stages + split->count; stage++) {
        const device_set own = device_bit(stage->posting->device->number);
        if (counted & own)
            stage->posting->report.bytes += stage->bytes;
        else
            YOKE_TRY(posting_count(stage->posting, stage->bytes));
        counted |= own;
    }
    return YOKE_OK;
}

yoke_status split_call(struct split *split)
{
    YOKE_TRY(compute(split, &split->stages->posting->engine->memory));
    return count_call(split);
}
