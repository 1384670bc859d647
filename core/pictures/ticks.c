#include "core/pictures/ticks.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

static double magnitude(struct interval interval)
{
    return fmax(fabs(interval.low), fabs(interval.high));
}

struct interval interval_widen(struct interval interval)
{
    const double tiny = 1e-300, size = magnitude(interval);
    if (interval.low > interval.high)
        return (struct interval){0, 1};
    if (interval_half_width(interval) > fmax(1e-14 * size, tiny))
        return interval;
    const double margin = size > 100 * tiny ? size / 10 : 1;
    return (struct interval){fmax(interval.low - margin, -DBL_MAX),
                             fmin(interval.high + margin, DBL_MAX)};
}

/* Writes digits * 10^power in units of 10^unit. Integers know no rounding errors and no locale. */
static void write_label(struct tick *tick, int64_t digits, int power, int unit)
{
    char *text = tick->label;
    const char *end = text + sizeof tick->label;
    const int64_t shift = llround(pow(10, abs(power - unit)));
    if (power >= unit || digits == 0)
        text += snprintf(text, end - text, "%" PRId64, digits * shift);
    else
        text += snprintf(text, end - text, "%s%jd.%0*jd", digits < 0 ? "-" : "",
                         imaxabs(digits) / shift, unit - power, imaxabs(digits) % shift);
    if (unit != 0 && digits != 0)
        snprintf(text, end - text, "e%d", unit);
}

struct ticks ticks_choose(struct interval interval, int steps)
{
    const double slack = 1e-9; /* keeps a tick that rounding has put just beyond an end */
    steps = steps < 3 ? 3 : steps < TICKS_MOST ? steps : TICKS_MOST - 1;
    const double least_step = interval_half_width(interval) / steps * 2 * (1 - slack);
    const int power = (int)floor(log10(least_step) + log10(2));
    const double leading = least_step / pow(10, power);
    const int factor = leading <= 1 ? 1 : leading <= 2 ? 2 : 5;
    const double step = factor * pow(10, power);
    const int order = (int)floor(log10(magnitude(interval)));
    const int64_t last = (int64_t)floor(interval.high / step + slack);

    struct ticks ticks = {0};
    for (int64_t k = (int64_t)ceil(interval.low / step - slack);
         k <= last && ticks.count < TICKS_MOST; k++) {
        struct tick *tick = &ticks.at[ticks.count++];
        tick->fraction = fmin(fmax(interval_fraction(interval, (double)k * step), 0), 1);
        write_label(tick, k * factor, power, order < -3 || order > 5 ? order : 0);
    }
    return ticks;
}
