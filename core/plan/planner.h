/* What an engine keeps between one planning and the next. */
#ifndef CORE_PLAN_PLANNER_H
#define CORE_PLAN_PLANNER_H

#include "core/plan/history.h"
#include "core/plan/shadow.h"

struct planner {
    bool adapts;        /* its policy plans, and loops are free to change devices */
    bool any_adapts;    /* on some rank */
    bool is_modelled;   /* all devices are, so planning takes none of their time */
    bool is_rehearsing; /* the shadow stands for the memory */
    struct history history;
    struct shadow shadow;
    int64_t beats, watched_until; /* passes and runs; the last is that of a new plan */
    int64_t reviewed;             /* the beat of the last review */
    double started, spent;        /* wall seconds; the second on reviews */
    yoke_plan_report *reports;
    int64_t report_count;
    struct arena report_texts;
};

#endif
