/* Where a run stands in the steps that the user has declared. */
#ifndef CORE_ENGINE_POSITION_H
#define CORE_ENGINE_POSITION_H

#include "yoke.h"

/* Where a run stands in a step: before some children of a pass, or after a pass of a repeat. */
struct frame {
    const struct child *next;
    const yoke_step *repeat; /* or NULL */
    int64_t pass;
    const struct frame *outer;
};

/* In one sequence or repeat. */
struct level {
    int64_t pass; /* of a repeat, whose counter has been set; 0 in a sequence */
    int64_t done; /* the children that are behind it */
};

/* The first level is the program's. Each further one is in the next child of the one before. */
struct position {
    yoke_step *program; /* NULL if there is no position */
    struct level *levels;
    int64_t depth, capacity;
};

/* Both keep the levels in the program's engine. A position may be used again and again. */
yoke_status position_add(struct position *position, struct level level);

/* Just before the step that is being run in this frame, or just after it. */
yoke_status position_take(struct position *position, yoke_step *program, const struct frame *frame,
                          bool is_after);

/* The step that holds this level, which the levels before must lead to. */
yoke_step *position_step(const struct position *position, int64_t level);

#endif
