/* A shadow's clocks. Each device launches, uploads and downloads side by side, as far as the order
 * of each buffer's work allows, and the CPU's work keeps the host from all else. */
#ifndef CORE_PLAN_TIMELINE_H
#define CORE_PLAN_TIMELINE_H

#include "core/plan/shadow.h"

yoke_status clocks_create(const struct shadow *shadow, struct clocks *clocks);
void clocks_copy(const struct shadow *shadow, struct clocks *to, const struct clocks *from);
void clocks_free(struct clocks *clocks);

void timeline_reset(struct shadow *shadow);

void timeline_launch(struct shadow *shadow, int device, const struct need *needs, int count,
                     double seconds);
void timeline_upload(struct shadow *shadow, int device, const struct store *store, double bytes);
void timeline_download(struct shadow *shadow, int device, const struct store *store, double bytes);

/* The host waits for a device's downloads, or for everything. */
void timeline_collect(struct shadow *shadow, int device);
void timeline_wait(struct shadow *shadow);

/* Moves on as if all that has happened since `before` happened this many times more. */
void timeline_leap(struct shadow *shadow, const struct clocks *before, double times);

static inline bool is_host(const struct shadow *shadow, int device)
{
    return shadow->ledgers[device].device->info->has_host_memory;
}

static inline struct buffer_times *times_of(const struct shadow *shadow, const struct store *store,
                                            int device)
{
    return &shadow->clocks.buffers[store->number * shadow->devices + device];
}

#endif
