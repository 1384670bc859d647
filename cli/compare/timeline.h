/* A run's events, kept for its Gantt charts after its engine has closed. */
#ifndef CLI_COMPARE_TIMELINE_H
#define CLI_COMPARE_TIMELINE_H

#include "yoke.h"

/* What the events of all timelines are called. */
struct activity {
    char *name;
    yoke_track track;
    double weight; /* its shares of the timelines' lengths, added up */
};

struct activities {
    struct activity *items;
    int count;
};

struct bar {
    double start, seconds, bytes;
    int lane, activity;
    bool is_simulated;
};

enum {
    LANES_A_DEVICE = 3, /* as the tracks are numbered. The host's lane follows the last device's */
    TRACE_LIMIT = 1000000
};

/* The events on one clock. */
struct rhythm {
    double end;
    double steady_start, pass_seconds; /* both 0 if nothing repeats */
};

struct timeline {
    struct bar *bars;
    int64_t count;
    double end;
    bool is_cut;              /* the trace was full before the run ended */
    struct rhythm rhythms[2]; /* real, and simulated */
};

/* Real times count from `origin`, in seconds since the trace was started. The host's events are
 * real, so they are wanted only beside real devices. Gives false if memory runs out. */
bool timeline_take(struct timeline *timeline, const yoke_engine *engine, double origin,
                   bool wants_host, struct activities *activities);

/* The simulated one if it repeats: simulating sets the pace of any real device beside it. */
const struct rhythm *timeline_rhythm(const struct timeline *timeline);

void activities_free(struct activities *activities);

#endif
