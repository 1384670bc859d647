/* The order in which plugins offer their devices, so that none is served twice. */
#ifndef CORE_DEVICES_DISCOVERY_H
#define CORE_DEVICES_DISCOVERY_H

#include "core/devices/plugin.h"

/* Returns whether the plugin has given a device. It may be one that can't be loaded. `served` names
 * those that have so far, and ends with NULL. */
typedef bool plugin_visitor(struct plugin *plugin, const char *const *served, void *context);

/* Visits all plugins that can be found, those that have `discover` last. */
yoke_status discovery_visit(struct plugins *plugins, plugin_visitor *visit, void *context,
                            yoke_error *error);

#endif
