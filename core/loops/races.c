#include <inttypes.h>

#include "core/loops/footprint.h"

static yoke_status check_twins(const struct arg *a, const struct arg *b, yoke_error *error)
{
    const yoke_mode mode = a->form.mode;
    if (mode == b->form.mode && (mode == YOKE_READ || yoke_mode_reduces(mode)))
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "'%s' is changed and appears twice, as \"%s\" and \"%s\", so the loop could "
                     "race; use one argument, or put the result in another %s",
                     a->field->name, a->text, b->text, a->field->is_global ? "global" : "field");
}

struct collision {
    int64_t *reached_from; /* per position: 1 + the element, or 0 */
    bool is_found;
    int64_t target, first, second;
};

static void note_touch(const struct touch *touch, void *context)
{
    struct collision *collision = context;
    int64_t *from = &collision->reached_from[touch->position];
    if (*from && !collision->is_found)
        *collision = (struct collision){collision->reached_from, true, touch->target, *from - 1,
                                        touch->element};
    *from = 1 + touch->element;
}

static yoke_status find_collision(const struct loop *loop, const struct arg *arg,
                                  struct collision *collision, yoke_error *error)
{
    YOKE_TRY(ALLOCATE(collision->reached_from, arg->map->to->space.span, error));
    struct boxes boxes;
    const yoke_status status = selection_boxes(&loop->over, &boxes, error);
    for (int64_t i = 0; status == YOKE_OK && i < boxes.count; i++)
        footprint_walk((struct footprint){loop, arg, &boxes.items[i]}, note_touch, collision);
    free(boxes.items);
    free(collision->reached_from);
    return status;
}

static yoke_status check_targets(const struct loop *loop, const struct arg *arg, yoke_error *error)
{
    struct collision collision = {0};
    YOKE_TRY(find_collision(loop, arg, &collision, error));
    if (!collision.is_found)
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_INVALID,
                     "\"%s\" would race: map '%s' reaches element %" PRId64 " of '%s' twice, from "
                     "rows %" PRId64 " and %" PRId64 "; use inc, min or max",
                     arg->text, arg->map->name, collision.target, arg->map->to->name,
                     collision.first, collision.second);
}

yoke_status loop_check_races(const struct loop *loop, yoke_error *error)
{
    for (int i = 0; i < loop->arg_count; i++) {
        const struct arg *arg = &loop->args[i];
        if (arg->form.same_data != i)
            YOKE_TRY(check_twins(&loop->args[arg->form.same_data], arg, error));
    }
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->map && (arg->form.mode == YOKE_WRITE || arg->form.mode == YOKE_UPDATE))
            YOKE_TRY(check_targets(loop, arg, error));
    return YOKE_OK;
}
