/* What `yoke devices` tells: each plugin's devices, and what it leaves to the core. */
#ifndef CORE_DEVICES_SURVEY_H
#define CORE_DEVICES_SURVEY_H

#include "core/devices/plugin.h"
#include "yoke.h"

yoke_status survey_plugins(struct plugins *plugins,
                           void (*listener)(const yoke_found *found, void *context), void *context,
                           yoke_error *error);

#endif
