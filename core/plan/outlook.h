/* What is about to run, as a policy is asked about it. */
#ifndef CORE_PLAN_OUTLOOK_H
#define CORE_PLAN_OUTLOOK_H

#include "core/launch/dispatcher.h"
#include "core/plan/planner.h"

/* It must not move. */
struct outlook {
    yoke_sequence sequence;
    yoke_engine *engine;
    const struct frame *frame;
    yoke_step cycle; /* the host's own repeat around all that; it may have no passes */
    struct dispatcher **loops;
    yoke_placement *placements;
    struct site *sites;
    double steps_left; /* that forecasts may yet play */
    struct arena arena;
};

/* The sequence has the loops that are ahead, and any `others`. Call outlook_close whatever happens.
 */
yoke_status outlook_open(struct outlook *outlook, yoke_engine *engine, const struct frame *frame,
                         bool has_cycle, struct dispatcher *const *others, int64_t count);
void outlook_close(struct outlook *outlook);

/* Before a policy sees the loop's view. */
void outlook_update_uses(struct dispatcher *dispatcher);

/* Has this instance of the policy fill the placements, if it plans. */
yoke_status outlook_plan(struct outlook *outlook, void *state);

/* How many passes a repeat with a condition is expected to need. */
int64_t outlook_usual_passes(const yoke_step *repeat);

/* How many more passes a repeat is expected to make. */
int64_t outlook_passes(const yoke_step *repeat, int64_t done);

static inline struct outlook *outlook_of(const yoke_sequence *sequence)
{
    return (struct outlook *)sequence;
}

#endif
