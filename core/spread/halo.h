/* A halo: some ghosts of a set on each rank, and the owned elements that they stand for. */
#ifndef CORE_SPREAD_HALO_H
#define CORE_SPREAD_HALO_H

#include "core/memory/memory.h"

/* Positions that go to one rank, or come from it, in the same order on both. */
struct segment {
    int rank;
    yoke_region region;
};

struct halo_side {
    struct segment *segments; /* by rank */
    int64_t count, capacity;
    struct spans places; /* of all segments */
    yoke_region all;     /* likewise, each once, after halo_provide_return */
};

struct halo {
    struct set *set;
    struct halo_side ghosts, owned;
    uint64_t bit;    /* in a store's `fresh_halos`; 0 in a set that has too many halos */
    uint64_t covers; /* the bits of the halos that lie within this one on every rank */
    int64_t *slots;  /* where each position of the owned segments stands in their `all` */
    struct halo *next;
};

/* Collective. The halo of the ghosts in a need's area. It lasts until its set is laid out again. */
yoke_status halo_find(struct memory *memory, const struct need *need, struct halo **halo);

/* Makes it fit to carry results back from ghosts to owners. */
yoke_status halo_provide_return(struct memory *memory, struct halo *halo);

/* A need that reads and writes the side's places of a store. */
struct need halo_need(const struct halo_side *side, struct store *store);

void halos_free(const struct set *set);

#endif
