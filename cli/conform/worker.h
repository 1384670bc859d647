/* The process that loads the plugin, and tries rules until one fails. */
#ifndef CLI_CONFORM_WORKER_H
#define CLI_CONFORM_WORKER_H

#include "cli/conform/rules.h"

/* Starts with the board's rule at hand. */
_Noreturn void worker_run(const struct subject *subject, const struct rule *const *rules, int count,
                          struct board *board);

#endif
