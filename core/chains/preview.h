/* A step's work in the order in which it will come, with each repeat's typical passes standing for
 * all. It shows ahead of time which groups the fuser will meet. */
#ifndef CORE_CHAINS_PREVIEW_H
#define CORE_CHAINS_PREVIEW_H

#include "core/fusion/group.h"
#include "core/launch/dispatcher.h"

struct visit {
    yoke_step
        *step; /* a repeat stands for the setting of its counter, or the test of its `until` */
    bool is_test;
    double calls;

    /* Of a loop. */
    const struct device *device;     /* NULL if it is split, or may run anywhere */
    const struct store *wraps;       /* a periodic field that is wrapped just before it, or NULL */
    const struct visit *wrap_awaits; /* the last loop that uses those values until then, or NULL */
    struct foreseen *group;
    bool joins;                   /* the group of the loop before */
    const struct visit *ended_by; /* what follows the last of a group, or NULL */
    struct obstacle obstacle;     /* to that, if it is a loop that could be fused at all */
};

struct foreseen {
    struct group group;
    const struct device *device;
    double calls;
    bool is_due; /* for a kernel */
};

struct preview {
    struct visit *visits;
    struct foreseen *groups;
    int visit_count, group_count;
};

/* A policy that places each call may go anywhere. */
static inline bool sites_are_settled(const yoke_engine *engine)
{
    return !engine->scheduler.policy.place || engine->machine.devices.count == 1;
}

typedef const struct device *device_finder(const struct dispatcher *loop, const void *context);

/* Call preview_free whatever happens. */
yoke_status preview_make(yoke_step *step, device_finder *find_device, const void *context,
                         struct preview *preview);
void preview_free(struct preview *preview);

static inline bool visit_is_loop(const struct visit *visit)
{
    return visit->step->kind == STEP_LOOP;
}

static inline const struct loop *visit_loop(const struct visit *visit)
{
    return &((const struct dispatcher *)visit->step)->loop;
}

/* Where the values that a store has after the visit were before it, which differs at a swap. */
static inline const struct store *store_before(const struct visit *visit, const struct store *store)
{
    const yoke_step *swap = visit->step;
    for (int i = 0; swap->kind == STEP_SWAP && i < swap->field_count; i++)
        if (swap->fields[i]->store == store)
            return swap->fields[(i + 1) % swap->field_count]->store;
    return store;
}

#endif
