#include "core/run/bandwidth.h"

enum {
    FORMAT = 1, /* part of the entry's key; the entry is one double */
    ROUNDS = 3,
    FREE_PART = 4, /* a node's ranks take at most one in so many of the free bytes */
    /* Bytes of one buffer. */
    LEAST = 32 << 20,
    LEAST_PER_WORKER = 8 << 20, /* many cores have several last caches, and tell of one */
    BEYOND_ANY_CACHE = 256 << 20
};

#define ROUND_SECONDS 0.01 /* at least, so that the wait at its end hardly counts */

/* Two buffers, between which a device copies. */
struct gauge {
    const struct device *device; /* NULL if there is nothing to measure, or once a slot fails */
    yoke_space space;
    yoke_array array;
    yoke_buffer *buffers[2];
    bool avoids_kernels;
};

static struct cache_key key_of(const yoke_engine *engine, const struct device *device)
{
    const int counts[] = {device->info->workers, engine->ranks.node_size};
    struct cache_key key = cache_key_extend_text((struct cache_key){{FORMAT}}, "bandwidth");
    key = cache_key_extend_text(key, device->table->name);
    key = cache_key_extend_text(key, device->info->description);
    return cache_key_extend(key, counts, sizeof counts);
}

double bandwidth_recall(const yoke_engine *engine, const struct device *device)
{
    const struct scheduler *scheduler = &engine->scheduler;
    struct contents entry = {0};
    double bandwidth = 0;
    if (device->info->is_simulated)
        return device->info->bandwidth;
    if (scheduler->loads_costs && cache_read(&scheduler->cache, key_of(engine, device), &entry) &&
        entry.size == sizeof bandwidth)
        memcpy(&bandwidth, entry.bytes, sizeof bandwidth);
    free(entry.bytes);
    return bandwidth;
}

static void keep(const yoke_engine *engine, struct device *device, double bandwidth)
{
    device->report.bandwidth = bandwidth;
    if (engine->scheduler.saves_costs)
        cache_write(&engine->scheduler.cache, key_of(engine, device),
                    &(struct contents){(char *)&bandwidth, sizeof bandwidth}, &(yoke_error){""});
}

/* Together the buffers are four times the last cache, or at least twice where memory is short.
 * Gives 0 if there is no room for that, since the figure would be the cache's. */
static int64_t values_per_buffer(const struct device *device, int node_size)
{
    const yoke_device_info *info = device->info;
    const double sharers = info->has_host_memory ? node_size : 1;
    const double beyond_cache =
        info->shared_cache > 0 ? 2 * (double)info->shared_cache / sharers : BEYOND_ANY_CACHE;
    const double wanted = fmax(fmin(beyond_cache, BEYOND_ANY_CACHE),
                               fmax(LEAST, (double)LEAST_PER_WORKER * info->workers));
    const double room = fmin(device->limit - device->used,
                             (double)device_available(device) / FREE_PART / node_size);
    return room < wanted ? 0 : (int64_t)(fmin(wanted, room / 2) / sizeof(double));
}

static void gauge_open(struct gauge *gauge, const struct device *device, int64_t values)
{
    gauge->device = device;
    gauge->space = (yoke_space){0, {1, 1, values}, {values, values, 1}, .span = values};
    gauge->array = (yoke_array){&gauge->space, YOKE_DOUBLE, 1};
    for (int i = 0; i < 2 && gauge->device; i++)
        if (device->table->allocate(device->handle, &gauge->array, &gauge->buffers[i],
                                    &(yoke_error){""}) != YOKE_OK) {
            gauge->buffers[i] = NULL;
            gauge->device = NULL;
        }
}

static void gauge_close(struct gauge *gauge, const struct device *device)
{
    for (int i = 0; i < 2; i++)
        if (gauge->buffers[i])
            device->table->release(device->handle, gauge->buffers[i]);
}

/* To and fro, so that both buffers come to have pages of their own. */
static yoke_status copy_and_wait(struct gauge *gauge, int64_t copies, yoke_error *error)
{
    const struct device *device = gauge->device;
    const yoke_region all = yoke_space_region(&gauge->space);
    for (; copies > 0; copies--) {
        yoke_copy copy = {gauge->buffers[0], gauge->buffers[1], &all, &all,
                          .avoids_kernels = gauge->avoids_kernels};
        gauge->buffers[0] = copy.to;
        gauge->buffers[1] = copy.from;
        YOKE_TRY(device->table->copy(device->handle, &copy, error));
    }
    return device_wait(device, error);
}

/* Bytes a second, each counted when it is read and when it is written, as a loop's are. */
static double time_round(struct gauge *gauge)
{
    const double start = clock_seconds();
    double seconds = 0;
    int64_t copies = 0;
    while (gauge->device && seconds < ROUND_SECONDS) {
        const int64_t more = copies > 0 ? copies : 1;
        if (copy_and_wait(gauge, more, &(yoke_error){""}) != YOKE_OK)
            gauge->device = NULL;
        copies += more;
        seconds = clock_seconds() - start;
    }
    return gauge->device ? 2.0 * sizeof(double) * (double)(gauge->space.span * copies) / seconds
                         : 0;
}

/* The ranks start each round together, so each gets the part that it has in a run. */
static yoke_status time_rounds(struct ranks *ranks, struct gauge *gauge, double *best)
{
    for (int round = 0; round < ROUNDS; round++) {
        YOKE_TRY(ranks_agree(ranks, YOKE_OK));
        *best = fmax(*best, time_round(gauge));
    }
    return YOKE_OK;
}

static void ignore(const yoke_observer *observer, const yoke_timing *timing)
{
    (void)observer;
    (void)timing;
}

static yoke_status measure_device(yoke_engine *engine, struct device *device, int64_t values)
{
    const yoke_observer usual = device->observer;
    struct gauge gauge = {.avoids_kernels = engine->avoids_copy_kernels};
    double best = 0;
    device->observer.tell = ignore;
    gauge_open(&gauge, device, values);
    const yoke_status status = time_rounds(&engine->ranks, &gauge, &best);
    gauge_close(&gauge, device);
    device->observer = usual;
    if (status == YOKE_OK && gauge.device)
        keep(engine, device, best);
    return status;
}

/* If any rank lacks the figure of its device with this number, all measure theirs. */
static yoke_status measure_number(yoke_engine *engine, int number)
{
    struct device *device =
        number < engine->machine.devices.count ? machine_device(&engine->machine, number) : NULL;
    const int64_t values = device && device->table->copy && !device->info->is_simulated
                               ? values_per_buffer(device, engine->ranks.node_size)
                               : 0;
    int64_t is_lacking = values > 0 && device->report.bandwidth == 0;
    YOKE_TRY(ranks_max(&engine->ranks, &is_lacking));
    if (!is_lacking)
        return YOKE_OK;
    return values > 0 ? measure_device(engine, device, values)
                      : time_rounds(&engine->ranks, &(struct gauge){0}, &(double){0});
}

yoke_status bandwidth_measure(yoke_engine *engine)
{
    int64_t count = engine->machine.devices.count;
    YOKE_TRY(ranks_max(&engine->ranks, &count));
    for (int number = 0; number < count; number++)
        YOKE_TRY(measure_number(engine, number));
    return YOKE_OK;
}
