/* An open device, and the defaults of its plugin's optional slots. */
#ifndef CORE_DEVICES_DEVICE_H
#define CORE_DEVICES_DEVICE_H

#include "core/devices/plugin.h"
#include "yoke_settings.h"

struct device {
    const char *name;
    const yoke_plugin *table;
    yoke_device *handle;
};

/* Fills in the request's options from the device's settings, which may be NULL. */
yoke_status device_open(struct device *device, const struct plugin *plugin,
                        const yoke_setting *settings, yoke_request request, yoke_error *error);
void device_close(struct device *device);

yoke_status device_wait(const struct device *device, yoke_error *error);
int64_t device_available(const struct device *device);

#endif
