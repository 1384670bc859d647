/* A program's steps as the user declared them, each once, and each after those that it holds. */
#ifndef CORE_CHECKPOINT_STEP_LIST_H
#define CORE_CHECKPOINT_STEP_LIST_H

#include "core/engine/step.h"

struct step_list {
    yoke_step **items;
    int64_t count;
    int64_t *places; /* in the list, counted from 1, by the steps' numbers */
};

/* A NULL program has no steps. Free the list whatever happens. */
yoke_status step_list_make(yoke_engine *engine, yoke_step *program, struct step_list *list);
void step_list_free(struct step_list *list);

static inline int64_t step_list_place(const struct step_list *list, const yoke_step *step)
{
    return list->places[step->number] - 1;
}

#endif
