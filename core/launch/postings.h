/* A loop on each device: its kernels, its cost and its report. */
#ifndef CORE_LAUNCH_POSTINGS_H
#define CORE_LAUNCH_POSTINGS_H

#include "core/engine/engine.h"
#include "core/loops/loop.h"

struct posting {
    yoke_engine *engine;
    struct device *device;
    yoke_kernel *kernel, *split_kernel; /* NULL until they are needed */
    struct identity identity;           /* of the code, when the first of them was obtained */
    struct cost cost;
    bool is_awaited; /* the loop has moved here, perhaps only to be measured */
    yoke_loop_report report;
    /* Launches whose time has yet to show in the report, if the device tells no timings. */
    struct backlog {
        double launches, bytes, reported;
    } backlog;
};

static inline bool posting_has_kernel(const struct posting *posting)
{
    return posting->kernel || posting->split_kernel;
}

/* One for each device, with the costs that earlier runs have left. */
yoke_status postings_create(yoke_engine *engine, const struct loop *loop, struct posting **created);

/* Takes a kernel that has just been obtained, for whole launches or for split ones. Mostly it
 * serves both. */
void posting_take_kernel(struct posting *posting, const struct loop *loop, yoke_kernel *kernel,
                         bool is_split);

/* Adds a call to the report. */
yoke_status posting_count(struct posting *posting, double bytes);

#endif
