#include "core/chains/tiler.h"

#include "core/chains/tile_notes.h"
#include "core/chains/tile_plans.h"
#include "core/devices/regions.h"
#include "core/launch/timings.h"

static yoke_binding *bindings_at(const struct chain *chain, int link)
{
    return chain->bindings + chain->first_binding[link];
}

static enum usage use_in_chain(const struct chain *chain, const yoke_buffer *buffer)
{
    enum usage most = UNUSED;
    for (int i = 0; i < chain->count && most != CHANGES; i++) {
        const enum usage usage = launch_use_of(chain->launches[i], bindings_at(chain, i), buffer);
        most = usage > most ? usage : most;
    }
    return most;
}

/* Tuning goes by the heaviest of the user's loops, whether or not it is fused. */
static struct launch *heaviest_member(struct launch *launch)
{
    struct launch *heaviest = launch->member_count ? launch->members[0] : launch;
    for (int i = 1; i < launch->member_count; i++)
        if (launch->members[i]->work.bytes > heaviest->work.bytes)
            heaviest = launch->members[i];
    return heaviest;
}

static struct tiling tiling_of(const yoke_engine *engine, enum chain_kind kind)
{
    const struct launch *anchor = engine->chains->tiler.anchor;
    return tiling_in_force(&engine->chains->options, &anchor->notes->tunings[kind].tuner,
                           anchor->posting->device->info);
}

static yoke_status run_in_turn(const struct chain *chain)
{
    for (int i = 0; i < chain->count; i++)
        YOKE_TRY_IN(launch_send(chain->launches[i], bindings_at(chain, i)),
                    &chain->launches[i]->posting->engine->error, "the earlier loop '%s'",
                    chain->launches[i]->work.name);
    return YOKE_OK;
}

static void count_tiled(const struct launch *launch)
{
    for (int i = 0; i < launch->member_count; i++)
        count_tiled(launch->members[i]);
    launch->posting->report.tiled_calls += launch->ends_call;
}

static double chain_bytes(const struct chain *chain)
{
    double bytes = 0;
    for (int i = 0; i < chain->count; i++)
        bytes += chain->launches[i]->work.bytes;
    return bytes;
}

static yoke_status run_in_tiles(yoke_engine *engine, const yoke_schedule *tiles)
{
    const struct chain *chain = &engine->chains->tiler.chain;
    const struct device *device = engine->chains->device;
    yoke_launch launches[CHAIN_LIMIT];
    double seconds[CHAIN_LIMIT];
    for (int i = 0; i < chain->count; i++)
        launches[i] = (yoke_launch){&chain->launches[i]->work, chain->launches[i]->handle,
                                    bindings_at(chain, i)};
    const yoke_chain order = {chain->count, launches, tiles, seconds};
    const yoke_work whole = {.name = engine->chains->tiler.anchor->notes->event_name};
    YOKE_TRY(machine_turn_to(&engine->machine, device));
    const double start = clock_seconds();
    engine->machine.running = (struct running){whole.name, &order, device};
    const yoke_status status = device->table->run_chain(device->handle, &order, &engine->error);
    engine->machine.running = (struct running){0};
    YOKE_TRY_IN(status, &engine->error, "%s, on device '%s'", whole.name, device->name);
    trace_timing(
        &engine->trace, device,
        &(yoke_timing){YOKE_LAUNCH, &whole, chain_bytes(chain), start, clock_seconds() - start});
    for (int i = 0; i < chain->count; i++) {
        timings_add(chain->launches[i], seconds[i]);
        count_tiled(chain->launches[i]);
    }
    return YOKE_OK;
}

/* A chain that is cut short says little of its tiling, unless they all are. */
static void teach(struct tiler *tiler, enum chain_kind kind, struct tiling tiling, double seconds)
{
    struct tuning *tuning = &tiler->anchor->notes->tunings[kind];
    const bool is_short = kind == WITHIN_PASS || tiler->large_count < tiling.depth;
    const bool is_typical = !is_short || tiler->was_cut_short;
    tiler->was_cut_short = is_short;
    if (!is_typical || tuner_is_settled(&tuning->tuner))
        return;
    tuner_learn(&tuning->tuner, tuner_choose(&tuning->tuner), seconds / chain_bytes(&tiler->chain));
    tuning->has_learnt = true;
}

static yoke_status run(yoke_engine *engine)
{
    struct tiler *tiler = &engine->chains->tiler;
    if (tiler->large_count < 2)
        return run_in_turn(&tiler->chain);
    const enum chain_kind kind = tiler->anchor_has_recurred ? ACROSS_PASSES : WITHIN_PASS;
    const struct tiling tiling = tiling_of(engine, kind);
    const struct tile_wish wish = {tiling.bytes, engine->chains->options.tiling == ALWAYS};
    const yoke_schedule *tiles = NULL;
    if (tiling.bytes > 0)
        YOKE_TRY(tile_plans_find(engine, &tiler->chain, wish, &tiles));
    const double start = clock_seconds();
    YOKE_TRY(tiles ? run_in_tiles(engine, tiles) : run_in_turn(&tiler->chain));
    if (tiles_are_tuned(&engine->chains->options))
        teach(tiler, kind, tiling, clock_seconds() - start);
    return YOKE_OK;
}

static void empty(yoke_engine *engine)
{
    struct tiler *tiler = &engine->chains->tiler;
    const struct device *device = engine->chains->device;
    while (tiler->snapshots.count > 0)
        device->table->release(device->handle, tiler->snapshots.items[--tiler->snapshots.count]);
    tiler->chain.count = tiler->large_count = 0;
    tiler->anchor = NULL;
}

