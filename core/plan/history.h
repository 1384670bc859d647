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
    int64_t count;                    /* under the present layout */
    int64_t layout;
};

static inline void history_add(struct history *history, yoke_step *step)
{
    history->steps[history->count++ % HISTORY_LENGTH] = step;
}

struct cycle {
    int length; /* 0 if nothing repeats */
    int64_t passes;
};

/* `steps` gets those of one pass, beginning with the one that is expected next. */
struct cycle history_cycle(const struct history *history, yoke_step *steps[HISTORY_LENGTH]);

#endif
