/* `yoke conform`: holds a plugin to the rules of yoke_plugin.h. */
#ifndef CLI_CONFORM_CONFORM_H
#define CLI_CONFORM_CONFORM_H

#include "cli/session.h"

/* A broken rule is YOKE_FAILED. */
yoke_status conform(const struct session *session);

#endif
