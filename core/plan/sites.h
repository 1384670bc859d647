/* Turns what a policy says into a site, and refuses what can't be. */
#ifndef CORE_PLAN_SITES_H
#define CORE_PLAN_SITES_H

#include "core/launch/dispatcher.h"

/* The devices that could hold all of these at once. */
device_set sites_fitting(const yoke_engine *engine, const struct need *needs, int count);

/* Says why even the largest of these devices can't. */
yoke_status sites_refuse(yoke_engine *engine, device_set devices, const struct need *needs,
                         int count);

/* New shares divide the loop. The site lasts until several more have. */
yoke_status site_find(struct dispatcher *dispatcher, const yoke_placement *placement,
                      struct site *site);

static inline yoke_placement site_placement(const struct site *site)
{
    return site->split ? (yoke_placement){.device = YOKE_SPLIT, .shares = site->split->shares}
                       : (yoke_placement){.device = site->device};
}

/* Whether it is one, and none of its devices has since declined the loop. */
static inline bool site_holds(const struct dispatcher *dispatcher, const struct site *site)
{
    return site->device != YOKE_UNPLACED && !(site_devices(site) & dispatcher->declined);
}

/* Whether each one's present site does. */
static inline bool sites_hold(struct dispatcher *const *loops, int64_t count)
{
    for (int64_t i = 0; i < count; i++)
        if (!site_holds(loops[i], &loops[i]->site))
            return false;
    return true;
}

/* What a policy starts from. */
static inline yoke_placement site_present_placement(struct dispatcher *dispatcher)
{
    return sites_hold(&dispatcher, 1) ? site_placement(&dispatcher->site)
                                      : (yoke_placement){.device = YOKE_UNPLACED};
}

#endif
