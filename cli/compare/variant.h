/* A variant: its name, and the settings that this stands for. */
#ifndef CLI_COMPARE_VARIANT_H
#define CLI_COMPARE_VARIANT_H

#include "cli/session.h"

/* Refuses a name that is wrong whatever the machine. */
yoke_status variant_check_name(const char *name, yoke_error *error);

/* Gives a configured engine the variant's settings. */
yoke_status variant_apply(const char *name, const struct session *session);

/* The same, but a device that it names gets no loops, so that the devices start without it. */
yoke_status variant_apply_to_machine(const char *name, const struct session *session);

/* Once they have, refuses a device that is not among them, and `rules` where there are none. */
yoke_status variant_check_machine(const char *name, const struct session *session);

/* Text that is equal for engines whose settings differ only in how they schedule. It is the
 * caller's, and NULL if memory runs out. */
char *variant_problem(const yoke_engine *engine);

#endif
