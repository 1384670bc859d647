/* The devices that decline a loop, and their reasons. */
#ifndef CORE_PLAN_REFUSALS_H
#define CORE_PLAN_REFUSALS_H

#include "core/launch/dispatcher.h"

/* Asks each device that has yet to decline it. */
yoke_status refusals_ask(struct dispatcher *dispatcher);

/* The device no longer fits the loop. */
yoke_status refusals_add(struct dispatcher *dispatcher, int device, const char *reason);

/* Says why none of these devices can have the loop: they decline it, or lack the memory. */
yoke_status refusals_explain(const struct dispatcher *dispatcher, device_set devices);

/* Adds the first line of each reason to a text, for a plan. */
yoke_status refusals_summarise(const struct dispatcher *dispatcher, struct arena *arena,
                               const char **text);

#endif
