/* Which keys a group takes, and what may have been meant by another. */
#include "core/base/names.h"
#include "core/config/settings.h"

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static const struct own_group {
    const char *name;
    const char *const *keys;
} own_groups[] = {
    {"", KEYS("devices", "denormals", "cache", "schedule", "copies", "reproducible", "mpi",
              "optimise", "reassociate", "check", "checks", "debug")},
    {"cache", KEYS("limit", "load_costs", "save_costs")},
    {"checks", KEYS("finite", "compare", "tolerance", "float_tolerance")},
    {"copies", KEYS("implicit_kernels")},
    {"mpi", KEYS("initialize", "thread_level", "finalize", "weight")},
    {"optimise", KEYS("fusion", "tiling", "tile_depth", "tile_size")},
    /* Those of all built-in policies, so that a later file can change the policy alone. */
    {"schedule", KEYS("policy", "rules", "seed", "splitting")},
    {0},
};

const char *const *setting_own_keys(const char *group)
{
    const struct own_group *own = own_groups;
    while (own->name && strcmp(own->name, group) != 0)
        own++;
    return own->keys;
}

static bool is_listed(const char *const *keys, const char *name)
{
    while (keys && *keys && strcmp(*keys, name) != 0)
        keys++;
    return keys && *keys;
}

const yoke_setting *setting_stray(const yoke_setting *group, const char *const *keys,
                                  const char *const *more)
{
    const yoke_setting *member = group->first;
    while (member && (is_listed(keys, member->name) || is_listed(more, member->name)))
        member = member->next;
    return member;
}

const char *setting_home(const yoke_setting *stray)
{
    const yoke_setting *root = setting_root(stray);
    for (const yoke_setting *group = root->first; group && stray->parent == root;
         group = group->next)
        if (group != stray && yoke_setting_member(group, stray->name))
            return group->name;
    const struct own_group *own = own_groups;
    while (own->name && !is_listed(own->keys, stray->name))
        own++;
    return own->name;
}

static void suggest(const char *const *keys, struct suggestion *suggestion)
{
    for (; keys && *keys; keys++)
        suggestion_consider(suggestion, *keys);
}

yoke_status setting_check_keys(const yoke_setting *group, const char *const *keys,
                               const char *const *more, yoke_error *error)
{
    YOKE_TRY(yoke_setting_check_kind(group, YOKE_SETTING_GROUP, error));
    const yoke_setting *stray = setting_stray(group, keys, more);
    if (!stray)
        return YOKE_OK;
    const char *home = setting_home(stray);
    struct suggestion suggestion = {.wanted = stray->name};
    suggest(more, &suggestion);
    suggest(keys, &suggestion);
    /* One wrong letter is likelier than a wrong group. */
    if (!home || (suggestion.nearest && suggestion.distance <= 1))
        suggestion_report(&suggestion, "key", error);
    else if (*home)
        yoke_error_set(error, "unknown key '%s'; did you mean '%s.%s'?", stray->name, home,
                       stray->name);
    else
        yoke_error_set(error, "unknown key '%s'; it belongs at the top level", stray->name);
    yoke_setting_blame(stray, error);
    return YOKE_INVALID;
}

yoke_status yoke_setting_check_keys(const yoke_setting *group, const char *const *keys,
                                    yoke_error *error)
{
    return setting_check_keys(group, keys, NULL, error);
}

yoke_status setting_check_own_keys(const yoke_setting *group, yoke_error *error)
{
    return group ? setting_check_keys(group, setting_own_keys(group->name), NULL, error) : YOKE_OK;
}
