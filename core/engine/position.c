#include "core/engine/position.h"

#include "core/engine/step.h"

yoke_status position_add(struct position *position, struct level level)
{
    yoke_engine *engine = position->program->engine;
    if (position->depth == position->capacity) {
        const int64_t capacity = 2 * position->capacity + 4;
        struct level *levels;
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, levels, capacity, &engine->error));
        for (int64_t i = 0; i < position->depth; i++)
            levels[i] = position->levels[i];
        position->levels = levels;
        position->capacity = capacity;
    }
    position->levels[position->depth++] = level;
    return YOKE_OK;
}

/* `step` comes as the program, and goes as the child that is being run in the frame. */
static yoke_status add_levels(struct position *position, const struct frame *frame,
                              const yoke_step **step)
{
    if (!frame)
        return YOKE_OK;
    YOKE_TRY(add_levels(position, frame->outer, step));
    if (frame->repeat)
        return YOKE_OK;
    struct level level = {(*step)->kind == STEP_REPEAT ? frame->pass : 0, -1};
    for (const struct child *child = (*step)->first; child != frame->next; child = child->next) {
        *step = child->step;
        level.done++;
    }
    return position_add(position, level);
}

yoke_status position_take(struct position *position, yoke_step *program, const struct frame *frame,
                          bool is_after)
{
    position->program = program;
    position->depth = 0;
    const yoke_status status = add_levels(position, frame, &(const yoke_step *){program});
    if (status != YOKE_OK)
        position->program = NULL;
    else if (position->depth > 0)
        position->levels[position->depth - 1].done += is_after;
    return status;
}

yoke_step *position_step(const struct position *position, int64_t level)
{
    yoke_step *step = position->program;
    for (int64_t i = 0; i < level; i++)
        step = step_child(step, position->levels[i].done)->step;
    return step;
}
