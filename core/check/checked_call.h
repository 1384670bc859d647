/* One call of a loop in a run with `check`: on the inspector, on its real device, and compared. */
#ifndef CORE_CHECK_CHECKED_CALL_H
#define CORE_CHECK_CHECKED_CALL_H

#include "core/launch/dispatcher.h"

/* Collective. The loop's site is settled. */
yoke_status checked_call(struct dispatcher *dispatcher, int64_t pass);

#endif
