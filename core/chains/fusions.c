#include "core/chains/fusions.h"

#include "core/data/code.h"
#include "core/loops/footprint.h"

struct kernel_order fusion_order(const struct fused_loop *fused, const yoke_code *code)
{
    return (struct kernel_order){.name = fused->loop.name,
                                 .unit = {&fused->code, &fused->loop.signature},
                                 .users_code = code,
                                 .may_be_declined = true};
}

yoke_status fusion_create(struct launch *const *members, int count, struct fusion **created)
{
    yoke_engine *engine = members[0]->posting->engine;
    struct chains *chains = engine->chains;
    const yoke_code code = code_view(&engine->model);
    struct group group = {.count = count};
    struct fusion *fusion;
    YOKE_TRY(ARENA_ALLOCATE(&chains->arena, fusion, 1, &engine->error));
    for (int i = 0; i < count; i++) {
        fusion->members[i] = members[i];
        group.loops[i] = members[i]->loop;
    }
    YOKE_TRY(fused_make(&group, &code, &chains->arena, &fusion->fused, &engine->error));
    struct launch *launch = &fusion->launch;
    *launch = (struct launch){.loop = &fusion->fused.loop,
                              .boxes = members[0]->boxes,
                              .members = fusion->members,
                              .member_count = count,
                              .work.seconds = &fusion->seconds};
    /* A trace keeps the name. */
    YOKE_TRY(
        arena_copy(&engine->model.arena, launch->loop->name, &launch->work.name, &engine->error));
    YOKE_TRY(
        ARENA_ALLOCATE(&chains->arena, launch->bindings, launch->loop->arg_count, &engine->error));
    YOKE_TRY(footprint_bytes(launch->loop, launch->boxes, &launch->work.bytes, &engine->error));
    fusion->next = chains->fuser.fusions;
    *created = chains->fuser.fusions = fusion;
    return YOKE_OK;
}

/* Kernels that vectorise alone may have too many branches together. */
static bool spoils_vector_code(const struct fusion *fusion, const struct device *device)
{
    return device_why_scalar(device, fusion->launch.work.kernel) &&
           !device_why_scalar(device, fusion->members[0]->work.kernel);
}

/* Compiling reads the headers anew, and a fused kernel must do what its members' own do. */
static yoke_status check_unedited(const struct fusion *fusion, yoke_engine *engine)
{
    for (int i = 0; i < fusion->launch.member_count; i++) {
        const struct posting *member = fusion->members[i]->posting;
        if (kernels_are_edited(&engine->kernels, member->device, &member->identity))
            return YOKE_FAIL(&engine->error, YOKE_FAILED,
                             "a header or the compiler has changed since '%s' was compiled",
                             member->report.name);
    }
    return YOKE_OK;
}

static yoke_status provide(struct fusion *const *fusions, int64_t count,
                           struct kernel_order *orders)
{
    struct posting *first = fusions[0]->members[0]->posting;
    yoke_engine *engine = first->engine;
    const yoke_code code = code_view(&engine->model);
    const double start = trace_clock(&engine->trace);
    for (int64_t i = 0; i < count; i++)
        orders[i] = fusion_order(&fusions[i]->fused, &code);
    YOKE_TRY(kernels_obtain(&engine->kernels, first->device, orders, count));
    trace_rank(&engine->trace, "kernels", start);
    for (int64_t i = 0; i < count; i++) {
        struct fusion *fusion = fusions[i];
        if (orders[i].refusal) {
            warn_user(&engine->warnings, "loops '%s' run unfused, since device '%s' declines: %s",
                      orders[i].name, first->device->name, orders[i].refusal);
            continue;
        }
        YOKE_TRY(check_unedited(fusion, engine));
        fusion->launch.work.kernel = orders[i].kernel;
        if (engine->chains->options.fusion != ALWAYS && spoils_vector_code(fusion, first->device))
            continue;
        YOKE_TRY(launch_plan(&fusion->launch, fusion->members[0]->posting, &engine->error));
        fusion->is_usable = true;
    }
    return YOKE_OK;
}

yoke_status fusions_provide(struct fusion *const *fusions, int64_t count)
{
    if (count == 0)
        return YOKE_OK;
    yoke_engine *engine = fusions[0]->members[0]->posting->engine;
    struct kernel_order *orders;
    YOKE_TRY(ALLOCATE(orders, count, &engine->error));
    if (provide(fusions, count, orders) != YOKE_OK)
        warn_user(&engine->warnings, "loops run unfused (optimise.fusion=false does not try): %s",
                  engine->error.message);
    free(orders);
    return YOKE_OK;
}

void fusion_bind(struct fusion *fusion)
{
    struct launch *launch = &fusion->launch;
    for (int i = 0; i < launch->loop->arg_count; i++) {
        const struct origin origin = fusion->fused.origins[i];
        launch->bindings[i] = fusion->members[origin.member]->bindings[origin.arg];
    }
    for (int i = 0; i < launch->member_count; i++)
        fusion->members[i]->posting->report.fused_calls++;
}

void fusions_report(const struct fuser *fuser)
{
    for (struct fusion *fusion = fuser->fusions; fusion; fusion = fusion->next) {
        for (int i = 0; i < fusion->launch.member_count; i++)
            fusion->members[i]->posting->report.seconds +=
                fusion->seconds * launch_member_share(&fusion->launch, i);
        fusion->seconds = 0;
    }
}
