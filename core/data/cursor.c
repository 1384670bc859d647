#include "core/data/cursor.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>

#include "core/base/numbers.h"

char cursor_peek(struct cursor *cursor)
{
    while (isspace((unsigned char)*cursor->at))
        cursor->at++;
    return *cursor->at;
}

bool cursor_accept(struct cursor *cursor, char mark)
{
    const bool is_next = cursor_peek(cursor) == mark;
    cursor->at += is_next;
    return is_next;
}

void cursor_complain(struct cursor *cursor, const char *what)
{
    if (cursor_peek(cursor))
        yoke_error_set(cursor->model->error, "expected %s at \"%.40s\"", what, cursor->at);
    else
        yoke_error_set(cursor->model->error, "expected %s at the end", what);
}

yoke_status cursor_expect(struct cursor *cursor, char mark)
{
    const char quoted[] = {'\'', mark, '\'', '\0'};
    return cursor_accept(cursor, mark) ? YOKE_OK : CURSOR_FAIL(cursor, quoted);
}

yoke_status cursor_end(struct cursor *cursor)
{
    return cursor_peek(cursor) ? CURSOR_FAIL(cursor, "nothing more") : YOKE_OK;
}

yoke_status cursor_name(struct cursor *cursor, char name[NAME_LIMIT + 1])
{
    cursor_peek(cursor);
    const size_t length = name_length(cursor->at);
    if (length == 0)
        return CURSOR_FAIL(cursor, "a name");
    if (length > NAME_LIMIT)
        return YOKE_FAIL(cursor->model->error, YOKE_INVALID,
                         "the name \"%.40s...\" has more than %d characters", cursor->at,
                         NAME_LIMIT);
    snprintf(name, NAME_LIMIT + 1, "%.*s", (int)length, cursor->at);
    cursor->at += length;
    return YOKE_OK;
}

yoke_status cursor_field(struct cursor *cursor, yoke_field **field)
{
    char name[NAME_LIMIT + 1];
    YOKE_TRY(cursor_name(cursor, name));
    return FIND(&cursor->model->fields, name, *field, cursor->model->error);
}

static yoke_status read_constant(struct cursor *cursor, int64_t *value)
{
    yoke_error *error = cursor->model->error;
    char name[NAME_LIMIT + 1];
    const yoke_constant *constant;
    YOKE_TRY(cursor_name(cursor, name));
    if (strchr(name, '-'))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "there is no arithmetic in '%s'; give a number or a constant", name);
    YOKE_TRY(FIND(&cursor->model->constants, name, constant, error));
    if (constant->length != YOKE_SCALAR)
        return YOKE_FAIL(error, YOKE_INVALID, "the constant '%s' is an array, not one number",
                         name);
    YOKE_TRY_IN(numbers_convert(constant->type, constant->values, YOKE_LONG, value, 1, error),
                error, "constant '%s'", name);
    ranks_note(cursor->model->ranks, "%s is %" PRId64, name, *value);
    return YOKE_OK;
}

static yoke_status read_digits(struct cursor *cursor, int64_t *value)
{
    char *end;
    errno = 0;
    *value = strtoll(cursor->at, &end, 10);
    if (!isdigit((unsigned char)*cursor->at) || errno)
        return CURSOR_FAIL(cursor, "an integer of up to 64 bits");
    cursor->at = end;
    return YOKE_OK;
}

yoke_status cursor_integer(struct cursor *cursor, int64_t *value)
{
    const bool is_negative = !cursor_accept(cursor, '+') && cursor_accept(cursor, '-');
    cursor_peek(cursor);
    YOKE_TRY(name_length(cursor->at) ? read_constant(cursor, value) : read_digits(cursor, value));
    /* Callers may negate it in turn. */
    if (*value == INT64_MIN)
        ++*value;
    *value = is_negative ? -*value : *value;
    return YOKE_OK;
}

int list_capacity(const char *text)
{
    int capacity = 1;
    for (; *text && capacity < INT32_MAX; text++)
        capacity += *text == ',';
    return capacity;
}

yoke_status parse_fields(struct model *model, const char *text, yoke_field ***fields, int *count)
{
    struct cursor cursor = {text, model};
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, *fields, list_capacity(text), model->error));
    *count = 0;
    do
        YOKE_TRY(cursor_field(&cursor, &(*fields)[(*count)++]));
    while (cursor_accept(&cursor, ','));
    return cursor_end(&cursor);
}
