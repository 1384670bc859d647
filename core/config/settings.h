/* Files and assignments merged into one tree, whose every setting knows where it came from. */
#ifndef CORE_CONFIG_SETTINGS_H
#define CORE_CONFIG_SETTINGS_H

#include "core/base/alloc.h"
#include "yoke_settings.h"

/* Zeroed, it is an empty group. */
struct settings {
    yoke_setting root;
    int layers;
    struct arena arena;
};

/* A failure leaves the tree as it was. */
yoke_status settings_merge_file(struct settings *settings, const char *path, yoke_error *error);
yoke_status settings_assign(struct settings *settings, const char *assignment, yoke_error *error);

/* Sets a message that begins with the setting's place, and yields YOKE_INVALID. */
#define SETTING_FAIL(setting, error, ...) \
    (yoke_error_set(error, __VA_ARGS__), yoke_setting_blame(setting, error), YOKE_INVALID)

static inline const yoke_setting *setting_root(const yoke_setting *setting)
{
    while (setting->parent)
        setting = setting->parent;
    return setting;
}

/* Like yoke_setting_check_keys, for keys in two lists. `more` may be NULL. */
yoke_status setting_check_keys(const yoke_setting *group, const char *const *keys,
                               const char *const *more, yoke_error *error);

/* The keys that the engine takes in one of its own groups or, given "", at the top level. */
const char *const *setting_own_keys(const char *group);

/* Checks such a group, unless it is NULL. */
yoke_status setting_check_own_keys(const yoke_setting *group, yoke_error *error);

/* The group's first member that is in neither list, or NULL. */
const yoke_setting *setting_stray(const yoke_setting *group, const char *const *keys,
                                  const char *const *more);

/* The group in which its key would be known, or NULL. At the top level, that may be one in which
 * a file has used it, as for a constant. */
const char *setting_home(const yoke_setting *stray);

/* Leaves `member` NULL if the group lacks it, and refuses one of another kind. */
yoke_status setting_optional(const yoke_setting *group, const char *name, yoke_setting_kind kind,
                             const yoke_setting **member, yoke_error *error);

/* `value` stays as it is if the group lacks the key. */
yoke_status setting_switch(const yoke_setting *group, const char *name, bool *value,
                           yoke_error *error);

/* A whole number, or the name of one in the top level's `constants`. */
yoke_status setting_integer(const yoke_setting *setting, int64_t *value, yoke_error *error);

/* Likewise any finite number. */
yoke_status setting_real(const yoke_setting *setting, double *value, yoke_error *error);

/* A number of seconds, or text such as "5 us". */
yoke_status setting_seconds(const yoke_setting *setting, double *seconds, yoke_error *error);

/* A positive number of bytes a second, or text such as "25 GB/s". */
yoke_status setting_rate(const yoke_setting *setting, double *rate, yoke_error *error);

/* A count of bytes, or text such as "8 GiB". */
yoke_status setting_bytes(const yoke_setting *setting, int64_t *bytes, yoke_error *error);

#endif
