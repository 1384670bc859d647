/* A device's settings, as the options that its plugin takes. */
#ifndef CORE_DEVICES_OPTIONS_H
#define CORE_DEVICES_OPTIONS_H

#include "core/base/alloc.h"
#include "core/base/names.h"
#include "core/base/warning.h"
#include "yoke_plugin.h"
#include "yoke_settings.h"

/* Checks all keys and values. `settings` may be NULL. */
yoke_status options_check(const yoke_setting *settings, const yoke_key *keys, yoke_error *error);

/* One for each key: those that are per loop if `loops` is given, and the others if it is NULL. It
 * names the loops that share a kernel, and ends with NULL. */
yoke_status options_read(const yoke_setting *settings, const yoke_key *keys,
                         const char *const *loops, struct arena *arena,
                         const yoke_option *const **options, yoke_error *error);

/* Warns of each pattern that matches none of these loops. */
void options_check_names(const yoke_setting *settings, const yoke_key *keys,
                         const struct registry *loops, const struct warnings *warnings);
void pattern_check(const yoke_setting *place, const char *pattern, const struct registry *loops,
                   const struct warnings *warnings);

#endif
