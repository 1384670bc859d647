#include "core/engine/condition.h"

#include <math.h>

#include "core/base/numbers.h"
#include "core/data/cursor.h"
#include "core/data/field.h"
#include "core/spread/values.h"

static long double exactly(yoke_type type, const void *value)
{
    return type == YOKE_LONG ? (long double)*(const int64_t *)value : number_as_double(type, value);
}

static yoke_status parse_name(struct cursor *cursor, struct operand *operand)
{
    struct model *model = cursor->model;
    char name[NAME_LIMIT + 1];
    YOKE_TRY(cursor_name(cursor, name));
    const yoke_constant *constant = registry_lookup(&model->constants, name);
    const yoke_field *field = registry_lookup(&model->fields, name);
    if (constant && constant->length == YOKE_SCALAR && !(field && field->is_global)) {
        operand->value = exactly(constant->type, constant->values);
        ranks_note(model->ranks, "%s is %La", name, operand->value);
        return YOKE_OK;
    }
    return field_find_scalar(model, name, &operand->global);
}

static yoke_status parse_operand(struct cursor *cursor, struct operand *operand)
{
    cursor_peek(cursor);
    if (name_length(cursor->at))
        return parse_name(cursor, operand);
    char *end, *whole_end;
    const double real = number_parse(cursor->at, &end);
    const int64_t whole = strtoll(cursor->at, &whole_end, 10);
    if (end == cursor->at || !isfinite(real))
        return CURSOR_FAIL(cursor, "a global, a constant or a finite number");
    operand->value = whole_end == end && (double)whole == real ? (long double)whole : real;
    cursor->at = end;
    return YOKE_OK;
}

/* A float that was set to 0.1 must equal the 0.1 in a condition. */
static void round_like(struct operand *number, const struct operand *other)
{
    if (!number->global && other->global && other->global->store->array.type == YOKE_FLOAT)
        number->value = (float)number->value;
}

yoke_status condition_parse(struct model *model, const char *text, struct condition *condition)
{
    struct cursor cursor = {text, model};
    YOKE_TRY(arena_copy(&model->arena, text, &condition->text, model->error));
    YOKE_TRY(parse_operand(&cursor, &condition->left));
    condition->is_less = cursor_accept(&cursor, '<');
    if (!condition->is_less && !cursor_accept(&cursor, '>'))
        return CURSOR_FAIL(&cursor, "<, <=, > or >=");
    condition->allows_equal = cursor_accept(&cursor, '=');
    YOKE_TRY(parse_operand(&cursor, &condition->right));
    if (!condition->left.global && !condition->right.global)
        return YOKE_FAIL(model->error, YOKE_INVALID,
                         "neither side is a global, so it never changes");
    round_like(&condition->left, &condition->right);
    round_like(&condition->right, &condition->left);
    return cursor_end(&cursor);
}

static yoke_status refresh(struct operand *operand, yoke_error *error)
{
    union number number;
    if (!operand->global)
        return YOKE_OK;
    YOKE_TRY(values_read_all(operand->global->store, &number));
    operand->value = exactly(operand->global->store->array.type, &number);
    if (isnan(operand->value))
        return YOKE_FAIL(error, YOKE_FAILED, "'%s' is NaN", operand->global->name);
    return YOKE_OK;
}

yoke_status condition_test(struct condition *condition, bool *holds, yoke_error *error)
{
    YOKE_TRY(refresh(&condition->left, error));
    YOKE_TRY(refresh(&condition->right, error));
    const long double left = condition->left.value, right = condition->right.value;
    *holds = left == right ? condition->allows_equal : (left < right) == condition->is_less;
    return YOKE_OK;
}
