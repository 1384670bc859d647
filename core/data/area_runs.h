/* The places in an area, as runs or as a region. */
#ifndef CORE_DATA_AREA_RUNS_H
#define CORE_DATA_AREA_RUNS_H

#include "core/data/area.h"

struct run {
    int64_t start, end;
    int64_t stretch; /* how far the search has come */
};

/* Moves on to the next run of places in one row. Start with zeros. The area must not be empty. */
bool area_next_run(const struct area *area, const struct set *set, struct run *run);

/* Its positions in ascending order: a box if it is one, or else a list. */
yoke_status area_region(struct areas *areas, const struct area *area, const struct set *set,
                        yoke_region *region);

/* The nth of its positions, from 0. */
int64_t region_position(const yoke_region *region, int64_t n);

#endif
