#include "core/chains/tile_notes.h"

yoke_status tile_notes_provide(struct launch *launch)
{
    yoke_engine *engine = launch->posting->engine;
    struct tiler *tiler = &engine->chains->tiler;
    if (launch->notes)
        return YOKE_OK;
    YOKE_TRY(ARENA_ALLOCATE(&engine->chains->arena, launch->notes, 1, &engine->error));
    *launch->notes =
        (struct tile_notes){{.loop = launch->loop, .boxes = launch->boxes}, .next = tiler->notes};
    tiler->notes = launch->notes;
    return YOKE_OK;
}

struct cache_key tuning_key(const struct posting *posting, int64_t elements, enum chain_kind kind)
{
    const yoke_engine *engine = posting->engine;
    const int64_t facts[] = {elements, kind, engine->chains->options.fusion,
                             engine->ranks.node_size, engine->model.numerics};
    const struct cache_key key = cache_key_extend(ledger_device_key(posting->device),
                                                  &posting->cost.key, sizeof posting->cost.key);
    return cache_key_extend(key, facts, sizeof facts);
}

yoke_status tile_notes_provide_tuner(struct launch *launch)
{
    yoke_engine *engine = launch->posting->engine;
    YOKE_TRY(tile_notes_provide(launch));
    struct tile_notes *notes = launch->notes;
    if (notes->event_name)
        return YOKE_OK;
    for (enum chain_kind kind = 0; kind < CHAIN_KINDS; kind++) {
        struct tuning *tuning = &notes->tunings[kind];
        tuning->key = tuning_key(launch->posting, launch->boxes->elements, kind);
        if (engine->scheduler.loads_costs && tiles_are_tuned(&engine->chains->options))
            tuner_recall(&tuning->tuner, &engine->chains->tiler.cache, tuning->key);
    }
    return arena_format(&engine->model.arena, &notes->event_name, &engine->error, "tiles around %s",
                        launch->loop->name);
}

struct tiling tiling_in_force(const struct chain_options *options, const struct tuner *tuner,
                              const yoke_device_info *device)
{
    const struct tiling usual =
        tiling_on(device, tiles_are_tuned(options) ? tuner_choose(tuner) : 0);
    return (struct tiling){options->tile_depth ? (int)options->tile_depth : usual.depth,
                           options->tile_size ? (double)options->tile_size : usual.bytes};
}

/* A cache that can't be written has been warned of, or is meant so. */
static void save(const struct tuning *tuning, struct cache *cache)
{
    yoke_error ignored;
    if (tuning->has_learnt && tuner_save(&tuning->tuner, cache, tuning->key, &ignored) == YOKE_OK)
        cache_trim(cache);
}

void tile_notes_forget(yoke_engine *engine)
{
    struct tiler *tiler = &engine->chains->tiler;
    for (; tiler->notes; tiler->notes = tiler->notes->next) {
        for (int kind = 0; kind < CHAIN_KINDS && engine->scheduler.saves_costs; kind++)
            save(&tiler->notes->tunings[kind], &tiler->cache);
        outline_free(&tiler->notes->outline);
    }
}
