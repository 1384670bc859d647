/* Settings that are numbers, with or without a unit. */
#include <ctype.h>
#include <math.h>
#include <strings.h>

#include "core/base/numbers.h"
#include "core/config/settings.h"

struct unit {
    const char *name;
    double size;
};

static const struct unit byte_units[] = {
    {"", 1},         {"B", 1},        {"kB", 1e3},     {"MB", 1e6},     {"GB", 1e9}, {"TB", 1e12},
    {"KiB", 0x1p10}, {"MiB", 0x1p20}, {"GiB", 0x1p30}, {"TiB", 0x1p40}, {0}};

/* Micro is written as u, as the micro sign, or as the Greek letter. */
static const struct unit time_units[] = {
    {"", 1},           {"s", 1},          {"ms", 1e-3}, {"us", 1e-6},
    {"\u00b5s", 1e-6}, {"\u03bcs", 1e-6}, {"ns", 1e-9}, {0}};

/* The value of the constant that a text names, or else the setting itself. */
static const yoke_setting *follow_name(const yoke_setting *setting)
{
    const yoke_setting *root = setting_root(setting);
    const yoke_setting *named =
        setting->text ? yoke_setting_member(yoke_setting_member(root, "constants"), setting->text)
                      : NULL;
    const yoke_setting *value = yoke_setting_member(named, "value");
    return value ? value : named ? named : setting;
}

yoke_status setting_integer(const yoke_setting *setting, int64_t *value, yoke_error *error)
{
    const yoke_setting *number = follow_name(setting);
    *value = number->integer;
    if (number->kind == YOKE_SETTING_INTEGER ||
        (number->kind == YOKE_SETTING_REAL &&
         numbers_convert(YOKE_DOUBLE, &number->real, YOKE_LONG, value, 1, error) == YOKE_OK))
        return YOKE_OK;
    return SETTING_FAIL(setting, error,
                        "expected an integer, or the name of a constant that is one");
}

/* NaN if it is none. */
static double plain_number(const yoke_setting *setting)
{
    const yoke_setting *number = follow_name(setting);
    return number->kind == YOKE_SETTING_INTEGER ? (double)number->integer
           : number->kind == YOKE_SETTING_REAL  ? number->real
                                                : NAN;
}

yoke_status setting_real(const yoke_setting *setting, double *value, yoke_error *error)
{
    *value = plain_number(setting);
    if (isfinite(*value))
        return YOKE_OK;
    return SETTING_FAIL(setting, error, "expected a number, or the name of a constant that is one");
}

/* A plain number, or text with one of the units and then the ending. NaN if it is neither. */
static double quantity(const yoke_setting *setting, const struct unit *units, const char *ending)
{
    char *given = NULL;
    const double number = setting->text ? number_parse(setting->text, &given) : 0;
    if (given == setting->text)
        return plain_number(setting);
    given += strspn(given, " \t");
    /* "Gb" may mean bits. */
    if (isupper((unsigned char)*given) && strchr(given, 'b'))
        return NAN;
    for (const struct unit *unit = units; unit->name; unit++) {
        const size_t length = strlen(unit->name);
        if (strncasecmp(given, unit->name, length) == 0 && strcasecmp(given + length, ending) == 0)
            return number * unit->size;
    }
    return NAN;
}

yoke_status setting_seconds(const yoke_setting *setting, double *seconds, yoke_error *error)
{
    *seconds = quantity(setting, time_units, "");
    if (*seconds >= 0 && isfinite(*seconds))
        return YOKE_OK;
    return SETTING_FAIL(setting, error, "expected a time, such as \"5 us\"");
}

yoke_status setting_rate(const yoke_setting *setting, double *rate, yoke_error *error)
{
    *rate = quantity(setting, byte_units, "/s");
    if (*rate > 0 && isfinite(*rate))
        return YOKE_OK;
    return SETTING_FAIL(setting, error,
                        "expected a rate in bytes, above zero, such as \"25 GB/s\"");
}

yoke_status setting_bytes(const yoke_setting *setting, int64_t *bytes, yoke_error *error)
{
    const double value = quantity(setting, byte_units, "");
    if (!(value >= 0 && value < 0x1p62))
        return SETTING_FAIL(setting, error, "expected a size, such as \"512 MiB\"");
    *bytes = (int64_t)value;
    return YOKE_OK;
}
