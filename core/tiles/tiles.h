/* Cuts a chain of launches into tiles that each fit a cache, and shares them out among workers.
 *
 * Along each axis a slab's tile follows from the greatest key of its cone, so later loops trail
 * earlier ones by as much as they must. Its zone follows from the whole cone: a part, if it lies in
 * one; else the seam between two; else all. Zones of one kind are independent, and make a phase. */
#ifndef CORE_TILES_TILES_H
#define CORE_TILES_TILES_H

#include "core/tiles/shape.h"

/* A task's loop is its link. Free the schedule with schedule_free. */
yoke_status tiles_build(const struct chain_sketch *chain, struct tile_wish wish,
                        yoke_schedule *tiles, yoke_error *error);

#endif
