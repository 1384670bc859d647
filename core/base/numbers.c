#include "core/base/numbers.h"

#include <float.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdbool.h>
#include <stdlib.h>

/* The C library hands out one static object for this locale: it can't fail, and needs no freeing.
 */
static locale_t plain_locale(void)
{
    return newlocale(LC_ALL_MASK, "C", NULL);
}

double number_parse(const char *text, char **end)
{
    return strtod_l(text, end, plain_locale());
}

static int64_t as_long(yoke_type type, const void *value)
{
    return type == YOKE_INT ? *(const int32_t *)value : *(const int64_t *)value;
}

double number_as_double(yoke_type type, const void *value)
{
    if (!yoke_type_is_real(type))
        return (double)as_long(type, value);
    return type == YOKE_FLOAT ? *(const float *)value : *(const double *)value;
}

static void format_real(double value, bool single, char text[NUMBER_TEXT_SIZE])
{
    locale_t callers = uselocale(plain_locale());
    for (int digits = single ? FLT_DIG : DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        snprintf(text, NUMBER_TEXT_SIZE, "%.*g", digits, isnan(value) ? NAN : value);
        if ((single ? strtof(text, NULL) : strtod(text, NULL)) == value)
            break;
    }
    uselocale(callers);
}

char *number_format(yoke_type type, const void *value, char text[NUMBER_TEXT_SIZE])
{
    if (yoke_type_is_real(type))
        format_real(number_as_double(type, value), type == YOKE_FLOAT, text);
    else
        snprintf(text, NUMBER_TEXT_SIZE, "%" PRId64, as_long(type, value));
    return text;
}

static bool convert(yoke_type from_type, const void *from, yoke_type to_type, void *to)
{
    const double real = number_as_double(from_type, from);
    if (to_type == YOKE_DOUBLE) {
        *(double *)to = real;
        return true;
    }
    if (to_type == YOKE_FLOAT) {
        *(float *)to = (float)real;
        return isfinite(*(float *)to) || !isfinite(real);
    }
    if (yoke_type_is_real(from_type) && !(real == trunc(real) && real >= -0x1p63 && real < 0x1p63))
        return false;
    const int64_t whole = yoke_type_is_real(from_type) ? (int64_t)real : as_long(from_type, from);
    if (to_type == YOKE_LONG)
        *(int64_t *)to = whole;
    else
        *(int32_t *)to = (int32_t)whole;
    return as_long(to_type, to) == whole;
}

yoke_status numbers_convert_part(yoke_type from_type, const void *from, yoke_type to_type, void *to,
                                 int64_t first, int64_t count, yoke_error *error)
{
    const size_t from_size = yoke_type_size(from_type), to_size = yoke_type_size(to_type);
    if (from_type == to_type && count > 0)
        memcpy(to, from, count * to_size);
    for (int64_t i = 0; from_type != to_type && i < count; i++) {
        const void *value = (const char *)from + i * from_size;
        char text[NUMBER_TEXT_SIZE];
        if (convert(from_type, value, to_type, (char *)to + i * to_size))
            continue;
        yoke_error_set(error, "%s does not fit the type %s", number_format(from_type, value, text),
                       yoke_type_name(to_type));
        if (first + count > 1)
            yoke_error_append(error, " (value number %" PRId64 ")", first + i);
        return YOKE_INVALID;
    }
    return YOKE_OK;
}

yoke_status numbers_convert(yoke_type from_type, const void *from, yoke_type to_type, void *to,
                            int64_t count, yoke_error *error)
{
    return numbers_convert_part(from_type, from, to_type, to, 0, count, error);
}
