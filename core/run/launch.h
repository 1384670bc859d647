/* One launch that a call of a loop takes: some of its elements, on one device. */
#ifndef CORE_RUN_LAUNCH_H
#define CORE_RUN_LAUNCH_H

#include "core/run/postings.h"

/* Zeroed, it is not planned. It must not move once it is. */
struct launch {
    yoke_work work;
    yoke_schedule schedule;
    yoke_plan *handle;
    struct posting *posting;
    int64_t timings;
};

/* Gives it a schedule and the plugin's plan. It takes the work's kernel, name and bytes. */
yoke_status launch_plan(struct launch *launch, struct posting *posting, const struct loop *loop,
                        const struct boxes *boxes, yoke_error *error);

/* Its device must have done with it. */
void launch_forget(struct launch *launch);

/* Totals go to this part of their globals. `bindings` is scratch, with room for the arguments. */
yoke_status launch_issue(struct launch *launch, const struct loop *loop, int part,
                         yoke_binding *bindings);

#endif
