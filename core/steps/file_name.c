#include "core/steps/file_name.h"

#include "core/base/numbers.h"
#include "core/data/cursor.h"
#include "core/data/field.h"
#include "core/spread/values.h"

static yoke_status read_value(struct cursor *cursor, char text[NUMBER_TEXT_SIZE])
{
    struct model *model = cursor->model;
    char name[NAME_LIMIT + 1];
    YOKE_TRY(cursor_name(cursor, name));
    const yoke_constant *constant = registry_lookup(&model->constants, name);
    if (constant && constant->length == YOKE_SCALAR && !registry_lookup(&model->fields, name)) {
        number_format(constant->type, constant->values, text);
        return YOKE_OK;
    }
    yoke_field *global;
    union number number;
    YOKE_TRY(field_find_scalar(model, name, &global));
    YOKE_TRY(values_read_all(global->store, &number));
    number_format(global->store->array.type, &number, text);
    return YOKE_OK;
}

static yoke_status read_braces(struct cursor *cursor, char text[NUMBER_TEXT_SIZE])
{
    int64_t width = 0;
    YOKE_TRY(read_value(cursor, text));
    if (cursor_accept(cursor, ':')) {
        YOKE_TRY(cursor_integer(cursor, &width));
        cursor_accept(cursor, 'd'); /* as Python's users write it */
    }
    if (width < 0 || width >= NUMBER_TEXT_SIZE)
        return YOKE_FAIL(cursor->model->error, YOKE_INVALID, "a width is below %d",
                         NUMBER_TEXT_SIZE);
    const int64_t zeros = width - (int64_t)strlen(text);
    if (zeros > 0 && *text != '-') {
        memmove(text + zeros, text, strlen(text) + 1);
        memset(text, '0', zeros);
    }
    return cursor_expect(cursor, '}');
}

yoke_status file_name_expand(struct model *model, const char *pattern, char path[PATH_MAX])
{
    struct cursor cursor = {pattern, model};
    if (!*pattern)
        return YOKE_FAIL(model->error, YOKE_INVALID, "the file name is empty");
    for (int length = 0; *cursor.at;) {
        char piece[NUMBER_TEXT_SIZE] = {*cursor.at++};
        if ((*piece == '{' || *piece == '}') && *cursor.at == *piece)
            cursor.at++;
        else if (*piece == '{')
            YOKE_TRY_IN(read_braces(&cursor, piece), model->error, "file name \"%s\"", pattern);
        length += snprintf(path + length, PATH_MAX - length, "%s", piece);
        if (length >= PATH_MAX)
            return YOKE_FAIL(model->error, YOKE_INVALID, "the file name \"%.80s...\" is too long",
                             pattern);
    }
    return YOKE_OK;
}

yoke_status file_name_keep(struct model *model, const char *pattern, const char **kept)
{
    char path[PATH_MAX];
    YOKE_TRY(file_name_expand(model, pattern, path));
    return arena_copy(&model->arena, pattern, kept, model->error);
}

yoke_status file_name_announce(const yoke_engine *engine, const char *path, yoke_status status)
{
    if (status == YOKE_OK && engine->ranks.rank == 0 && engine->output_listener)
        engine->output_listener(path, engine->output_context);
    return status;
}
