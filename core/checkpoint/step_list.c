#include "core/checkpoint/step_list.h"

static void add(struct step_list *list, yoke_step *step)
{
    if (list->places[step->number] > 0)
        return;
    for (const struct child *child = step_holds_steps(step) ? step->first : NULL; child;
         child = child->next)
        add(list, child->step);
    list->items[list->count++] = step;
    list->places[step->number] = list->count;
}

yoke_status step_list_make(yoke_engine *engine, yoke_step *program, struct step_list *list)
{
    const int64_t most = program ? engine->last_step->number + 1 : 0;
    *list = (struct step_list){0};
    YOKE_TRY(ALLOCATE(list->items, most, &engine->error));
    YOKE_TRY(ALLOCATE(list->places, most, &engine->error));
    if (program)
        add(list, program);
    return YOKE_OK;
}

void step_list_free(struct step_list *list)
{
    free(list->items);
    free(list->places);
}
