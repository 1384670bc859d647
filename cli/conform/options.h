/* Values that a plugin's keys may well not take. */
#ifndef CLI_CONFORM_OPTIONS_H
#define CLI_CONFORM_OPTIONS_H

#include "cli/conform/tested.h"

/* Has `attempt` call a slot with each such value of each key, in place of the user's: the keys for
 * `plan` if there is a loop, and else those for `open`. */
void options_try_odd(struct trial *trial, const char *loop,
                     yoke_status (*attempt)(struct trial *trial, const yoke_option *const *options,
                                            void *context),
                     void *context);

#endif
