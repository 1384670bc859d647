/* A loop as a step: it keeps what each device needs to run it, and launches it. */
#ifndef CORE_RUN_DISPATCHER_H
#define CORE_RUN_DISPATCHER_H

#include <stddef.h>

#include "core/loops/loop.h"
#include "core/run/step.h"

/* The loop on one device, under one layout. */
struct plan {
    struct device *device;
    int64_t layout;
    yoke_kernel *kernel;
    yoke_schedule schedule;
    double bytes; /* of one call */
    struct plan *next;
};

struct dispatcher {
    yoke_step step;
    struct loop loop;
    const yoke_signature *signature; /* the loop's, as a list of one */
    struct plan *plans;              /* the first is the one in use */
    yoke_binding *bindings;
    yoke_loop_report report;
};

yoke_status dispatcher_create(yoke_engine *engine, const char *name, const char *over,
                              const char *kernel, const char *args, yoke_step **step);

/* Picks the plan for this device, if there is one and it still holds. */
bool dispatcher_select(struct dispatcher *dispatcher, const struct device *device);

/* Makes and picks a plan. */
yoke_status dispatcher_plan(struct dispatcher *dispatcher, struct device *device,
                            yoke_kernel *kernel);

void dispatcher_forget(struct dispatcher *dispatcher);

static inline struct dispatcher *dispatcher_of(struct loop *loop)
{
    return (struct dispatcher *)((char *)loop - offsetof(struct dispatcher, loop));
}

#endif
