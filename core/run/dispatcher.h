/* A loop as a step: it keeps what each device needs to run it, and launches it. */
#ifndef CORE_RUN_DISPATCHER_H
#define CORE_RUN_DISPATCHER_H

#include <stddef.h>

#include "core/loops/parts.h"
#include "core/run/split.h"
#include "core/run/step.h"

/* Where a loop runs. A split that leaves all elements to one device runs there as a whole. */
struct site {
    int device;          /* a number, YOKE_SPLIT or YOKE_UNPLACED */
    struct split *split; /* NULL unless the policy gave shares */
};

struct dispatcher {
    yoke_step step;
    struct loop loop;
    const yoke_signature *signatures[2]; /* the loop's and its splits', each as a list of one */
    yoke_binding *bindings;
    struct posting *postings;              /* by device number */
    struct launch (*launches)[PART_LIMIT]; /* of the whole loop, likewise */
    int64_t calls;
    int number; /* in the last outlook that listed it */

    /* These hold for one layout. */
    int64_t layout;
    struct loop_needs needs;
    struct parts parts;
    struct border border;
    yoke_loop view; /* for policies; nothing is `fitting` until it is admitted */
    yoke_use *uses;
    struct site site;
    struct split *splits;            /* that have been asked for, the latest first */
    device_set unfit;                /* of which the user has been told */
    struct examination *examination; /* NULL until it is checked */
};

yoke_status dispatcher_create(yoke_engine *engine, const char *name, const char *over,
                              const char *kernel, const char *args, yoke_step **step);

/* The same for a loop that has been made already. It may have the name of the one it serves. */
yoke_status dispatcher_adopt(yoke_engine *engine, const struct loop *loop, yoke_step **step);

/* Collective. Finds its needs under the present layout, and forgets plans made under another. */
yoke_status dispatcher_follow_layout(struct dispatcher *dispatcher);

/* Before a policy sees its view. */
void dispatcher_update_uses(struct dispatcher *dispatcher);

/* Gets the whole loop ready on a device whose posting has a kernel, unless it is. */
yoke_status dispatcher_plan(struct dispatcher *dispatcher, int device);

/* The device through which the call whose site is settled deals with other ranks. */
struct device *dispatcher_gateway(const struct dispatcher *dispatcher);

/* Launches that call, for a caller that enters and leaves the border itself. */
yoke_status dispatcher_launch_within_border(struct dispatcher *dispatcher);

static inline const char *loop_users_name(const struct loop *loop)
{
    return loop->serves ? loop->serves->name : loop->name;
}

static inline double dispatcher_part_bytes(const struct dispatcher *dispatcher, int part)
{
    const struct parts *parts = &dispatcher->parts;
    return dispatcher->view.bytes * (parts->count > 1 ? (double)parts->boxes[part].elements /
                                                            (double)dispatcher->view.elements
                                                      : 1);
}

/* The launches into which its totals are divided at this site; 0 if they are whole. */
static inline int dispatcher_part_count(const struct dispatcher *dispatcher,
                                        const struct site *site)
{
    return site->device == YOKE_SPLIT      ? site->split->part_count
           : dispatcher->loop.has_partials ? dispatcher->parts.count
                                           : 0;
}

static inline struct kernel_order dispatcher_order(const struct dispatcher *dispatcher,
                                                   const yoke_code *code, bool is_split)
{
    const struct loop *loop = &dispatcher->loop;
    return (struct kernel_order){
        .name = loop->name,
        .unit = {loop->own_code ? loop->own_code : code, 1, &dispatcher->signatures[is_split]},
        .users_code = loop->serves ? code : NULL};
}

static inline struct dispatcher *dispatcher_of(struct loop *loop)
{
    return (struct dispatcher *)((char *)loop - offsetof(struct dispatcher, loop));
}

static inline struct dispatcher *dispatcher_of_view(const yoke_loop *view)
{
    return (struct dispatcher *)((char *)view - offsetof(struct dispatcher, view));
}

static inline device_set site_devices(const struct site *site)
{
    return site->device == YOKE_SPLIT      ? site->split->devices
           : site->device == YOKE_UNPLACED ? 0
                                           : device_bit(site->device);
}

#endif
