/* `yoke plan`: where each loop would run, and why. */
#ifndef CLI_PLAN_H
#define CLI_PLAN_H

#include "cli/session.h"

yoke_status plan(const struct session *session);

#endif
