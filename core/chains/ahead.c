#include "core/chains/ahead.h"

#include "core/chains/fuser.h"
#include "core/chains/preview.h"

static const struct device *find_site(const struct dispatcher *loop, const void *context)
{
    return sites_are_settled(context) && loop->site.device >= 0 &&
                   loop->launches[loop->site.device]->posting
               ? loop->postings[loop->site.device].device
               : NULL;
}

static yoke_status provide_on(const struct preview *preview, const struct device *device,
                              struct fusion **fusions)
{
    int64_t count = 0;
    for (const struct foreseen *each = preview->groups;
         each < preview->groups + preview->group_count; each++) {
        struct launch *members[GROUP_LIMIT];
        if (!each->is_due || each->device != device)
            continue;
        for (int i = 0; i < each->group.count; i++)
            members[i] =
                dispatcher_of((struct loop *)each->group.loops[i])->launches[device->number];
        YOKE_TRY(fuser_expect(members, each->group.count, &fusions[count]));
        count += fusions[count] != NULL;
    }
    return fusions_provide(fusions, count);
}

yoke_status ahead_provide(yoke_step *step)
{
    yoke_engine *engine = step->engine;
    struct preview preview;
    struct fusion **fusions = NULL;
    if (!step->first || engine->chains->options.fusion == NEVER)
        return YOKE_OK;
    yoke_status status = preview_make(step, find_site, engine, &preview);
    if (status == YOKE_OK)
        status = ALLOCATE(fusions, preview.group_count, &engine->error);
    for (int number = 0; number < engine->machine.devices.count && status == YOKE_OK; number++)
        status = provide_on(&preview, machine_device(&engine->machine, number), fusions);
    free(fusions);
    preview_free(&preview);
    return status;
}

static const struct device *find_given(const struct dispatcher *loop, const void *device)
{
    (void)loop;
    return device;
}

static yoke_status order_due(const struct preview *preview, const yoke_code *code,
                             struct arena *arena, struct kernel_order *orders, int64_t *count,
                             yoke_error *error)
{
    for (int i = 0; i < preview->group_count; i++) {
        struct fused_loop *fused;
        if (!preview->groups[i].is_due)
            continue;
        YOKE_TRY(ARENA_ALLOCATE(arena, fused, 1, error));
        YOKE_TRY(fused_make(&preview->groups[i].group, code, arena, fused, error));
        orders[(*count)++] = fusion_order(fused, code);
    }
    return YOKE_OK;
}

yoke_status ahead_order(yoke_step *step, const struct device *device, const yoke_code *code,
                        struct arena *arena, struct kernel_order **orders, int64_t *count)
{
    yoke_error *error = &step->engine->error;
    struct preview preview;
    int64_t capacity = *count;
    yoke_status status = preview_make(step, find_given, device, &preview);
    if (status == YOKE_OK)
        status = RESERVE(*orders, capacity, *count + preview.group_count, error);
    if (status == YOKE_OK)
        status = order_due(&preview, code, arena, *orders, count, error);
    preview_free(&preview);
    return status;
}
