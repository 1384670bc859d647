/* A loop as a step: it keeps what each device needs to run it, and launches it. */
#ifndef CORE_RUN_DISPATCHER_H
#define CORE_RUN_DISPATCHER_H

#include <stddef.h>

#include "core/loops/needs.h"
#include "core/run/step.h"

/* The loop on one device. */
struct plan {
    yoke_work work; /* its kernel is NULL until it is planned */
    yoke_schedule schedule;
    yoke_plan *handle;
    yoke_loop_report report;
};

struct dispatcher {
    yoke_step step;
    struct loop loop;
    const yoke_signature *signature; /* the loop's, as a list of one */
    yoke_binding *bindings;
    struct plan *plans; /* by device number */

    /* These hold for one layout. */
    int64_t layout;
    struct loop_needs needs;
    double bytes;       /* of one call */
    device_set allowed; /* none until it is placed */
    device_set ran_out; /* of memory, although it should have fitted */
};

yoke_status dispatcher_create(yoke_engine *engine, const char *name, const char *over,
                              const char *kernel, const char *args, yoke_step **step);

/* Finds its needs under the present layout, and forgets plans made under another. */
yoke_status dispatcher_follow_layout(struct dispatcher *dispatcher);

yoke_status dispatcher_plan(struct dispatcher *dispatcher, const struct device *device,
                            yoke_kernel *kernel);

void dispatcher_forget(struct dispatcher *dispatcher);

static inline struct kernel_order dispatcher_order(const struct dispatcher *dispatcher,
                                                   const yoke_code *code)
{
    return (struct kernel_order){dispatcher->loop.name, {code, 1, &dispatcher->signature}, NULL};
}

static inline struct dispatcher *dispatcher_of(struct loop *loop)
{
    return (struct dispatcher *)((char *)loop - offsetof(struct dispatcher, loop));
}

#endif
