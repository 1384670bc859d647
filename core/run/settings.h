/* Hands each part of the engine its settings. */
#ifndef CORE_RUN_SETTINGS_H
#define CORE_RUN_SETTINGS_H

#include "core/engine/engine.h"

/* Checks the top level of the settings, where `keys` (or NULL) belong to the caller. */
yoke_status engine_claim_settings(yoke_engine *engine, const char *const *keys);

/* Checks and applies the settings that need no device. `devices` gets that group, or NULL. */
yoke_status engine_read_settings(yoke_engine *engine, const yoke_setting **devices);

/* Warns, once, of the patterns in the settings that match no loop. */
void engine_check_names(yoke_engine *engine);

#endif
