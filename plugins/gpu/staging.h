/* Values between the host and the device. They cross in parts, each through a slot of pinned
 * memory, so the host fills or empties one while the link works on another. */
#ifndef PLUGINS_GPU_STAGING_H
#define PLUGINS_GPU_STAGING_H

#include "plugins/gpu/gpu.h"

yoke_status staging_pin(yoke_device *device, yoke_error *error);
void staging_unpin(yoke_device *device);

/* The values are there once they are delivered. */
yoke_status staging_download(yoke_device *device, const yoke_buffer *buffer,
                             const yoke_region *region, void *values, yoke_error *error);
yoke_status staging_deliver(yoke_device *device, yoke_error *error);

/* No values that are on their way down will arrive. */
void staging_abandon(yoke_device *device);

/* One for the plugin's own ends may not be timed, so that the observer is not told. */
yoke_status staging_upload(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                           const void *values, bool may_be_timed, yoke_error *error);

#endif
