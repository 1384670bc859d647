#include "core/checkpoint/bookmark.h"

#include <inttypes.h>

static json_t *pair(int64_t first, int64_t second)
{
    return json_pack("[II]", (json_int_t)first, (json_int_t)second);
}

static int64_t half(const json_t *pairs, size_t number, size_t which)
{
    return json_integer_value(json_array_get(json_array_get(pairs, number), which));
}

yoke_status bookmark_put(const struct position *position, const struct step_list *steps,
                         json_t *manifest, yoke_error *error)
{
    json_t *levels = json_array();
    YOKE_TRY(json_put(manifest, "position", levels, error));
    for (int64_t i = 0; position->program && i < position->depth; i++)
        YOKE_TRY(
            json_push(levels, pair(position->levels[i].pass, position->levels[i].done), error));
    json_t *repeats = json_array();
    YOKE_TRY(json_put(manifest, "ran_out", repeats, error));
    for (int64_t i = 0; i < steps->count; i++)
        if (steps->items[i]->ran_out >= 0)
            YOKE_TRY(json_push(repeats, pair(i, steps->items[i]->ran_out), error));
    return YOKE_OK;
}

static bool is_within(const yoke_step *step, struct level level)
{
    return step && step_holds_steps(step) && (step->kind == STEP_REPEAT) == (level.pass > 0) &&
           level.pass >= 0 && level.done >= 0 &&
           (level.done == 0 || step_child(step, level.done - 1));
}

yoke_status bookmark_find(const json_t *manifest, struct position *position, yoke_error *error)
{
    const json_t *levels = json_object_get(manifest, "position");
    const yoke_step *step = position->program;
    for (size_t i = 0; i < json_array_size(levels); i++) {
        const struct level level = {half(levels, i, 0), half(levels, i, 1)};
        if (!is_within(step, level))
            return YOKE_FAIL(error, YOKE_INVALID, "it is damaged: its position leads nowhere");
        if (level.pass > step->passes)
            return YOKE_FAIL(error, YOKE_INVALID,
                             "it was written in pass %" PRId64 " of a repeat that has only %" PRId64
                             " in this case",
                             level.pass, step->passes);
        YOKE_TRY(position_add(position, level));
        const struct child *next = step_child(step, level.done);
        step = next ? next->step : NULL;
    }
    return YOKE_OK;
}

/* A walk over the steps that are behind a position and in no repeat. */
struct review {
    const char *path;
    struct position way;      /* to the step at hand */
    struct position reopened; /* in the last repeat, if it can go on; else without a program */
    const yoke_step *repeat;  /* that one */
};

static void warn_too_late(const yoke_step *repeat, const char *path)
{
    warn_user(&repeat->engine->warnings,
              "%s: a repeat had ended after %" PRId64 " passes, and other steps have run since; "
              "that it has %" PRId64 " now comes too late",
              path, repeat->ran_out, repeat->passes);
}

static void note_change(struct review *review)
{
    if (review->reopened.program)
        warn_too_late(review->repeat, review->path);
    review->reopened.program = NULL;
}

static yoke_status note_repeat(struct review *review, const yoke_step *repeat)
{
    note_change(review);
    if (repeat->ran_out > repeat->passes)
        warn_too_late(repeat, review->path);
    if (repeat->ran_out < 0 || repeat->ran_out >= repeat->passes)
        return YOKE_OK;
    review->repeat = repeat;
    review->reopened.program = review->way.program;
    review->reopened.depth = 0;
    for (int64_t i = 0; i < review->way.depth; i++)
        YOKE_TRY(position_add(&review->reopened, review->way.levels[i]));
    struct level end = {repeat->ran_out, 0};
    for (const struct child *child = repeat->first; child; child = child->next)
        end.done++;
    return end.pass > 0 ? position_add(&review->reopened, end) : YOKE_OK;
}

/* Leaves the way at the child after the first `count`. */
static yoke_status review_children(struct review *review, const yoke_step *sequence, int64_t count)
{
    const int64_t level = review->way.depth;
    YOKE_TRY(position_add(&review->way, (struct level){0, 0}));
    for (const struct child *child = sequence->first;
         child && review->way.levels[level].done < count; child = child->next) {
        const yoke_step *step = child->step;
        if (step->kind == STEP_REPEAT)
            YOKE_TRY(note_repeat(review, step));
        else if (step_holds_steps(step))
            YOKE_TRY(review_children(review, step, INT64_MAX));
        else if (step->kind != STEP_OUTPUT)
            note_change(review);
        review->way.depth = level + 1;
        review->way.levels[level].done++;
    }
    return YOKE_OK;
}

static yoke_status reopen(struct position *position, const char *path)
{
    struct review review = {path, .way.program = position->program};
    int64_t level = 0;
    for (; level < position->depth && position->levels[level].pass == 0; level++)
        YOKE_TRY(
            review_children(&review, position_step(position, level), position->levels[level].done));
    if (level < position->depth)
        note_change(&review);
    if (review.reopened.program)
        *position = review.reopened;
    return YOKE_OK;
}

yoke_status bookmark_follow(const json_t *manifest, const struct step_list *steps, const char *path,
                            struct position *position)
{
    const json_t *repeats = json_object_get(manifest, "ran_out");
    for (int64_t i = 0; i < steps->count; i++)
        steps->items[i]->ran_out = -1;
    for (size_t i = 0; i < json_array_size(repeats); i++)
        if (half(repeats, i, 0) >= 0 && half(repeats, i, 0) < steps->count)
            steps->items[half(repeats, i, 0)]->ran_out = half(repeats, i, 1);
    return reopen(position, path);
}
