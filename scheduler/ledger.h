/* The costs of one device, and the file in the cache that keeps them between runs. */
#ifndef SCHEDULER_LEDGER_H
#define SCHEDULER_LEDGER_H

#include "core/devices/device.h"
#include "scheduler/cost.h"

/* It must not move once it is open. */
struct ledger {
    const struct device *device;
    struct cost upload, download;
    struct cost *costs; /* all, chained */
    struct contents stored;
};

/* Stands for all that makes one device's times differ from another's. */
struct cache_key ledger_device_key(const struct device *device);

/* `cache` is NULL if stored costs are not wanted. */
void ledger_open(struct ledger *ledger, const struct device *device, const struct cache *cache);

/* Starts the cost of the loop that `key` stands for. It must last as long as the ledger. */
void ledger_add_loop(struct ledger *ledger, struct cache_key key, struct cost *cost);

/* Does nothing unless a cost has changed. Modelled ones are never kept. */
yoke_status ledger_save(const struct ledger *ledger, const struct cache *cache, yoke_error *error);
void ledger_close(struct ledger *ledger);

#endif
