#include "cli/units.h"

#include <stdio.h>

/* `units` rise by thousands, from that of `value`. */
static struct quantity scaled(double value, const char *const units[4])
{
    struct quantity quantity;
    int unit = 0;
    for (; unit < 3 && value >= 999.95; unit++)
        value /= 1e3;
    snprintf(quantity.text, sizeof quantity.text, value < 9999.5 ? "%.4g %s" : "%.0f %s", value,
             units[unit]);
    return quantity;
}

struct quantity as_seconds(double seconds)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    return seconds == 0 ? (struct quantity){"0 s"} : scaled(seconds * 1e9, units);
}

struct quantity as_bytes(double bytes)
{
    static const char *const units[] = {"bytes", "kB", "MB", "GB"};
    return scaled(bytes, units);
}
