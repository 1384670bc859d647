#include "cli/duration.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum {
    MINUTE = 60,
    HOUR = 60 * MINUTE,
    DAY = 24 * HOUR
};

/* With no sign, and not in hexadecimal, where "d" would be a digit. */
static bool take_number(const char **text, double *number)
{
    char *end;
    if ((!isdigit((unsigned char)**text) && **text != '.') || strncasecmp(*text, "0x", 2) == 0)
        return false;
    *number = strtod(*text, &end);
    const bool has_digits = end != *text;
    *text = end;
    return has_digits;
}

/* Gives its seconds, or 0. */
static double take_unit(const char **text)
{
    static const struct {
        const char *word;
        double seconds;
    } units[] = {{"ms", 1e-3},     {"s", 1},           {"sec", 1},          {"secs", 1},
                 {"second", 1},    {"seconds", 1},     {"m", MINUTE},       {"min", MINUTE},
                 {"mins", MINUTE}, {"minute", MINUTE}, {"minutes", MINUTE}, {"h", HOUR},
                 {"hr", HOUR},     {"hrs", HOUR},      {"hour", HOUR},      {"hours", HOUR},
                 {"d", DAY},       {"day", DAY},       {"days", DAY}};
    const char *word = *text + strspn(*text, " ");
    size_t length = 0;
    while (isalpha((unsigned char)word[length]))
        length++;
    *text = word + length + strspn(word + length, " ");
    for (size_t i = 0; i < sizeof units / sizeof *units; i++)
        if (strlen(units[i].word) == length && strncasecmp(word, units[i].word, length) == 0)
            return units[i].seconds;
    return 0;
}

static bool parse_parts(const char *text, double *seconds)
{
    double number, last = INFINITY;
    for (*seconds = 0; take_number(&text, &number);) {
        const double unit = !*text && isinf(last) ? 1 : take_unit(&text);
        if (unit == 0 || unit >= last)
            return false;
        *seconds += number * unit;
        last = unit;
        if (!*text)
            return true;
    }
    return false;
}

static bool parse_clock(const char *text, double *seconds)
{
    double days = 0, part;
    const bool has_days = strchr(text, '-');
    if (has_days && (!take_number(&text, &days) || *text++ != '-'))
        return false;
    int count = 0;
    for (*seconds = 0; take_number(&text, &part); text++) {
        if (count++ > 0 && part >= 60)
            return false;
        *seconds = 60 * *seconds + part;
        if (*text == ':')
            continue;
        *seconds += days * DAY;
        return !*text && (count == 3 || (count == 2 && !has_days));
    }
    return false;
}

bool duration_parse(const char *text, double *seconds)
{
    return (strchr(text, ':') ? parse_clock : parse_parts)(text, seconds) && isfinite(*seconds);
}
