/* A loop shared among devices, as stages: each one's inner elements, and those at the seam. */
#ifndef CORE_LAUNCH_SPLIT_H
#define CORE_LAUNCH_SPLIT_H

#include "core/launch/launch.h"
#include "core/loops/needs.h"
#include "core/loops/portions.h"

struct stage {
    struct posting *posting;
    enum role role;
    int part; /* of the totals */
    struct loop_needs needs;
    double bytes;
    struct launch launch;
};

/* It holds for one layout. */
struct split {
    struct cuts cuts;
    double shares[DEVICE_LIMIT]; /* as the policy gave them */
    device_set devices;          /* that have a stage */
    struct stage *stages;        /* in the order of launching; none is empty */
    int count, inner_count, part_count;
    struct split *next;
};

/* Divides the loop that `whole` is of. There is a posting for each device. */
yoke_status split_create(const struct loop_needs *whole, struct posting *postings,
                         const double *shares, struct split **created);

/* Its devices must have done with it. */
void split_free(struct split *split);

/* The postings must have their split kernels. It costs little once it has been done. */
yoke_status split_plan(struct split *split, yoke_binding *bindings, yoke_error *error);

/* `full` gets the device that fails. */
yoke_status split_reserve(const struct split *split, struct memory *memory, struct device **full);

/* The device that deals with other ranks. */
struct device *split_gateway(const struct split *split);

#endif
