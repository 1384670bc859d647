/* Finds or compiles the kernel for each unit on a device: in memory, on disk, or from source. */
#ifndef CORE_KERNELS_KERNELS_H
#define CORE_KERNELS_KERNELS_H

#include "core/base/warning.h"
#include "core/devices/device.h"
#include "core/kernels/cache.h"
#include "yoke_policy.h"

struct kernels {
    struct cache cache;
    struct loaded *loaded;
    int64_t count, capacity;
    struct identity {
        const yoke_source *const *sources;
        int count; /* of sources, constants and types */
        struct cache_key key;
    } identities[YOKE_DEVICE_LIMIT]; /* the last on each device */
    struct arena refusals;
    yoke_report report;
    bool shares_node; /* with other ranks, which may need the same kernels */
    bool has_warned;
    const struct warnings *warnings;
    yoke_error *error;
};

struct kernel_order {
    const char *name; /* for messages: the loop's, or the plugin's if the unit has none */
    yoke_unit unit;
    yoke_kernel *kernel;
    /* All orders of a call share the unit's code or, if the core has added a source to it, this. */
    const yoke_code *users_code;
    bool may_be_declined; /* otherwise that is an error */
    const char *refusal;  /* the plugin's reason, in place of a kernel; it lasts as long as one */
};

static inline const char *order_kind(const struct kernel_order *order)
{
    return order->unit.loop ? "loop" : "plugin";
}

/* Sets each order's kernel, which lives as long as `kernels`. Compiles in parallel. */
yoke_status kernels_obtain(struct kernels *kernels, struct device *device,
                           struct kernel_order *orders, int64_t count);

/* Brings the device's identity up to date for the order's code, as kernels_obtain does. */
yoke_status kernels_identify(struct kernels *kernels, struct device *device,
                             struct kernel_order order);

/* Whether a header or the compiler has changed between an identity and the device's last. */
bool kernels_are_edited(const struct kernels *kernels, const struct device *device,
                        const struct identity *then);

/* Gives the device its plugin's own kernels, if it has any. */
yoke_status kernels_load_own(struct kernels *kernels, struct device *device);

/* Only fills the disk cache, so the device may be open for compiling alone. */
yoke_status kernels_precompile(struct kernels *kernels, struct device *device,
                               struct kernel_order *orders, int64_t count);

/* Unloads all. More may be obtained afterwards. */
void kernels_free(struct kernels *kernels);

#endif
