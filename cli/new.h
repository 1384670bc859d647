/* `yoke new`: a copy of one of the examples that lie in ../share/yoke from the command. */
#ifndef CLI_NEW_H
#define CLI_NEW_H

#include "cli/session.h"

/* Fills a folder that is new or empty, or lists the examples. A failure leaves nothing behind. */
yoke_status start_from_example(const struct session *session);

#endif
