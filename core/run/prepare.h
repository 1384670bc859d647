/* From declarations to something that can be launched: lay out, place, compile, and move data in.
 */
#ifndef CORE_RUN_PREPARE_H
#define CORE_RUN_PREPARE_H

#include "core/launch/dispatcher.h"

/* Costs nothing if the step is prepared already. */
yoke_status prepare_step(yoke_step *step);

/* Fills the plan reports, and leaves the step as unprepared as it was. */
yoke_status prepare_explanation(yoke_step *step);

struct loop_list {
    struct dispatcher **items;
    int64_t count;
};

/* Lays the data out, and lists the loops under `step`, or all loops if it is NULL. The caller frees
 * the items, whatever happens. */
yoke_status prepare_loop_list(yoke_engine *engine, yoke_step *step, struct loop_list *loops);

#endif
