/* For tools that call a plugin's table themselves, as `yoke conform` does. */
#ifndef YOKE_LOADER_H
#define YOKE_LOADER_H

#include "yoke_plugin.h"
#include "yoke_settings.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef const yoke_plugin *yoke_entry_point(void);

/* Loads a plugin by its name or its path, as a run would, but neither asks for its table nor checks
 * it. The plugin stays loaded for good, and `path` lives as long as the engine. */
YOKE_API yoke_status yoke_load_plugin(yoke_engine *engine, const char *name, const char **path,
                                      yoke_entry_point **entry);

/* Checks a device's settings against a plugin's keys, and gives an option for each key: as `plan`
 * gets them for this loop, or as `open` does if `loop` is NULL. `device` and `keys` may be NULL.
 * The options live as long as the engine. */
YOKE_API yoke_status yoke_read_options(yoke_engine *engine, const yoke_setting *device,
                                       const yoke_key *keys, const char *loop,
                                       const yoke_option *const **options);

#ifdef __cplusplus
}
#endif

#endif
