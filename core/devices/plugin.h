/* Finding backend plugins, and loading their tables. */
#ifndef CORE_DEVICES_PLUGIN_H
#define CORE_DEVICES_PLUGIN_H

#include "core/base/alloc.h"
#include "core/base/names.h"
#include "yoke_plugin.h"

struct plugin {
    const char *name; /* its file's, less ".so" */
    const char *path;
    void *library;     /* NULL until it is loaded */
    yoke_plugin table; /* slots that an older plugin lacks are NULL */
};

/* Zeroed, it has not looked yet. */
struct plugins {
    struct registry found; /* in the plugin folders; the first of each name */
    struct registry given; /* by path */
    bool has_looked;
    struct arena arena;
};

/* Looks in YOKE_PLUGIN_PATH's folders, then in the one beside the library. */
yoke_status plugins_look(struct plugins *plugins, yoke_error *error);

/* By its name or its path. It is not loaded. */
yoke_status plugins_find(struct plugins *plugins, const char *name, struct plugin **plugin,
                         yoke_error *error);

/* Finds it, and loads it. */
yoke_status plugins_get(struct plugins *plugins, const char *name, struct plugin **plugin,
                        yoke_error *error);

/* Loads a "plugin" or a "policy", and finds its entry point. */
yoke_status library_open(const char *path, const char *kind, void **library, void **entry,
                         yoke_error *error);

bool plugin_is_path(const char *name);
yoke_status plugin_load(struct plugin *plugin, yoke_error *error);
void plugins_free(struct plugins *plugins);

#endif
