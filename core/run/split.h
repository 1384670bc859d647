/* A loop shared among devices. Each launches its inner elements while the seam's values travel, and
 * then the rest. Coherence moves what is lacking, so nothing else crosses. */
#ifndef CORE_RUN_SPLIT_H
#define CORE_RUN_SPLIT_H

#include "core/loops/needs.h"
#include "core/loops/portions.h"
#include "core/run/launch.h"
#include "core/spread/border.h"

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

/* For a caller that enters and leaves the border itself. */
yoke_status split_launch_within_border(struct split *split);

yoke_status split_launch(struct split *split, struct border *border);

#endif
