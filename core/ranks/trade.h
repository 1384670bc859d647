/* Each rank sends records to any others. All are collective. */
#ifndef CORE_RANKS_TRADE_H
#define CORE_RANKS_TRADE_H

#include "core/ranks/ranks.h"

/* Records side by side, in the order of the ranks that they go to or come from. */
struct parcels {
    void *records;
    int64_t *counts; /* by rank */
    int64_t count;
};

/* For ranks that know what each will send them. */
yoke_status trade_known(struct ranks *ranks, size_t size, const struct parcels *out,
                        const struct parcels *in);

/* Records of one size, and where each is to go. */
struct mail {
    const void *records;
    int64_t count;
    size_t size;
    int (*rank_of)(const void *record, const void *context);
    const void *context;
};

/* Those from one rank keep their order. The caller frees `in`, whatever happens. */
yoke_status trade(struct ranks *ranks, struct mail mail, struct parcels *in);

void parcels_free(struct parcels *parcels);

#endif
