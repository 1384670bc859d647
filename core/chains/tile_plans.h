/* The tiles of the latest chains. A program repeats itself, so most chains find theirs here. */
#ifndef CORE_CHAINS_TILE_PLANS_H
#define CORE_CHAINS_TILE_PLANS_H

#include "core/chains/state.h"
#include "core/engine/engine.h"
#include "core/tiles/tiles.h"

/* The tiles last until the next call. */
yoke_status tile_plans_find(yoke_engine *engine, const struct chain *chain, struct tile_wish wish,
                            const yoke_schedule **tiles);

void tile_plans_free(struct tile_plan **plans);

#endif
