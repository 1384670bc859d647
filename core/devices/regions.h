/* Moving any region of a device's buffer, whatever its plugin can do by itself. */
#ifndef CORE_DEVICES_REGIONS_H
#define CORE_DEVICES_REGIONS_H

#include "core/devices/device.h"

/* `size` is the bytes of one element. */
yoke_status device_pack(const struct device *device, const yoke_buffer *buffer, size_t size,
                        const yoke_region *region, void *values, yoke_error *error);
yoke_status device_unpack(const struct device *device, yoke_buffer *buffer, size_t size,
                          const yoke_region *region, const void *values, yoke_error *error);
yoke_status device_copy(const struct device *device, size_t size, yoke_copy *copy,
                        yoke_error *error);

#endif
