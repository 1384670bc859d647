/* Stopping on request or at a time limit, all ranks between the same two steps. */
#ifndef CORE_RUN_STOP_H
#define CORE_RUN_STOP_H

#include "core/engine/engine.h"

/* Counts from now. INFINITY is no limit. */
yoke_status stop_set_time_limit(yoke_engine *engine, double seconds);

/* Gives YOKE_STOPPED at the boundary that the ranks agree on, and else passes it. All ranks must
 * come by the same boundaries, but they meet only if one of them wants to stop. */
yoke_status stop_or_pass(yoke_engine *engine);

/* Between passes. A GPU takes minutes of work in a moment, and a stop would come after all that. So
 * the host waits for it about twice a second. */
yoke_status stop_keep_pace(yoke_engine *engine);

/* Collective. Whether any rank wants to stop. */
yoke_status stop_is_due(yoke_engine *engine, bool *is_due);

/* Collective. Takes the causes of a stop away, and says whether a request was one of them. */
yoke_status stop_end(yoke_engine *engine, bool *was_requested);

#endif
