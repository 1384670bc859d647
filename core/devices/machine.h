/* The devices that an engine runs on, as its settings ask for them or as they are found. */
#ifndef CORE_DEVICES_MACHINE_H
#define CORE_DEVICES_MACHINE_H

#include "core/base/warning.h"
#include "core/devices/device.h"
#include "yoke.h"

struct machine {
    struct plugins plugins;
    struct registry devices; /* the open ones */
    struct arena arena;
    const struct warnings *warnings;
    yoke_error *error;
};

/* `devices` is the group of that name in the settings, or NULL for all that can be found. */
yoke_status machine_start(struct machine *machine, const yoke_setting *devices);

/* Opens a plugin to compile with, under the settings of the first device that uses it. */
yoke_status machine_open_compiler(struct machine *machine, const yoke_setting *devices,
                                  const char *name, const char *arch, struct device *device);

yoke_status machine_survey(struct machine *machine,
                           void (*listener)(const yoke_found *found, void *context), void *context);
void machine_free(struct machine *machine);

#endif
