/* Holds short commands back in a batch, and launches a batch that keeps coming as one graph. */
#ifndef PLUGINS_GPU_REPLAY_H
#define PLUGINS_GPU_REPLAY_H

#include "plugins/gpu/command.h"

/* These make no call to the driver. */

yoke_status replay_create(yoke_device *device, bool is_on, yoke_error *error);
bool replay_is_on(const yoke_device *device);
bool replay_is_idle(const yoke_device *device);

/* Whether what is held must be flushed before this is. */
bool replay_ends_before(const yoke_device *device, const struct command *command);
void replay_hold(yoke_device *device, const struct command *command);

/* The device must be current for these. */

/* Starts what is held. After a failure the rest is dropped. */
yoke_status replay_flush(yoke_device *device, yoke_error *error);

/* Before a plan or a buffer goes, or with NULL a kernel. The next flush tells of any failure. */
void replay_forget(yoke_device *device, const void *thing);

/* Gives back all that is on the device. */
void replay_stop(yoke_device *device);

#endif
