#include "cli/conform/rules.h"

const struct rule *rule_at(int number)
{
    static const struct rule *const lists[] = {
        table_rules,   device_rules,   move_rules,    memory_rules, code_rules,
        loop_rules,    language_rules, order_rules,   extra_rules,  chain_rules,
        inspect_rules, engine_rules,   lifetime_rules};
    for (int i = 0; i < COUNT(lists); i++)
        for (const struct rule *rule = lists[i]; rule->id; rule++)
            if (number-- == 0)
                return rule;
    return NULL;
}

bool rule_depends_on(const struct rule *rule, const char *id)
{
    const struct rule *other;
    for (int i = 0; rule->needs && (other = rule_at(i)) != rule; i++)
        if (strcmp(other->id, rule->needs) == 0)
            return strcmp(other->id, id) == 0 || rule_depends_on(other, id);
    return false;
}
