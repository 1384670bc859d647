#include "core/chains/chains.h"

#include "core/chains/fuser.h"
#include "core/chains/tiler.h"

yoke_status chains_end_group(yoke_engine *engine)
{
    return fuser_close(engine);
}

yoke_status chains_release(yoke_engine *engine)
{
    YOKE_TRY(fuser_close(engine));
    return tiler_release(engine);
}

/* One device must not idle while the host waits for another. */
static yoke_status turn_to(yoke_engine *engine, const struct device *device)
{
    if (device == engine->chains->device)
        return YOKE_OK;
    YOKE_TRY(chains_release(engine));
    engine->chains->device = device;
    return YOKE_OK;
}

static yoke_status clear_way(void *context, const struct buffer_use *use)
{
    yoke_engine *engine = context;
    YOKE_TRY(turn_to(engine, use->device));
    if (!use->changes || fuser_uses(&engine->chains->fuser, use->buffer))
        YOKE_TRY(fuser_close(engine));
    return tiler_clear_way(engine, use);
}

void chains_init(yoke_engine *engine)
{
    engine->memory.clear_way = clear_way;
    engine->memory.clear_way_context = engine;
    cache_init(&engine->chains->tiler.cache, "tile");
}

/* It uses globals alone, so it can mostly run ahead of a chain. */
static yoke_status run_once(yoke_engine *engine, struct launch *launch)
{
    const struct loop *loop = launch->loop;
    for (int i = 0; i < loop->arg_count && engine->chains->tiler.chain.count > 0; i++)
        YOKE_TRY(tiler_clear_way(engine,
                                 &(struct buffer_use){loop->args[i].data, launch->posting->device,
                                                      launch->bindings[i].data,
                                                      loop->args[i].form.mode != YOKE_READ}));
    return launch_send(launch, launch->bindings);
}

yoke_status chains_submit(struct launch *launch, int part)
{
    yoke_engine *engine = launch->posting->engine;
    YOKE_TRY(turn_to(engine, launch->posting->device));
    YOKE_TRY(fuser_make_way(engine, launch));
    YOKE_TRY(launch_bind(launch, part));
    return loop_runs_once(launch->loop) ? run_once(engine, launch) : fuser_take(engine, launch);
}

void chains_forget(yoke_engine *engine)
{
    tiler_forget(engine);
    fuser_forget(engine);
    arena_free(&engine->chains->arena);
    engine->chains->device = NULL;
}
