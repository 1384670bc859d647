/* Plays an outlook on the shadow. A repeat is played for a few passes, and the rest is reckoned
 * from the last of them. */
#ifndef CORE_PLAN_FORECAST_H
#define CORE_PLAN_FORECAST_H

#include "core/plan/outlook.h"

struct forecast {
    struct outlook *outlook;
    yoke_supposition supposition;
    /* Unless NULL, it is asked before each call, and may change the loop's site in the outlook. */
    yoke_status (*before_call)(struct dispatcher *dispatcher, void *context);
    void *context;
    yoke_status status;
    int64_t steps;
};

/* With the loops at the outlook's sites. The shadow must have its size. */
double forecast_play(struct forecast *forecast);

/* As yoke_forecast. */
double forecast_placements(struct outlook *outlook, const yoke_placement *placements,
                           yoke_supposition supposition);

/* As yoke_fetch_seconds. */
double forecast_fetch(struct dispatcher *dispatcher, int device);

#endif
