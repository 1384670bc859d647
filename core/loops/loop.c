#include "core/loops/loop.h"

#include "core/data/code.h"
#include "core/data/share.h"

static yoke_status parse_args(struct model *model, const char *text, struct loop *loop)
{
    struct cursor cursor = {text, model};
    if (list_capacity(text) > ARG_LIMIT)
        return YOKE_FAIL(model->error, YOKE_INVALID, "a loop has at most %d arguments", ARG_LIMIT);
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, loop->args, list_capacity(text), model->error));
    if (!cursor_peek(&cursor))
        return YOKE_OK;
    do {
        struct arg *arg = &loop->args[loop->arg_count++];
        cursor_peek(&cursor);
        YOKE_TRY(arena_format(&model->arena, &arg->text, model->error, "%.*s",
                              (int)strcspn(cursor.at, ","), cursor.at));
        YOKE_TRY_IN(arg_parse(&cursor, loop, arg), model->error, "argument \"%s\"", arg->text);
    } while (cursor_accept(&cursor, ','));
    return YOKE_OK;
}

static yoke_status check_private_size(const struct loop *loop, yoke_error *error)
{
    int64_t values = 0;
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->field)
            values +=
                (arg->form.access == YOKE_MAPPED ? arg->form.slots : 1) * arg->data->array.dim;
    if (values > PRIVATE_VALUE_LIMIT)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "its arguments hold more than the limit of %d values for one element",
                         PRIVATE_VALUE_LIMIT);
    return YOKE_OK;
}

static void find_twins(struct loop *loop, int i)
{
    struct arg *arg = &loop->args[i];
    arg->form.same_data = arg->form.same_map = i;
    for (int earlier = i - 1; earlier >= 0; earlier--) {
        if (arg->field && arg->field == loop->args[earlier].field)
            arg->form.same_data = earlier;
        if (arg->map && arg->map == loop->args[earlier].map)
            arg->form.same_map = earlier;
    }
}

yoke_status loop_sign(struct loop *loop, struct arena *arena, yoke_error *error)
{
    const yoke_arg **forms;
    YOKE_TRY(ARENA_ALLOCATE(arena, forms, 2L * loop->arg_count, error));
    for (int i = 0; i < loop->arg_count; i++) {
        find_twins(loop, i);
        forms[i] = &loop->args[i].form;
        forms[loop->arg_count + i] = &loop->args[i].split_form;
        if (forms[i]->mode != YOKE_READ)
            loop->args[i].data->is_changed = true;
    }
    loop->signature.arg_count = loop->arg_count;
    loop->signature.args = forms;
    memcpy(loop->signature.step, loop->over.slice.step, sizeof loop->signature.step);
    loop->split_signature = loop->signature;
    loop->split_signature.args = forms + loop->arg_count;
    return YOKE_OK;
}

yoke_status loop_declare(struct model *model, const char *name, const char *over,
                         const char *kernel, const char *args, struct loop *loop)
{
    yoke_error *error = model->error;
    YOKE_TRY(arena_copy(&model->arena, name, &loop->name, error));
    YOKE_TRY(arena_copy(&model->arena, kernel ? kernel : name, &loop->signature.kernel, error));
    YOKE_TRY(check_c_name(loop->signature.kernel, "kernel", error));
    YOKE_TRY_IN(selection_parse(model, over, &loop->over), error, "over \"%s\"", over);
    loop->signature.space = over ? &loop->over.set->space : NULL;
    YOKE_TRY(parse_args(model, args ? args : "", loop));
    YOKE_TRY(check_private_size(loop, error));
    YOKE_TRY(loop_sign(loop, &model->arena, error));
    return loop_check_races(model, loop);
}

int loop_first_with_targets(const struct loop *loop, const struct arg *arg)
{
    for (int i = 0; i < loop->arg_count; i++)
        if (loop->args[i].map == arg->map &&
            loop->args[i].form.first_slot == arg->form.first_slot &&
            loop->args[i].form.slots == arg->form.slots)
            return i;
    return -1;
}

bool loop_reduces_through_map(const struct loop *loop, const struct store *store)
{
    for (const struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++)
        if (arg->data == store && arg->map && yoke_mode_reduces(arg->form.mode))
            return true;
    return false;
}

/* A reproducible run rounds every total on the host, so that devices need not agree on how. */
static void choose_partials(struct loop *loop, struct arg *total)
{
    yoke_arg *form = &total->form;
    const bool is_reproducible =
        model_is_reproducible(total->field->model) && !loop_runs_once(loop);
    loop->has_partials |= is_reproducible;
    form->is_exact = is_reproducible && yoke_type_is_real(form->data->type) &&
                     (form->mode == YOKE_SUM || form->mode == YOKE_INC);
    total->split_form = *form;
    total->split_form.is_widened = form->data->type == YOKE_FLOAT && !form->is_exact;
    form->is_widened = total->split_form.is_widened && loop->has_partials;
}

/* In a renumbered set a position says nothing, so `index` reads the numbers like a field. In any
 * other, a rank's coordinates count from the corner of its share. */
void loop_follow_layout(struct loop *loop)
{
    const struct set *set = loop->over.set;
    loop->has_partials = set->share;
    for (struct arg *arg = loop->args; arg < loop->args + loop->arg_count; arg++) {
        if (!arg->field) {
            arg->data = set->element_at ? set->numbers : set->share ? set->share->corner : NULL;
            arg->form.access = set->element_at ? YOKE_DIRECT : YOKE_INDEX;
            arg->form.data = arg->data ? &arg->data->array : NULL;
        }
        if (arg_is_total(arg))
            choose_partials(loop, arg);
        else
            arg->split_form = arg->form;
    }
}
