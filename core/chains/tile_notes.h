/* What tiling knows of one launch: its outline, and how the chains that it anchors run best. */
#ifndef CORE_CHAINS_TILE_NOTES_H
#define CORE_CHAINS_TILE_NOTES_H

#include "core/chains/state.h"
#include "core/launch/launch.h"
#include "core/tiles/outline.h"
#include "core/tiles/tuner.h"

/* The two gain so differently from tiles that each has its own tuning. */
enum chain_kind {
    ACROSS_PASSES, /* it could go on to its anchor's next call */
    WITHIN_PASS,
    CHAIN_KINDS
};

struct tile_notes {
    struct outline outline;
    const char *event_name; /* for traces; NULL until it has anchored a chain, and been tuned */
    struct tuning {
        struct tuner tuner;
        struct cache_key key;
        bool has_learnt;
    } tunings[CHAIN_KINDS];
    struct tile_notes *next;
};

/* Gives the launch its notes, unless it has them. */
yoke_status tile_notes_provide(struct launch *launch);

/* The same, with what earlier runs have found for its chains. */
yoke_status tile_notes_provide_tuner(struct launch *launch);

/* The key under which tuning is remembered, for a launch of the posting's loop. */
struct cache_key tuning_key(const struct posting *posting, int64_t elements, enum chain_kind kind);

/* Whether the settings leave the tiling to a tuner. */
static inline bool tiles_are_tuned(const struct chain_options *options)
{
    return options->tiling != ALWAYS && !options->tile_depth && !options->tile_size;
}

/* That which the settings ask for, or else the tuner. */
struct tiling tiling_in_force(const struct chain_options *options, const struct tuner *tuner,
                              const yoke_device_info *device);

/* Stores what the tuners have learnt, and frees all notes. */
void tile_notes_forget(yoke_engine *engine);

#endif
