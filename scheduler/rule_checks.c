#include "scheduler/rule_checks.h"

#include <math.h>

#include "core/config/settings.h"
#include "scheduler/rules.h"

static yoke_status check_texts(const yoke_setting *rule, const char *key, yoke_error *error)
{
    if (!first_text(rule, key))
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

/* A rule may name a device that this machine lacks, as long as it names another. */
static yoke_status check_device(const struct machine *machine, const yoke_setting *place,
                                const char *name, bool names_any)
{
    yoke_error *error = machine->error;
    if (is_known(machine, name) || registry_find(&machine->devices, name, error))
        return YOKE_OK;
    yoke_setting_blame(place, error);
    if (!names_any)
        return YOKE_INVALID;
    if (machine->settings || !registry_lookup(&machine->plugins.found, name))
        warn_user(machine->warnings, "%s", error->message);
    return YOKE_OK;
}

static yoke_status check_on(const struct machine *machine, const yoke_setting *rule)
{
    bool names_any = false;
    YOKE_TRY(check_texts(rule, "on", machine->error));
    for (const yoke_setting *name = first_text(rule, "on"); name; name = next_text(name))
        names_any |= is_known(machine, name->text);
    for (const yoke_setting *name = first_text(rule, "on"); name; name = next_text(name))
        YOKE_TRY(check_device(machine, name, name->text, names_any));
    return YOKE_OK;
}

/* A misspelt name would silently change the other shares, so only a missing device may be named. */
static yoke_status check_split(const struct machine *machine, const yoke_setting *split)
{
    yoke_error *error = machine->error;
    double share, sum = 0;
    for (const yoke_setting *given = split->kind == YOKE_SETTING_GROUP ? split->first : NULL; given;
         given = given->next) {
        YOKE_TRY(setting_real(given, &share, error));
        if (share < 0)
            return SETTING_FAIL(given, error, "a share cannot be below zero");
        YOKE_TRY(check_device(machine, given, given->name,
                              !machine->settings &&
                                  registry_lookup(&machine->plugins.found, given->name)));
        sum += share;
    }
    if (!(sum > 0 && isfinite(sum)))
        return SETTING_FAIL(split, error,
                            "expected shares by device, as in { gpu = 0.9; cpu = 0.1; }");
    return YOKE_OK;
}

yoke_status rules_check(const yoke_machine *view, const struct machine *machine)
{
    static const char *const keys[] = {"loops", "on", "split", NULL};
    yoke_error *error = machine->error;
    const yoke_setting *rules;
    YOKE_TRY(setting_optional(view->schedule, "rules", YOKE_SETTING_LIST, &rules, error));
    for (const yoke_setting *rule = first_rule(view); rule; rule = rule->next) {
        const yoke_setting *split = yoke_setting_member(rule, "split");
        YOKE_TRY(yoke_setting_check_keys(rule, keys, error));
        YOKE_TRY(check_texts(rule, "loops", error));
        if (split && yoke_setting_member(rule, "on"))
            return SETTING_FAIL(rule, error, "a rule takes 'on' or 'split', not both");
        YOKE_TRY(split ? check_split(machine, split) : check_on(machine, rule));
    }
    return YOKE_OK;
}

/* Whether it matches some loops, and earlier rules take them all. A last resort may be idle. */
static bool is_hidden(const yoke_machine *view, const yoke_setting *rule,
                      const struct registry *loops)
{
    bool matches_any = false;
    for (int64_t i = 0; i < loops->count; i++) {
        const char *loop = registry_name(loops, i);
        if (!rule_matches(rule, loop))
            continue;
        const yoke_setting *taker = rule_for(view, loop);
        if (!taker || taker >= rule)
            return false;
        matches_any = true;
    }
    return matches_any && strcmp(first_text(rule, "loops")->text, "*") != 0;
}

static void check_pattern(const yoke_setting *pattern, const struct registry *loops,
                          const struct warnings *warnings)
{
    yoke_error warning;
    if (check_whole_loop(pattern->text, &warning) == YOKE_OK) {
        pattern_check(pattern, pattern->text, loops, warnings);
        return;
    }
    yoke_setting_blame(pattern, &warning);
    warn_user(warnings, "%s", warning.message);
}

void rules_check_names(const yoke_machine *view, const struct registry *loops,
                       const struct warnings *warnings)
{
    for (const yoke_setting *rule = first_rule(view); rule; rule = rule->next) {
        for (const yoke_setting *text = first_text(rule, "loops"); text; text = next_text(text))
            check_pattern(text, loops, warnings);
        if (!is_hidden(view, rule, loops))
            continue;
        yoke_error warning = {"earlier rules take all the loops that this one matches"};
        yoke_setting_blame(rule, &warning);
        warn_user(warnings, "%s", warning.message);
    }
}
