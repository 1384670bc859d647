#include "cli/compare/printed.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "cli/session.h"
#include "yoke_settings.h"

/* About the root of each type's epsilon: half of the digits must agree. */
#define DOUBLE_TOLERANCE 1e-8
#define FLOAT_TOLERANCE 3e-4

/* What is known of a printed name. */
struct series {
    struct series *next;
    bool is_real;
    double scale;
    char name[];
};

struct check {
    yoke_engine *engine;
    const char *text, *expected; /* what is still to read */
    int64_t line;
    struct series *all;
    struct agreement *agreement;
    yoke_error *error;
};

static bool has_floats(yoke_engine *engine, const char *section)
{
    const yoke_setting *group = yoke_setting_member(yoke_settings(engine), section);
    yoke_field *field;
    for (const yoke_setting *member = group ? group->first : NULL; member; member = member->next)
        if (yoke_find_field(engine, member->name, &field) == YOKE_OK &&
            yoke_field_type(field) == YOKE_FLOAT)
            return true;
    return false;
}

double printed_usual_tolerance(yoke_engine *engine)
{
    return has_floats(engine, "fields") || has_floats(engine, "globals") ? FLOAT_TOLERANCE
                                                                         : DOUBLE_TOLERANCE;
}

/* NULL if memory runs out. */
static struct series *series_named(struct check *check, const char *name, size_t length)
{
    for (struct series *series = check->all; series; series = series->next)
        if (strncmp(series->name, name, length) == 0 && !series->name[length])
            return series;
    struct series *series = calloc(1, sizeof *series + length + 1);
    if (!series)
        return NULL;
    memcpy(series->name, name, length);
    yoke_field *field;
    series->is_real = yoke_find_field(check->engine, series->name, &field) == YOKE_OK &&
                      yoke_type_is_real(yoke_field_type(field));
    series->next = check->all;
    return check->all = series;
}

static int value_length(const char *text)
{
    return (int)strcspn(text, ", \n");
}

/* Takes in all the values that follow a name, so that the small ones are measured by the large. */
static void widen_scale(struct series *series, const char *values)
{
    do {
        const double size = fabs(strtod(values, NULL));
        series->scale = isfinite(size) ? fmax(series->scale, size) : series->scale;
        values += value_length(values);
    } while (*values++ == ',');
}

static bool values_agree(struct check *check, const struct series *series)
{
    const int length = value_length(check->text);
    if (length == value_length(check->expected) &&
        strncmp(check->text, check->expected, length) == 0)
        return true;
    if (!series->is_real)
        return false;
    const double gap = fabs(strtod(check->text, NULL) - strtod(check->expected, NULL));
    if (gap <= check->agreement->tolerance * series->scale)
        return true;
    const bool is_near_zero = gap <= check->agreement->tolerance * LEAST_SCALE;
    check->agreement->near_zero += is_near_zero;
    return is_near_zero;
}

static yoke_status refuse_value(struct check *check, const char *name, int64_t index)
{
    yoke_error_set(check->error, "line %" PRId64 " has %s", check->line, name);
    if (index > 0 || check->text[value_length(check->text)] == ',')
        yoke_error_append(check->error, "[%" PRId64 "]", index);
    yoke_error_append(check->error, "=%.*s, not %.*s", value_length(check->text), check->text,
                      value_length(check->expected), check->expected);
    return YOKE_FAILED;
}

/* Reads "name=1,2,3" and the space or the end of line after it. */
static yoke_status check_item(struct check *check)
{
    const size_t length = strcspn(check->expected, "=");
    if (strncmp(check->text, check->expected, length + 1) != 0)
        return YOKE_FAIL(check->error, YOKE_FAILED, "line %" PRId64 " has %.*s in place of %.*s",
                         check->line, (int)strcspn(check->text, "="), check->text, (int)length,
                         check->expected);
    struct series *series = series_named(check, check->text, length);
    if (!series)
        return OUT_OF_MEMORY(check->error);
    check->text += length;
    check->expected += length;
    widen_scale(series, check->expected + 1);
    for (int64_t index = 0; *check->text == '=' || *check->text == ','; index++) {
        check->text++, check->expected++;
        if (!values_agree(check, series))
            return refuse_value(check, series->name, index);
        check->agreement->values++;
        check->text += value_length(check->text);
        check->expected += value_length(check->expected);
        if (*check->text != *check->expected)
            return YOKE_FAIL(
                check->error, YOKE_FAILED, "line %" PRId64 " has %s values after %s=", check->line,
                *check->text == ',' || *check->expected == '\n' ? "more" : "fewer", series->name);
    }
    check->line += *check->text == '\n';
    check->text++, check->expected++;
    return YOKE_OK;
}

static yoke_status check_all(struct check *check)
{
    while (*check->text && *check->expected)
        YOKE_TRY(check_item(check));
    if (*check->text || *check->expected)
        return YOKE_FAIL(check->error, YOKE_FAILED, "line %" PRId64 " is %s", check->line,
                         *check->text ? "one too many" : "missing");
    return YOKE_OK;
}

yoke_status printed_check(yoke_engine *engine, const char *text, const char *expected,
                          struct agreement *agreement, yoke_error *error)
{
    struct check check = {engine, text, expected, 1, NULL, agreement, error};
    const yoke_status status = check_all(&check);
    for (struct series *first; (first = check.all); free(first))
        check.all = first->next;
    return status;
}
