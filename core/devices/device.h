/* An open device, and the defaults of its plugin's optional slots. */
#ifndef CORE_DEVICES_DEVICE_H
#define CORE_DEVICES_DEVICE_H

#include <stddef.h>

#include "core/devices/options.h"
#include "core/devices/plugin.h"
#include "yoke.h"

struct device {
    const char *name;
    const yoke_plugin *table;
    yoke_device *handle;
    const yoke_device_info *info;
    const yoke_setting *settings; /* NULL if it was found, not asked for */
    int number;                   /* in its machine */
    double limit, used;           /* bytes of buffers */
    yoke_observer observer;
    void *listener; /* for the observer's `tell`, which ignores all until someone replaces it */
    yoke_device_report report;
    yoke_device_info padded_info; /* what `info` points at: the plugin's, with its defaults */
};

/* Calls a slot whose last argument is `error`. If it fails in silence, an older message must not
 * pass for its reason. */
#define CALL_SLOT(error, call) (*(error)->message = '\0', slot_outcome(call, error))

static inline yoke_status slot_outcome(yoke_status status, yoke_error *error)
{
    if (status != YOKE_OK && !*error->message)
        yoke_error_set(error, "its plugin gives no reason; try `yoke conform` on that");
    return status;
}

/* The settings, which may be NULL, give the request its options and may override its index. */
yoke_status device_open(struct device *device, const struct plugin *plugin,
                        const yoke_setting *settings, yoke_request request, yoke_error *error);
void device_close(struct device *device);

yoke_status device_flush(const struct device *device, yoke_error *error);
yoke_status device_wait(const struct device *device, yoke_error *error);
yoke_status device_collect(const struct device *device, yoke_error *error);
int64_t device_available(const struct device *device);

/* YOKE_DECLINED leaves the plugin's reason. */
yoke_status device_accept(const struct device *device, const yoke_unit *unit, yoke_error *error);

/* Gives the plugin the work, with the options that the settings have for its loops. Their
 * names end with NULL. */
yoke_status device_plan(const struct device *device, yoke_work *work, const char *const *loops,
                        yoke_plan **plan, yoke_error *error);
void device_forget(const struct device *device, yoke_plan *plan);

/* For a plugin that does not time its launches. */
yoke_status device_launch_timed(const struct device *device, const yoke_launch *launch,
                                yoke_error *error);

static inline yoke_status device_launch(const struct device *device, const yoke_launch *launch,
                                        yoke_error *error)
{
    return device->table->times_launches ? device->table->launch(device->handle, launch, error)
                                         : device_launch_timed(device, launch, error);
}

static inline const struct plugin *device_plugin(const struct device *device)
{
    return (const struct plugin *)((const char *)device->table - offsetof(struct plugin, table));
}

/* NULL if the kernel vectorised, or if the plugin does not tell. */
static inline const char *device_why_scalar(const struct device *device, const yoke_kernel *kernel)
{
    return device->table->why_scalar ? device->table->why_scalar(device->handle, kernel) : NULL;
}

#endif
