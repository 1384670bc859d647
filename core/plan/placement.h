/* Puts loops at their sites, and gets the devices ready for them. */
#ifndef CORE_PLAN_PLACEMENT_H
#define CORE_PLAN_PLACEMENT_H

#include "core/launch/dispatcher.h"

/* Collective. Finds the devices that accept the loop and can hold it, if that is still open. */
yoke_status placement_admit(struct dispatcher *dispatcher);

/* Makes it the loop's, and warns if a refusal or a lack of memory has had a say. */
yoke_status placement_adopt(struct dispatcher *dispatcher, const yoke_placement *placement);

/* Where its next call may run. */
device_set placement_devices(const struct dispatcher *dispatcher);

/* Whether a kernel has yet to be obtained for it there. */
bool placement_lacks_kernel(const struct dispatcher *dispatcher);

/* Gives each loop its kernels and plans there. One that a device declines may be left with a site
 * that no longer holds, and must then be placed again. */
yoke_status placement_provide(yoke_engine *engine, struct dispatcher *const *loops, int64_t count);

/* Learns of refusals that only a compiler finds, from the devices whose plugins have `accept`. */
yoke_status placement_sound_out(yoke_engine *engine, struct dispatcher *const *loops,
                                int64_t count);

/* Asks a policy that places each call. */
yoke_status placement_ask(struct dispatcher *dispatcher, void *state, yoke_placement *placement);

/* Settles the site of one call, and makes room there. */
yoke_status placement_settle(struct dispatcher *dispatcher);

#endif
