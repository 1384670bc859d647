/* Has worker processes try the rules, and outlives any that crashes, exits or hangs. This process
 * never loads the plugin, so each worker starts its runtime afresh. */
#ifndef CLI_CONFORM_SUPERVISOR_H
#define CLI_CONFORM_SUPERVISOR_H

#include "cli/conform/rules.h"

struct suite {
    struct subject subject;
    const struct rule **rules;
    int count;
    double time_limit; /* seconds for one call of a slot */
    /* Hears of each rule in turn. */
    void (*listener)(struct suite *suite, const struct board *board, int rule);
};

/* Broken rules are no failure here. */
yoke_status supervise(struct suite *suite, yoke_error *error);

#endif
