/* A loop as a step: it keeps what each device needs to run it, and launches it. */
#ifndef CORE_RUN_DISPATCHER_H
#define CORE_RUN_DISPATCHER_H

#include <stddef.h>

#include "core/loops/parts.h"
#include "core/run/step.h"
#include "core/spread/border.h"

/* The loop on one device. */
struct plan {
    yoke_kernel *kernel; /* NULL until it is planned */
    struct planned_part {
        yoke_work work;
        yoke_schedule schedule;
        yoke_plan *handle;
    } parts[PART_LIMIT];
    yoke_loop_report report;
};

struct dispatcher {
    yoke_step step;
    struct loop loop;
    const yoke_signature *signature; /* the loop's, as a list of one */
    const yoke_code *own_code;       /* in place of the user's; such a loop is prepared alone */
    yoke_binding *bindings;
    struct plan *plans; /* by device number */

    /* These hold for one layout. */
    int64_t layout;
    struct loop_needs needs;
    struct parts parts;
    struct border border;
    double bytes;       /* of one call */
    device_set allowed; /* none until it is placed */
    device_set ran_out; /* of memory, although it should have fitted */
};

yoke_status dispatcher_create(yoke_engine *engine, const char *name, const char *over,
                              const char *kernel, const char *args, yoke_step **step);

/* Collective. Finds its needs under the present layout, and forgets plans made under another. */
yoke_status dispatcher_follow_layout(struct dispatcher *dispatcher);

yoke_status dispatcher_plan(struct dispatcher *dispatcher, const struct device *device,
                            yoke_kernel *kernel);

static inline struct kernel_order dispatcher_order(const struct dispatcher *dispatcher,
                                                   const yoke_code *code)
{
    return (struct kernel_order){
        dispatcher->loop.name,
        {dispatcher->own_code ? dispatcher->own_code : code, 1, &dispatcher->signature},
        NULL};
}

static inline struct dispatcher *dispatcher_of(struct loop *loop)
{
    return (struct dispatcher *)((char *)loop - offsetof(struct dispatcher, loop));
}

#endif
