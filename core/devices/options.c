#include "core/devices/options.h"

#include <fnmatch.h>

#include "core/config/settings.h"

static int key_count(const yoke_key *keys)
{
    int count = 0;
    while (keys && keys[count].name)
        count++;
    return count;
}

static yoke_status read_value(const yoke_setting *setting, yoke_key_kind kind, yoke_option *option,
                              yoke_error *error)
{
    *option = (yoke_option){.integer = setting->integer, .text = setting->text};
    switch (kind) {
    case YOKE_KEY_INTEGER:
        return setting_integer(setting, &option->integer, error);
    case YOKE_KEY_REAL:
        return setting_real(setting, &option->real, error);
    case YOKE_KEY_SECONDS:
        return setting_seconds(setting, &option->real, error);
    case YOKE_KEY_RATE:
        return setting_rate(setting, &option->real, error);
    default:
        return yoke_setting_check_kind(
            setting, kind == YOKE_KEY_BOOL ? YOKE_SETTING_BOOL : YOKE_SETTING_TEXT, error);
    }
}

/* NULL unless the key is given as a group of loop patterns. */
static const yoke_setting *patterns_of(const yoke_setting *settings, const yoke_key *key)
{
    const yoke_setting *group = yoke_setting_member(settings, key->name);
    return key->is_per_loop && group && group->kind == YOKE_SETTING_GROUP ? group : NULL;
}

static yoke_status check_values(const yoke_setting *settings, const yoke_key *key,
                                yoke_error *error)
{
    yoke_option option;
    const yoke_setting *group = patterns_of(settings, key);
    const yoke_setting *value = group ? group->first : yoke_setting_member(settings, key->name);
    for (; value; value = group ? value->next : NULL)
        YOKE_TRY(read_value(value, key->kind, &option, error));
    return YOKE_OK;
}

yoke_status options_check(const yoke_setting *settings, const yoke_key *keys, yoke_error *error)
{
    static const char *const own_keys[] = {"plugin", "optional", "index", "memory", NULL};
    const char **names;
    YOKE_TRY(ALLOCATE(names, key_count(keys) + 1, error));
    for (int i = 0; i < key_count(keys); i++)
        names[i] = keys[i].name;
    yoke_status status = settings ? setting_check_keys(settings, own_keys, names, error) : YOKE_OK;
    free(names);
    for (int i = 0; i < key_count(keys) && status == YOKE_OK; i++)
        status = check_values(settings, &keys[i], error);
    return status;
}

/* A loop's own name comes before all patterns. */
static const yoke_setting *first_match(const yoke_setting *group, const char *const *loops)
{
    for (const char *const *loop = loops; *loop; loop++)
        if (yoke_setting_member(group, *loop))
            return yoke_setting_member(group, *loop);
    for (const yoke_setting *pattern = group->first; pattern; pattern = pattern->next)
        for (const char *const *loop = loops; *loop; loop++)
            if (fnmatch(pattern->name, *loop, 0) == 0)
                return pattern;
    return NULL;
}

static const yoke_setting *value_for(const yoke_setting *settings, const yoke_key *key,
                                     const char *const *loops)
{
    const yoke_setting *group = patterns_of(settings, key);
    if (key->is_per_loop != (loops != NULL))
        return NULL;
    return group && loops ? first_match(group, loops) : yoke_setting_member(settings, key->name);
}

yoke_status options_read(const yoke_setting *settings, const yoke_key *keys,
                         const char *const *loops, struct arena *arena,
                         const yoke_option *const **options, yoke_error *error)
{
    const yoke_option **given;
    yoke_option *values;
    YOKE_TRY(ARENA_ALLOCATE(arena, given, key_count(keys), error));
    YOKE_TRY(ARENA_ALLOCATE(arena, values, key_count(keys), error));
    for (int i = 0; i < key_count(keys); i++) {
        const yoke_setting *value = value_for(settings, &keys[i], loops);
        if (value)
            YOKE_TRY(read_value(value, keys[i].kind, &values[i], error));
        given[i] = value ? &values[i] : NULL;
    }
    *options = given;
    return YOKE_OK;
}

void pattern_check(const yoke_setting *place, const char *pattern, const struct registry *loops,
                   const struct warnings *warnings)
{
    struct suggestion suggestion = {.wanted = pattern};
    for (int64_t i = 0; i < loops->count; i++) {
        const char *name = registry_name(loops, i);
        if (fnmatch(pattern, name, 0) == 0)
            return;
        suggestion_consider(&suggestion, name);
    }
    yoke_error warning;
    yoke_error_set(&warning, "'%s' matches no loop", pattern);
    if (suggestion.nearest)
        yoke_error_append(&warning, "; did you mean '%s'?", suggestion.nearest);
    yoke_setting_blame(place, &warning);
    warn_user(warnings, "%s", warning.message);
}

void options_check_names(const yoke_setting *settings, const yoke_key *keys,
                         const struct registry *loops, const struct warnings *warnings)
{
    for (int i = 0; i < key_count(keys); i++) {
        const yoke_setting *group = patterns_of(settings, &keys[i]);
        for (const yoke_setting *value = group ? group->first : NULL; value; value = value->next)
            pattern_check(value, value->name, loops, warnings);
    }
}