yoke_status tiler_release(yoke_engine *engine)
{
    if (engine->chains->tiler.chain.count == 0)
        return YOKE_OK;
    const yoke_status status = run(engine);
    empty(engine);
    return status;
}

static bool reads_pending_total(const struct chain *chain, const struct launch *launch)
{
    for (int i = 0; i < launch->loop->arg_count; i++) {
        const yoke_arg *arg = &launch->loop->args[i].form;
        if (arg->access == YOKE_GLOBAL && arg->mode == YOKE_READ &&
            use_in_chain(chain, launch->bindings[i].data) == CHANGES)
            return true;
    }
    return false;
}

/* Cutting before the anchor gives the same chain again and again, and so the same plan. If it fails
 * to come again, the chain does not grow for ever. */
static bool is_deep_enough(const yoke_engine *engine, struct launch *next)
{
    const struct tiler *tiler = &engine->chains->tiler;
    const int depth = tiling_of(engine, ACROSS_PASSES).depth;
    return tiler->chain.count == CHAIN_LIMIT ||
           tiler->large_count >=
               (heaviest_member(next) == tiler->anchor ? depth : depth + DEPTH_LIMIT / 2);
}

static yoke_status make_way(yoke_engine *engine, struct launch *next)
{
    struct tiler *tiler = &engine->chains->tiler;
    if (reads_pending_total(&tiler->chain, next))
        return tiler_release(engine);
    tiler->anchor_has_recurred |= heaviest_member(next) == tiler->anchor;
    return is_deep_enough(engine, next) ? tiler_release(engine) : YOKE_OK;
}

static yoke_status hold(yoke_engine *engine, struct launch *launch, bool is_large)
{
    struct tiler *tiler = &engine->chains->tiler;
    struct chain *chain = &tiler->chain;
    struct launch *heaviest = heaviest_member(launch);
    const int first = chain->first_binding[chain->count], args = launch->loop->arg_count;
    YOKE_TRY(RESERVE(chain->bindings, chain->binding_capacity, first + args + 1, &engine->error));
    if (!tiler->anchor || heaviest->work.bytes > tiler->anchor->work.bytes) {
        YOKE_TRY(tile_notes_provide_tuner(heaviest));
        tiler->anchor = heaviest;
        tiler->anchor_has_recurred = false;
    }
    memcpy(chain->bindings + first, launch->bindings, args * sizeof *launch->bindings);
    chain->launches[chain->count++] = launch;
    chain->first_binding[chain->count] = first + args;
    tiler->large_count += is_large;
    return YOKE_OK;
}

/* A large launch's first call runs alone, since one that never comes again would not repay a plan.
 */
yoke_status tiler_take(yoke_engine *engine, struct launch *launch)
{
    const struct device *device = launch->posting->device;
    const struct chain *chain = &engine->chains->tiler.chain;
    const bool is_large =
        tiles_allowed(engine, device) && tiles_could_help(engine, device, launch->work.bytes);
    const bool is_new =
        is_large && launch->timings == 0 && engine->chains->options.tiling != ALWAYS;
    if (chain->count > 0)
        YOKE_TRY(is_new ? tiler_release(engine) : make_way(engine, launch));
    if (is_new || (!is_large && chain->count == 0))
        return launch_send(launch, launch->bindings);
    return hold(engine, launch, is_large);
}

/* The launches that are held go on reading the global's present value. */
static yoke_status take_snapshot(yoke_engine *engine, const struct buffer_use *use)
{
    struct tiler *tiler = &engine->chains->tiler;
    struct snapshots *snapshots = &tiler->snapshots;
    const struct device *device = use->device;
    const yoke_region all = yoke_space_region(use->store->array.space);
    yoke_copy copy = {.from = (yoke_buffer *)use->buffer, .source = &all, .target = &all};
    YOKE_TRY(RESERVE(snapshots->items, snapshots->capacity, snapshots->count + 1, &engine->error));
    YOKE_TRY(device->table->allocate(device->handle, &use->store->array, &copy.to, &engine->error));
    snapshots->items[snapshots->count++] = copy.to;
    YOKE_TRY(device_copy(device, store_element_size(use->store), &copy, &engine->error));
    for (int i = 0; i < tiler->chain.first_binding[tiler->chain.count]; i++)
        if (tiler->chain.bindings[i].data == use->buffer)
            tiler->chain.bindings[i].data = copy.to;
    return YOKE_OK;
}

yoke_status tiler_clear_way(yoke_engine *engine, const struct buffer_use *use)
{
    const enum usage held = use_in_chain(&engine->chains->tiler.chain, use->buffer);
    if (held == UNUSED || (held == READS && !use->changes))
        return YOKE_OK;
    if (held != READS || !use->store->array.space->is_single)
        return tiler_release(engine);
    YOKE_TRY_IN(take_snapshot(engine, use), &engine->error, "a copy of '%s' on device '%s'",
                use->store->name, use->device->name);
    return YOKE_OK;
}

void tiler_forget(yoke_engine *engine)
{
    struct tiler *tiler = &engine->chains->tiler;
    empty(engine);
    tile_plans_free(&tiler->plans);
    tile_notes_forget(engine);
    free(tiler->snapshots.items);
    free(tiler->chain.bindings);
    tiler->snapshots = (struct snapshots){0};
    tiler->chain = (struct chain){0};
}
