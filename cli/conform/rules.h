/* The rules that a plugin must keep, in the order in which they are tried. */
#ifndef CLI_CONFORM_RULES_H
#define CLI_CONFORM_RULES_H

#include "cli/conform/trial.h"

struct rule {
    const char *id; /* users' scripts name it, so it stays */
    void (*test)(struct trial *trial);
    const char *needs; /* an earlier rule, without which this one would tell nothing new */
    const char *sentence;
};

/* Each list ends with a NULL id. */
extern const struct rule table_rules[], device_rules[], memory_rules[], move_rules[], code_rules[],
    loop_rules[], language_rules[], order_rules[], extra_rules[], chain_rules[], inspect_rules[],
    lifetime_rules[], engine_rules[];

/* Past the last is NULL. */
const struct rule *rule_at(int number);

/* Directly or through others. */
bool rule_depends_on(const struct rule *rule, const char *id);

#endif
