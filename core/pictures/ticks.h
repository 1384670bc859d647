/* Intervals of numbers, and round numbers to mark them with. */
#ifndef CORE_PICTURES_TICKS_H
#define CORE_PICTURES_TICKS_H

#include <math.h>

enum {
    TICKS_MOST = 12
};

struct interval {
    double low, high;
};

#define INTERVAL_EMPTY ((struct interval){INFINITY, -INFINITY})

struct ticks {
    int count;
    struct tick {
        double fraction; /* of the way along the interval */
        char label[48];
    } at[TICKS_MOST];
};

/* Widens an interval that is empty, or too narrow for its ends to be told apart. */
struct interval interval_widen(struct interval interval);

/* Passes over a value that is not finite. */
static inline struct interval interval_include(struct interval interval, double value)
{
    if (!isfinite(value))
        return interval;
    return (struct interval){value < interval.low ? value : interval.low,
                             value > interval.high ? value : interval.high};
}

/* In halves, because the width itself may overflow. */
static inline double interval_half_width(struct interval interval)
{
    return interval.high / 2 - interval.low / 2;
}

static inline double interval_fraction(struct interval interval, double value)
{
    return (value / 2 - interval.low / 2) / interval_half_width(interval);
}

/* Multiples of 1, 2 or 5 times a power of ten, with at most `steps` gaps, in a widened interval. */
struct ticks ticks_choose(struct interval interval, int steps);

#endif
