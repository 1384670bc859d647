/* Reading the rules of a schedule. */
#ifndef SCHEDULER_RULES_H
#define SCHEDULER_RULES_H

#include "yoke_policy.h"

static inline const yoke_setting *first_rule(const yoke_machine *machine)
{
    const yoke_setting *rules = yoke_setting_member(machine->schedule, "rules");
    return rules ? rules->first : NULL;
}

/* A rule's `loops` and `on` are each one text, or a list of them. NULL if there is none. */
static inline const yoke_setting *first_text(const yoke_setting *rule, const char *key)
{
    const yoke_setting *texts = yoke_setting_member(rule, key);
    return texts && texts->kind == YOKE_SETTING_LIST ? texts->first : texts;
}

static inline const yoke_setting *next_text(const yoke_setting *text)
{
    return text->name ? NULL : text->next;
}

bool rule_matches(const yoke_setting *rule, const char *loop);

/* The first that matches and has a device, or NULL. */
const yoke_setting *rule_for(const yoke_machine *machine, const char *loop);

#endif
