/* The steps that the host has run lately. A program that repeats them in a loop of its own is taken
 * to go on for as long again. */
#ifndef CORE_PLAN_HISTORY_H
#define CORE_PLAN_HISTORY_H

#include "yoke.h"

enum {
    HISTORY_LENGTH = 256
};

struct history {
    yoke_step *steps[HISTORY_LENGTH]; /* a ring */
    int64_t count;                    /* since it was last cleared */
};

static inline void history_add(struct history *history, yoke_step *step)
{
    history->steps[history->count++ % HISTORY_LENGTH] = step;
}

/* 1 is the latest. */
static inline yoke_step *history_step(const struct history *history, int64_t age)
{
    return history->steps[(uint64_t)(history->count - age) % HISTORY_LENGTH];
}

struct cycle {
    int period; /* 0 if there is none */
    int64_t passes;
};

struct cycle history_cycle(const struct history *history);

#endif
