/* One call of a loop whose site is settled: its data is fetched, its halos are exchanged, and its
 * launches are handed over. */
#ifndef CORE_CALLS_CALL_H
#define CORE_CALLS_CALL_H

#include "core/launch/dispatcher.h"

yoke_status call_launch(struct dispatcher *dispatcher);

/* The same, for a caller that enters and leaves the border itself. */
yoke_status call_launch_within_border(struct dispatcher *dispatcher);

/* The device through which it deals with other ranks. */
struct device *call_gateway(const struct dispatcher *dispatcher);

#endif
