/* The devices that an engine runs on, as its settings ask for them or as they are found. */
#ifndef CORE_DEVICES_MACHINE_H
#define CORE_DEVICES_MACHINE_H

#include "core/base/warning.h"
#include "core/devices/device.h"
#include "core/devices/node.h"
#include "core/devices/running.h"
#include "yoke_policy.h"

enum {
    DEVICE_LIMIT = YOKE_DEVICE_LIMIT
};

/* A bit for each device's number. */
typedef uint64_t device_set;

struct machine {
    struct plugins plugins;
    struct registry devices;      /* the open ones */
    const yoke_setting *settings; /* the group `devices`, or NULL */
    double *clock;                /* for simulated devices */
    const struct device *current; /* the only one that may be holding work back, or NULL */
    struct running running;
    struct node node;
    struct arena arena;
    const struct warnings *warnings;
    yoke_error *error;
};

/* `devices` is the group of that name in the settings, or NULL for all that can be found. */
yoke_status machine_start(struct machine *machine, const yoke_setting *devices);
void machine_stop(struct machine *machine);

/* The plugin that a device's settings name, or NULL if it can't be loaded. */
const struct plugin *machine_plugin_of(struct machine *machine, const yoke_setting *device);

/* Opens a plugin to compile with, under the settings of the first device that uses it. */
yoke_status machine_open_compiler(struct machine *machine, const yoke_setting *devices,
                                  const char *name, const char *arch, struct device *device);

yoke_status machine_survey(struct machine *machine,
                           void (*listener)(const yoke_found *found, void *context), void *context);
void machine_free(struct machine *machine);

static inline struct device *machine_device(const struct machine *machine, int number)
{
    return machine->devices.items[number];
}

/* Before the host works for this device or waits for it, or with NULL for anything else. */
static inline yoke_status machine_turn_to(struct machine *machine, const struct device *device)
{
    const struct device *last = machine->current;
    machine->current = device;
    return last && last != device ? device_flush(last, machine->error) : YOKE_OK;
}

static inline device_set machine_all(const struct machine *machine)
{
    return UINT64_MAX >> (DEVICE_LIMIT - machine->devices.count);
}

static inline device_set device_bit(int number)
{
    return (device_set)1 << number;
}

/* The set must not be empty. */
static inline int first_device(device_set devices)
{
    return __builtin_ctzll(devices);
}

#endif
