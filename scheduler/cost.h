/* What one kind of work takes on one device: a launch of a loop, or a transfer. It starts as a
 * latency and a rate, and is corrected for each size by the median of the last few timings. */
#ifndef SCHEDULER_COST_H
#define SCHEDULER_COST_H

#include "core/kernels/cache.h"
#include "yoke_plugin.h"

enum {
    COST_SIZES = 8,
    COST_SAMPLES = 5
};

/* Timings of about one size, the latest first, each over what the latency and the rate give. */
struct samples {
    int32_t size; /* log2 of the bytes */
    int32_t count;
    float ratios[COST_SAMPLES];
};

struct cost {
    double latency, rate;
    bool is_modelled; /* so one timing is the truth */
    struct samples samples[COST_SIZES];
    struct belief {
        double ratio;     /* 0 while there are too few samples */
        double announced; /* the ratio when it last made news */
        int fresh;        /* samples from this run */
    } beliefs[COST_SIZES];
    bool is_measured, has_changed;

    /* For keeping it between runs. */
    struct cache_key key;
    struct cost *next;
};

/* What the device says of itself, or else what is usual for its kind. */
struct cost cost_of_launch(const yoke_device_info *device);
struct cost cost_of_transfer(const yoke_device_info *device);

double cost_seconds(const struct cost *cost, double bytes);

/* The same if hope came true. An earlier run's timings may have been a bad day's, or of other
 * constants, so it starts from what the device states if that is less. */
double cost_hoped_seconds(const struct cost *cost, double bytes, double hope);

/* Whether any timings correct it, from this run or an earlier one. */
bool cost_is_known(const struct cost *cost);

enum news {
    NO_NEWS,
    CONFIRMED, /* it is now measured, and as it was thought to be */
    CHANGED    /* enough to plan again */
};

enum news cost_learn(struct cost *cost, double bytes, double seconds);

/* Takes the samples of an earlier run. */
void cost_recall(struct cost *cost, const struct samples samples[COST_SIZES]);

#endif
