#include "core/config/settings.h"

const yoke_setting *yoke_setting_member(const yoke_setting *group, const char *name)
{
    if (!group || group->kind != YOKE_SETTING_GROUP)
        return NULL;
    const yoke_setting *member = group->first;
    while (member && strcmp(member->name, name) != 0)
        member = member->next;
    return member;
}

/* As in "program[2].do[0]". */
static void append_key(const yoke_setting *setting, yoke_error *key)
{
    if (!setting->parent)
        return;
    append_key(setting->parent, key);
    if (setting->name)
        yoke_error_append(key, "%s%s", *key->message ? "." : "", setting->name);
    else
        yoke_error_append(key, "[%td]", setting - setting->parent->first);
}

void yoke_setting_blame(const yoke_setting *setting, yoke_error *error)
{
    yoke_error key = {""};
    append_key(setting, &key);
    if (setting->file)
        yoke_error_prefix(error, "%s:%d: %s", setting->file, setting->line, key.message);
    else if (*key.message)
        yoke_error_prefix(error, "--set %s", key.message);
}

yoke_status yoke_setting_check_kind(const yoke_setting *setting, yoke_setting_kind kind,
                                    yoke_error *error)
{
    static const char *const words[] = {"a group { }",   "a list",        "an integer",
                                        "a real number", "true or false", "text in quotes"};
    if (setting->kind == kind)
        return YOKE_OK;
    return SETTING_FAIL(setting, error, "expected %s, not %s", words[kind], words[setting->kind]);
}

yoke_status setting_optional(const yoke_setting *group, const char *name, yoke_setting_kind kind,
                             const yoke_setting **member, yoke_error *error)
{
    *member = yoke_setting_member(group, name);
    return *member ? yoke_setting_check_kind(*member, kind, error) : YOKE_OK;
}

yoke_status setting_switch(const yoke_setting *group, const char *name, bool *value,
                           yoke_error *error)
{
    const yoke_setting *member;
    YOKE_TRY(setting_optional(group, name, YOKE_SETTING_BOOL, &member, error));
    *value = member ? member->integer : *value;
    return YOKE_OK;
}
