/* `yoke compare`: one case under several variants. */
#ifndef CLI_COMPARE_COMPARE_H
#define CLI_COMPARE_COMPARE_H

#include "cli/session.h"

/* The session's own engine runs nothing. It keeps the ranks in step between the runs' engines. */
yoke_status compare(const struct session *session);

#endif
