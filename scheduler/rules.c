/* The first rule that matches a loop names its devices, in order of preference. A rule whose
 * devices are all optional and missing is passed over, and `auto` places what no rule does. */
#include <fnmatch.h>

#include "core/config/settings.h"
#include "scheduler/policy.h"

/* A rule's key is one text, or a list of them. */
static const yoke_setting *first_text(const yoke_setting *rule, const char *key)
{
    const yoke_setting *texts = yoke_setting_member(rule, key);
    return texts->kind == YOKE_SETTING_LIST ? texts->first : texts;
}

static const yoke_setting *next_text(const yoke_setting *text)
{
    return text->name ? NULL : text->next;
}

static const yoke_setting *first_rule(const struct scheduler *scheduler)
{
    const yoke_setting *rules = yoke_setting_member(scheduler->settings, "rules");
    return rules ? rules->first : NULL;
}

static yoke_status check_texts(const yoke_setting *rule, const char *key, yoke_error *error)
{
    if (!yoke_setting_member(rule, key) || !first_text(rule, key))
        return SETTING_FAIL(rule, error,
                            "a rule needs '%s', as in { loops = \"wall*\"; on = \"cpu\"; }", key);
    for (const yoke_setting *text = first_text(rule, key); text; text = next_text(text))
        YOKE_TRY(yoke_setting_check_kind(text, YOKE_SETTING_TEXT, error));
    return YOKE_OK;
}

static bool is_known(const struct machine *machine, const char *name)
{
    return registry_lookup(&machine->devices, name) || yoke_setting_member(machine->settings, name);
}

/* A list may name a device that this machine lacks, as long as it names another. */
static yoke_status check_devices(const struct machine *machine, const yoke_setting *rule,
                                 yoke_error *error)
{
    bool names_any = false;
    for (const yoke_setting *name = first_text(rule, "on"); name; name = next_text(name))
        names_any |= is_known(machine, name->text);
    for (const yoke_setting *name = first_text(rule, "on"); name; name = next_text(name)) {
        if (is_known(machine, name->text) || registry_find(&machine->devices, name->text, error))
            continue;
        yoke_setting_blame(name, error);
        if (!names_any)
            return YOKE_INVALID;
        if (machine->settings || !registry_lookup(&machine->plugins.found, name->text))
            warn_user(machine->warnings, "%s", error->message);
    }
    return YOKE_OK;
}

static yoke_status start(struct scheduler *scheduler, yoke_error *error)
{
    static const char *const keys[] = {"loops", "on", NULL};
    const yoke_setting *rules;
    YOKE_TRY(setting_optional(scheduler->settings, "rules", YOKE_SETTING_LIST, &rules, error));
    for (const yoke_setting *rule = first_rule(scheduler); rule; rule = rule->next) {
        if (yoke_setting_member(rule, "split"))
            return SETTING_FAIL(yoke_setting_member(rule, "split"), error,
                                "not supported by Yoke %s, which runs each launch on one device",
                                YOKE_VERSION);
        YOKE_TRY(yoke_setting_check_keys(rule, keys, error));
        YOKE_TRY(check_texts(rule, "loops", error));
        YOKE_TRY(check_texts(rule, "on", error));
        YOKE_TRY(check_devices(scheduler->machine, rule, error));
    }
    return YOKE_OK;
}

static bool matches(const yoke_setting *rule, const char *loop)
{
    const yoke_setting *pattern = first_text(rule, "loops");
    while (pattern && fnmatch(pattern->text, loop, 0) != 0)
        pattern = next_text(pattern);
    return pattern;
}

static const struct device *device_named(const struct scheduler *scheduler,
                                         const yoke_setting *name)
{
    return registry_lookup(&scheduler->machine->devices, name->text);
}

/* The first that matches and has a device, or NULL. */
static const yoke_setting *rule_for(const struct scheduler *scheduler, const char *loop)
{
    for (const yoke_setting *rule = first_rule(scheduler); rule; rule = rule->next)
        for (const yoke_setting *name = first_text(rule, "on"); name; name = next_text(name))
            if (device_named(scheduler, name) && matches(rule, loop))
                return rule;
    return NULL;
}

static device_set allow(const struct scheduler *scheduler, const char *loop, device_set fitting)
{
    const yoke_setting *rule = rule_for(scheduler, loop);
    if (!rule)
        return auto_policy.allow(scheduler, loop, fitting);
    for (const yoke_setting *name = first_text(rule, "on"); name; name = next_text(name)) {
        const struct device *device = device_named(scheduler, name);
        if (device && fitting & device_bit(device->number))
            return device_bit(device->number);
    }
    return 0;
}

/* Whether it matches some loops, and earlier rules take them all. A last resort may be idle. */
static bool is_hidden(const struct scheduler *scheduler, const yoke_setting *rule,
                      const struct registry *loops)
{
    bool matches_any = false;
    for (int64_t i = 0; i < loops->count; i++) {
        const char *loop = registry_name(loops, i);
        if (!matches(rule, loop))
            continue;
        const yoke_setting *taker = rule_for(scheduler, loop);
        if (!taker || taker >= rule)
            return false;
        matches_any = true;
    }
    return matches_any && strcmp(first_text(rule, "loops")->text, "*") != 0;
}

static void check_names(const struct scheduler *scheduler, const struct registry *loops)
{
    for (const yoke_setting *rule = first_rule(scheduler); rule; rule = rule->next) {
        for (const yoke_setting *text = first_text(rule, "loops"); text; text = next_text(text))
            pattern_check(text, text->text, loops, scheduler->machine->warnings);
        if (!is_hidden(scheduler, rule, loops))
            continue;
        yoke_error warning = {"earlier rules take all the loops that this one matches"};
        yoke_setting_blame(rule, &warning);
        warn_user(scheduler->machine->warnings, "%s", warning.message);
    }
}

const struct policy rules_policy = {
    .name = "rules", .start = start, .allow = allow, .check_names = check_names};
