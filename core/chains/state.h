/* What an engine holds back from its devices, and what it has planned for that. */
#ifndef CORE_CHAINS_STATE_H
#define CORE_CHAINS_STATE_H

#include "core/chains/options.h"
#include "core/kernels/cache.h"
#include "yoke_plugin.h"

struct launch;

struct fuser {
    struct run_of_loops *open; /* the latest launches, as far as they could be fused; or NULL */
    bool holds;                /* they have not been passed on */
    struct fusion *fusions;    /* chained */
    struct run_of_loops *newest, *spare; /* each chained */
    int64_t added;                       /* runs, since they were last pruned */
};

/* Launches in program order, with the buffers that each was bound to. */
struct chain {
    struct launch *launches[CHAIN_LIMIT];
    int first_binding[CHAIN_LIMIT + 1];
    int count;
    yoke_binding *bindings;
    int64_t binding_capacity;
};

struct tiler {
    struct chain chain;
    int large_count;
    struct launch *anchor; /* its heaviest, before which it is cut */
    bool anchor_has_recurred;
    bool was_cut_short; /* of the last chain */
    struct snapshots {
        yoke_buffer **items; /* of globals that have changed since they were bound */
        int64_t count, capacity;
    } snapshots;
    struct tile_plan *plans;  /* chained, the latest first */
    struct tile_notes *notes; /* chained */
    struct cache cache;
};

struct chains {
    struct chain_options options;
    const struct device *device; /* of the latest launch */
    struct fuser fuser;
    struct tiler tiler;
    struct arena arena; /* for one layout */
};

#endif
