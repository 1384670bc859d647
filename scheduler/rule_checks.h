/* What is wrong with a schedule's rules, or looks so. */
#ifndef SCHEDULER_RULE_CHECKS_H
#define SCHEDULER_RULE_CHECKS_H

#include "core/devices/machine.h"

yoke_status rules_check(const yoke_machine *view, const struct machine *machine);

/* Warns of each rule that none of these loops comes to. */
void rules_check_names(const yoke_machine *view, const struct registry *loops,
                       const struct warnings *warnings);

#endif
