/* A loop, with what each device needs to run it. */
#ifndef CORE_LAUNCH_DISPATCHER_H
#define CORE_LAUNCH_DISPATCHER_H

#include <stddef.h>

#include "core/engine/step.h"
#include "core/launch/split.h"
#include "core/loops/parts.h"
#include "core/spread/border.h"

/* Where a loop runs. A split that leaves all elements to one device runs there as a whole. */
struct site {
    int device;          /* a number, YOKE_SPLIT or YOKE_UNPLACED */
    struct split *split; /* NULL unless the policy gave shares */
};

struct dispatcher {
    yoke_step step;
    struct loop loop;
    yoke_binding *bindings;
    struct posting *postings;              /* by device number */
    struct launch (*launches)[PART_LIMIT]; /* of the whole loop, likewise */
    device_set declined;                   /* by their plugins */
    const char **refusals; /* the reasons, by device number; NULL until there is one */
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

/* The dispatcher is zero but for its step. */
yoke_status dispatcher_init(struct dispatcher *dispatcher, const struct loop *loop);

/* Drops all that holds for one layout. Its devices must have done with it. */
void dispatcher_forget(struct dispatcher *dispatcher);

/* Collective. Finds its needs under the present layout, and forgets plans made under another. */
yoke_status dispatcher_follow_layout(struct dispatcher *dispatcher);

/* Gets the whole loop ready on a device whose posting has a kernel, unless it is. */
yoke_status dispatcher_plan(struct dispatcher *dispatcher, int device);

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
    return (struct kernel_order){.name = loop->name,
                                 .unit = {loop->own_code ? loop->own_code : code,
                                          is_split ? &loop->split_signature : &loop->signature},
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
