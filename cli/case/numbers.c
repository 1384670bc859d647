#include "cli/case/numbers.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>

enum {
    COUNT_LIMIT = 1 << 22
};

/* Without arrays to fill, these only count. */
static void add_real(struct numbers *numbers, double value)
{
    if (numbers->reals)
        numbers->reals[numbers->count] = value;
    numbers->is_real = true;
    numbers->count++;
}

static void add_integer(struct numbers *numbers, int64_t value)
{
    if (numbers->reals) {
        numbers->reals[numbers->count] = (double)value;
        numbers->integers[numbers->count] = value;
    }
    numbers->count++;
}

static yoke_status add_constant(struct reader *reader, const yoke_setting *name,
                                struct numbers *numbers)
{
    const yoke_constant *constant;
    if (!isalpha((unsigned char)*name->text) && *name->text != '_')
        return REFUSE(reader, name, "'%s' is not a number or a constant's name", name->text);
    if (blame(reader, name, yoke_find_constant(reader->engine, name->text, &constant)) != YOKE_OK) {
        yoke_error_append(reader->error, " (a number or a constant's name is wanted here)");
        return YOKE_INVALID;
    }
    numbers->is_list |= constant->length != YOKE_SCALAR;
    for (int64_t i = 0; i == 0 || i < constant->length; i++)
        if (constant->type == YOKE_DOUBLE)
            add_real(numbers, ((const double *)constant->values)[i]);
        else if (constant->type == YOKE_FLOAT)
            add_real(numbers, ((const float *)constant->values)[i]);
        else if (constant->type == YOKE_INT)
            add_integer(numbers, ((const int32_t *)constant->values)[i]);
        else
            add_integer(numbers, ((const int64_t *)constant->values)[i]);
    return YOKE_OK;
}

static yoke_status add_any(struct reader *reader, const yoke_setting *setting,
                           struct numbers *numbers);

static yoke_status add_list(struct reader *reader, const yoke_setting *list,
                            struct numbers *numbers)
{
    numbers->is_list = true;
    for (const yoke_setting *item = list->first; item; item = item->next) {
        const int64_t before = numbers->count;
        YOKE_TRY(add_any(reader, item, numbers));
        const int64_t length = numbers->count - before;
        if (numbers->count > COUNT_LIMIT)
            return REFUSE(reader, list, "more than %d numbers; load them from HDF5", COUNT_LIMIT);
        if (item->kind != YOKE_SETTING_TEXT && list->first->kind != YOKE_SETTING_TEXT &&
            (item->kind == YOKE_SETTING_LIST) != (list->first->kind == YOKE_SETTING_LIST))
            return REFUSE(reader, item, "give rows or bare numbers, not both");
        if (item->kind != YOKE_SETTING_LIST ||
            (item->first && item->first->kind == YOKE_SETTING_LIST))
            continue;
        if (numbers->row && length != numbers->row)
            return REFUSE(reader, item,
                          "this row has %" PRId64 " numbers, and those before it %" PRId64, length,
                          numbers->row);
        numbers->row = length;
    }
    return YOKE_OK;
}

static yoke_status add_any(struct reader *reader, const yoke_setting *setting,
                           struct numbers *numbers)
{
    if (setting->kind == YOKE_SETTING_LIST)
        return add_list(reader, setting, numbers);
    if (setting->kind == YOKE_SETTING_TEXT)
        return add_constant(reader, setting, numbers);
    if (setting->kind == YOKE_SETTING_INTEGER)
        add_integer(numbers, setting->integer);
    else if (setting->kind == YOKE_SETTING_REAL)
        add_real(numbers, setting->real);
    else
        return REFUSE(reader, setting, "expected a number or a constant's name");
    return YOKE_OK;
}

yoke_status read_numbers(struct reader *reader, const yoke_setting *setting,
                         struct numbers *numbers)
{
    struct numbers counted = {0};
    YOKE_TRY(add_any(reader, setting, &counted));
    *numbers = (struct numbers){.reals = reader_scratch(reader, counted.count, sizeof(double)),
                                .integers = reader_scratch(reader, counted.count, sizeof(int64_t))};
    return numbers->reals && numbers->integers ? add_any(reader, setting, numbers) : YOKE_NO_MEMORY;
}

yoke_status read_integers(struct reader *reader, const yoke_setting *setting,
                          struct numbers *numbers)
{
    YOKE_TRY(read_numbers(reader, setting, numbers));
    for (int64_t i = 0; numbers->is_real && i < numbers->count; i++) {
        const double value = numbers->reals[i];
        if (value != trunc(value) || fabs(value) >= 0x1p63)
            return REFUSE(reader, setting, "expected an integer of up to 64 bits, not %.15g",
                          value);
        if (numbers->integers[i] == 0)
            numbers->integers[i] = (int64_t)value;
    }
    numbers->is_real = false;
    return YOKE_OK;
}

yoke_status read_for_type(struct reader *reader, const yoke_setting *setting, yoke_type type,
                          struct numbers *numbers)
{
    return yoke_type_is_real(type) ? read_numbers(reader, setting, numbers)
                                   : read_integers(reader, setting, numbers);
}

yoke_status read_integer(struct reader *reader, const yoke_setting *setting, int64_t least,
                         int64_t most, int64_t *value)
{
    struct numbers numbers;
    if (!setting)
        return YOKE_OK;
    YOKE_TRY(read_integers(reader, setting, &numbers));
    if (numbers.is_list)
        return REFUSE(reader, setting, "expected one integer, not a list");
    *value = numbers.integers[0];
    if (*value < least || *value > most)
        return REFUSE(reader, setting, "expected at %s %" PRId64 ", not %" PRId64,
                      *value < least ? "least" : "most", *value < least ? least : most, *value);
    return YOKE_OK;
}

yoke_status read_reals(struct reader *reader, const yoke_setting *setting, int64_t count,
                       const double **values)
{
    struct numbers numbers = {0};
    if (setting)
        YOKE_TRY(read_numbers(reader, setting, &numbers));
    *values = numbers.reals;
    if (setting && numbers.count != count)
        return REFUSE(reader, setting, "expected %" PRId64 " number%s, not %" PRId64, count,
                      count == 1 ? "" : "s", numbers.count);
    return YOKE_OK;
}
