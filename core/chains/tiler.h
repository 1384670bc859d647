/* Holds a device's large launches, and the small ones between them, as a chain. The chain runs in
 * tiles when it is deep enough, or when one of its results is needed. */
#ifndef CORE_CHAINS_TILER_H
#define CORE_CHAINS_TILER_H

#include "core/chains/state.h"
#include "core/launch/launch.h"

/* Whether the device's loops may be tiled at all. */
static inline bool tiles_allowed(const yoke_engine *engine, const struct device *device)
{
    return engine->chains->options.tiling != NEVER && device->table->run_chain;
}

/* Whether a launch's data is too much for the workers' own caches. */
static inline bool tiles_could_help(const yoke_engine *engine, const struct device *device,
                                    double bytes)
{
    return engine->chains->options.tiling == ALWAYS ||
           bytes > 4 * (double)device->info->worker_cache * device->info->workers;
}

/* The launch is bound. */
yoke_status tiler_take(yoke_engine *engine, struct launch *launch);

yoke_status tiler_clear_way(yoke_engine *engine, const struct buffer_use *use);
yoke_status tiler_release(yoke_engine *engine);
void tiler_forget(yoke_engine *engine);

#endif
