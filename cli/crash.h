/* A kernel that crashes ends the command with a message that names its loop, and status 1. */
#ifndef CLI_CRASH_H
#define CLI_CRASH_H

#include "cli/session.h"

/* Once the ranks have joined. A crash elsewhere goes on to the handler that there was before. If it
 * was within another library, such as a plugin, that is named first. */
void crash_catch(const struct session *session);

/* Before the engine closes. */
void crash_release(void);

#endif
