#include "scheduler/cost.h"

#include <math.h>
#include <stdlib.h>

/* Factors by which a ratio must move to be news, and to outdate those of nearby sizes. */
#define MODELLED_NEWS 1.02
#define NEWS 1.2
#define UPHEAVAL 1.5

enum {
    NEARBY = 5 /* doublings */
};

static double latency_or(double given, double usual, const yoke_device_info *device)
{
    return given > 0 || device->is_simulated ? given : usual;
}

struct cost cost_of_launch(const yoke_device_info *device)
{
    const bool is_host = device->has_host_memory;
    return (struct cost){.latency = latency_or(device->latency, is_host ? 2e-7 : 5e-6, device),
                         .rate = device->bandwidth > 0 ? device->bandwidth
                                 : is_host             ? 20e9
                                                       : 500e9,
                         .is_modelled = device->is_simulated};
}

struct cost cost_of_transfer(const yoke_device_info *device)
{
    if (device->has_host_memory)
        return (struct cost){.rate = INFINITY};
    return (struct cost){.latency = latency_or(device->link_latency, 10e-6, device),
                         .rate = device->link_bandwidth > 0 ? device->link_bandwidth : 16e9,
                         .is_modelled = device->is_simulated};
}

static int size_of(double bytes)
{
    return ilogb(bytes + 1);
}

static double stated_seconds(const struct cost *cost, double bytes)
{
    return cost->latency + bytes / cost->rate;
}

/* That of the nearest size which has one. */
static double ratio_for(const struct cost *cost, int size)
{
    double ratio = 1;
    for (int i = 0, nearest = INT_MAX; i < COST_SIZES; i++)
        if (cost->beliefs[i].ratio > 0 && abs(cost->samples[i].size - size) < nearest) {
            nearest = abs(cost->samples[i].size - size);
            ratio = cost->beliefs[i].ratio;
        }
    return ratio;
}

double cost_seconds(const struct cost *cost, double bytes)
{
    return ratio_for(cost, size_of(bytes)) * stated_seconds(cost, bytes);
}

double cost_hoped_seconds(const struct cost *cost, double bytes, double hope)
{
    const double expected = cost_seconds(cost, bytes);
    if (hope <= 0 || cost->is_measured)
        return expected;
    const double seconds = fmin(expected, stated_seconds(cost, bytes));
    return seconds - fmin(hope, 1) * fmax(seconds - cost->latency, 0);
}

bool cost_is_known(const struct cost *cost)
{
    bool is_known = false;
    for (int i = 0; i < COST_SIZES; i++)
        is_known |= cost->beliefs[i].ratio > 0;
    return is_known;
}

/* Of two, the lower, since disturbances only ever slow a launch. A lone real one may be just that.
 */
static double median(const struct cost *cost, const struct samples *samples)
{
    float sorted[COST_SAMPLES];
    if (samples->count < (cost->is_modelled ? 1 : 2))
        return 0;
    for (int i = 0; i < samples->count; i++) {
        int place = i;
        for (; place > 0 && sorted[place - 1] > samples->ratios[i]; place--)
            sorted[place] = sorted[place - 1];
        sorted[place] = samples->ratios[i];
    }
    return sorted[(samples->count - 1) / 2];
}

static void clear(struct cost *cost, int i)
{
    cost->samples[i] = (struct samples){0};
    cost->beliefs[i] = (struct belief){0};
}

/* A new size takes a free place, or else that of the farthest. */
static int place_of(struct cost *cost, int size)
{
    int spare = 0;
    for (int i = 0, farthest = 0; i < COST_SIZES; i++) {
        const int distance = cost->samples[i].count ? abs(cost->samples[i].size - size) : INT_MAX;
        if (distance == 0)
            return i;
        spare = distance > farthest ? i : spare;
        farthest = distance > farthest ? distance : farthest;
    }
    clear(cost, spare);
    cost->samples[spare].size = size;
    return spare;
}

/* The device itself has changed, so sizes that are not being run must not keep their old times. */
static void outdate_others(struct cost *cost, int place)
{
    for (int i = 0; i < COST_SIZES; i++)
        if (i != place && abs(cost->samples[i].size - cost->samples[place].size) <= NEARBY)
            clear(cost, i);
}

/* `expected` is the ratio that this size had from others, if it has had none of its own. */
static enum news believe(struct cost *cost, int place, double expected)
{
    struct belief *belief = &cost->beliefs[place];
    const int enough = cost->is_modelled ? 1 : COST_SAMPLES / 2 + 1;
    const bool is_confirmed = belief->fresh < enough && ++belief->fresh == enough,
               is_new = belief->announced == 0;
    cost->is_measured |= is_confirmed;
    belief->ratio = median(cost, &cost->samples[place]);
    if (belief->ratio == 0)
        return NO_NEWS;
    belief->announced = is_new ? expected : belief->announced;
    const double change =
        fmax(belief->ratio / belief->announced, belief->announced / belief->ratio);
    if (change < (cost->is_modelled ? MODELLED_NEWS : NEWS))
        return is_confirmed ? CONFIRMED : NO_NEWS;
    if (!is_new && change > UPHEAVAL)
        outdate_others(cost, place);
    belief->announced = belief->ratio;
    cost->has_changed = true;
    return CHANGED;
}

enum news cost_learn(struct cost *cost, double bytes, double seconds)
{
    const float ratio = (float)(seconds / stated_seconds(cost, bytes));
    if (!(ratio > 0 && isfinite(ratio)))
        return NO_NEWS;
    const double expected = ratio_for(cost, size_of(bytes));
    const int place = place_of(cost, size_of(bytes));
    struct samples *samples = &cost->samples[place];
    memmove(samples->ratios + 1, samples->ratios, (COST_SAMPLES - 1) * sizeof *samples->ratios);
    samples->ratios[0] = ratio;
    cost->has_changed |= samples->count < COST_SAMPLES;
    samples->count += samples->count < COST_SAMPLES;
    return believe(cost, place, expected);
}

void cost_recall(struct cost *cost, const struct samples samples[COST_SIZES])
{
    for (int i = 0; i < COST_SIZES; i++)
        if (samples[i].count > 0 && samples[i].count <= COST_SAMPLES) {
            cost->samples[i] = samples[i];
            cost->beliefs[i].ratio = cost->beliefs[i].announced = median(cost, &samples[i]);
        }
}
