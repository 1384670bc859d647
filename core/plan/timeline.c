#include "core/plan/timeline.h"

/* Unlike fmax, it is one instruction. */
static double later(double a, double b)
{
    return a > b ? a : b;
}

static int64_t buffer_count(const struct shadow *shadow)
{
    return (int64_t)shadow->stores * shadow->devices;
}

yoke_status clocks_create(const struct shadow *shadow, struct clocks *clocks)
{
    yoke_error *error = shadow->memory->error;
    *clocks = (struct clocks){0};
    YOKE_TRY(ALLOCATE(clocks->lanes, shadow->devices, error));
    YOKE_TRY(ALLOCATE(clocks->buffers, buffer_count(shadow), error));
    return ALLOCATE(clocks->tallies, shadow->tally_count, error);
}

void clocks_copy(const struct shadow *shadow, struct clocks *to, const struct clocks *from)
{
    to->host = from->host;
    to->busy = from->busy;
    memcpy(to->lanes, from->lanes, shadow->devices * sizeof *to->lanes);
    memcpy(to->buffers, from->buffers, buffer_count(shadow) * sizeof *to->buffers);
    memcpy(to->tallies, from->tallies, shadow->tally_count * sizeof *to->tallies);
}

void clocks_free(struct clocks *clocks)
{
    free(clocks->lanes);
    free(clocks->buffers);
    free(clocks->tallies);
    *clocks = (struct clocks){0};
}

void timeline_reset(struct shadow *shadow)
{
    struct clocks *clocks = &shadow->clocks;
    clocks->host = clocks->busy = 0;
    memset(clocks->lanes, 0, shadow->devices * sizeof *clocks->lanes);
    memset(clocks->buffers, 0, buffer_count(shadow) * sizeof *clocks->buffers);
    memset(clocks->tallies, 0, shadow->tally_count * sizeof *clocks->tallies);
}

/* Returns when the work ends. */
static double occupy(struct shadow *shadow, int device, enum lane lane, double ready,
                     double seconds)
{
    struct clocks *clocks = &shadow->clocks;
    double *free_at = &clocks->lanes[device][lane];
    *free_at = later(later(clocks->host, *free_at), ready) + seconds;
    clocks->busy += seconds;
    if (is_host(shadow, device))
        clocks->host = *free_at;
    return *free_at;
}

void timeline_launch(struct shadow *shadow, int device, const struct need *needs, int count,
                     double seconds)
{
    double ready = 0;
    for (const struct need *need = needs; need < needs + count; need++) {
        const struct buffer_times *times = times_of(shadow, need->store, device);
        ready = later(ready, need->writes ? times->used : times->written);
    }
    const double end = occupy(shadow, device, CORES, ready, seconds);
    for (const struct need *need = needs; need < needs + count; need++) {
        struct buffer_times *times = times_of(shadow, need->store, device);
        *times =
            (struct buffer_times){need->writes ? end : times->written, later(times->used, end)};
    }
}

void timeline_upload(struct shadow *shadow, int device, const struct store *store, double bytes)
{
    struct buffer_times *times = times_of(shadow, store, device);
    times->written = times->used = occupy(shadow, device, UP, times->used,
                                          cost_seconds(&shadow->ledgers[device].upload, bytes));
}

void timeline_download(struct shadow *shadow, int device, const struct store *store, double bytes)
{
    struct buffer_times *times = times_of(shadow, store, device);
    times->used =
        later(times->used, occupy(shadow, device, DOWN, times->written,
                                  cost_seconds(&shadow->ledgers[device].download, bytes)));
}

void timeline_collect(struct shadow *shadow, int device)
{
    shadow->clocks.host = later(shadow->clocks.host, shadow->clocks.lanes[device][DOWN]);
}

static double last_of(const double lanes[LANES])
{
    return later(lanes[CORES], later(lanes[UP], lanes[DOWN]));
}

void timeline_wait(struct shadow *shadow)
{
    for (int device = 0; device < shadow->devices; device++)
        shadow->clocks.host = later(shadow->clocks.host, last_of(shadow->clocks.lanes[device]));
}

struct leap {
    double times;
    double most; /* a clock that grew by more than all the work was only catching up */
};

static void advance(const struct leap *leap, double *clock, double before, double limit)
{
    *clock = fmin(*clock + leap->times * fmin(*clock - before, leap->most), limit);
}

/* Each clock keeps its own pace, since a device that nothing waits for runs ahead. */
void timeline_leap(struct shadow *shadow, const struct clocks *before, double times)
{
    struct clocks *now = &shadow->clocks;
    const struct leap leap = {times, now->busy - before->busy};
    advance(&leap, &now->host, before->host, INFINITY);
    advance(&leap, &now->busy, before->busy, INFINITY);
    for (int device = 0; device < shadow->devices; device++) {
        for (enum lane lane = CORES; lane < LANES; lane++)
            advance(&leap, &now->lanes[device][lane], before->lanes[device][lane], INFINITY);
        const double limit = last_of(now->lanes[device]);
        for (int64_t i = device; i < buffer_count(shadow); i += shadow->devices) {
            advance(&leap, &now->buffers[i].written, before->buffers[i].written, limit);
            advance(&leap, &now->buffers[i].used, before->buffers[i].used, limit);
        }
    }
    for (int i = 0; i < shadow->tally_count; i++) {
        struct tally *tally = &now->tallies[i];
        tally->calls += times * (tally->calls - before->tallies[i].calls);
        tally->seconds += times * (tally->seconds - before->tallies[i].seconds);
        tally->moved_bytes += times * (tally->moved_bytes - before->tallies[i].moved_bytes);
    }
}
