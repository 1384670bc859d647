/* Groups that have a kernel of their own on a device. */
#ifndef CORE_CHAINS_FUSIONS_H
#define CORE_CHAINS_FUSIONS_H

#include "core/chains/state.h"
#include "core/fusion/fused.h"
#include "core/launch/launch.h"

struct fusion {
    struct launch launch;
    struct launch *members[GROUP_LIMIT];
    struct fused_loop fused;
    double seconds; /* that the members' reports have yet to get */
    bool is_usable;
    struct fusion *next;
};

/* Whether the device's loops may be fused at all. A simulated one models each loop's time. */
static inline bool fusions_allowed(const yoke_engine *engine, const struct device *device)
{
    return engine->chains->options.fusion != NEVER && !device->info->is_simulated;
}

static inline bool fusion_is_due(const yoke_engine *engine, const struct device *device,
                                 const struct group *group, double calls)
{
    return engine->chains->options.fusion == ALWAYS || group_repays(group, calls, device->info);
}

/* A loop that does not vectorise would slow those that do, so each joins only its like. */
static inline bool vectorise_alike(const struct posting *a, const struct posting *b)
{
    return !a->report.why_scalar == !b->report.why_scalar ||
           a->engine->chains->options.fusion == ALWAYS;
}

struct kernel_order fusion_order(const struct fused_loop *fused, const yoke_code *code);

/* The members are planned launches on one device. */
yoke_status fusion_create(struct launch *const *members, int count, struct fusion **created);

/* Compiles and plans them, all for one device. Those that can't be had stay unusable, with a
 * warning. */
yoke_status fusions_provide(struct fusion *const *fusions, int64_t count);

/* Takes its members' buffers, and counts their calls. */
void fusion_bind(struct fusion *fusion);

/* Divides the time that fused launches have taken among their members' reports. */
void fusions_report(const struct fuser *fuser);

#endif
