#include "cli/compare/timeline.h"

#include <math.h>
#include <stdlib.h>

/* -1 if memory runs out. */
static int find_activity(struct activities *all, const yoke_event *event)
{
    for (int i = 0; i < all->count; i++)
        if (all->items[i].track == event->track && strcmp(all->items[i].name, event->name) == 0)
            return i;
    struct activity *items = reallocarray(all->items, all->count + 1, sizeof *items);
    if (!items)
        return -1;
    all->items = items;
    items[all->count] = (struct activity){strdup(event->name), event->track, 0};
    return items[all->count].name ? all->count++ : -1;
}

static int lane_of(const yoke_engine *engine, const yoke_event *event)
{
    int number = 0;
    for (const yoke_device_report *device; (device = yoke_get_device_report(engine, number));
         number++)
        if (event->device && strcmp(device->name, event->device) == 0)
            return number * LANES_A_DEVICE + (int)event->track;
    return number * LANES_A_DEVICE;
}

/* In the run's second half, by when a policy's trials should be over. */
static bool is_late(const struct timeline *timeline, const struct bar *bar)
{
    return bar->start >= timeline->rhythms[bar->is_simulated].end / 2;
}

/* A clock's beat is the loop that one of its devices launches most often. */
static void find_beats(const struct timeline *timeline, const struct activities *all,
                       int64_t *counts, const struct bar *beats[2])
{
    int64_t most[2] = {1, 1};
    for (const struct bar *bar = timeline->bars; bar < timeline->bars + timeline->count; bar++) {
        if (!is_late(timeline, bar) || all->items[bar->activity].track != YOKE_TRACK_DEVICE)
            continue;
        int64_t *count = &counts[bar->lane / LANES_A_DEVICE * all->count + bar->activity];
        if (++*count > most[bar->is_simulated]) {
            most[bar->is_simulated] = *count;
            beats[bar->is_simulated] = bar;
        }
    }
}

static void measure_passes(struct timeline *timeline, const struct bar *beat)
{
    struct rhythm *rhythm = &timeline->rhythms[beat->is_simulated];
    double first = INFINITY, last = 0;
    int64_t count = 0;
    for (const struct bar *bar = timeline->bars; bar < timeline->bars + timeline->count; bar++) {
        if (bar->lane != beat->lane || bar->activity != beat->activity || !is_late(timeline, bar))
            continue;
        first = fmin(first, bar->start);
        last = fmax(last, bar->start);
        if (count++ == 0 || bar->start <= rhythm->end * 2 / 3)
            rhythm->steady_start = bar->start;
    }
    rhythm->pass_seconds = (last - first) / (double)(count - 1);
}

static bool find_steady_state(struct timeline *timeline, const yoke_engine *engine,
                              const struct activities *all)
{
    int devices = 0;
    while (yoke_get_device_report(engine, devices))
        devices++;
    int64_t *counts = calloc(devices * all->count + 1, sizeof *counts);
    if (!counts)
        return false;
    const struct bar *beats[2] = {0};
    find_beats(timeline, all, counts, beats);
    for (int clock = 0; clock < 2; clock++)
        if (beats[clock])
            measure_passes(timeline, beats[clock]);
    free(counts);
    return true;
}

bool timeline_take(struct timeline *timeline, const yoke_engine *engine, double origin,
                   bool wants_host, struct activities *activities)
{
    int64_t events = 0;
    while (yoke_get_event(engine, events))
        events++;
    *timeline = (struct timeline){calloc(events + 1, sizeof *timeline->bars),
                                  .is_cut = events >= TRACE_LIMIT};
    if (!timeline->bars)
        return false;
    for (int64_t i = 0; i < events; i++) {
        const yoke_event *event = yoke_get_event(engine, i);
        const double start = event->start - (event->is_simulated ? 0 : origin);
        if (event->seconds <= 0 || start + event->seconds <= 0 || (!event->device && !wants_host))
            continue;
        const int activity = find_activity(activities, event);
        if (activity < 0)
            return false;
        timeline->bars[timeline->count++] =
            (struct bar){start,    event->seconds,     event->bytes, lane_of(engine, event),
                         activity, event->is_simulated};
        struct rhythm *rhythm = &timeline->rhythms[event->is_simulated];
        rhythm->end = fmax(rhythm->end, start + event->seconds);
        timeline->end = fmax(timeline->end, rhythm->end);
    }
    for (const struct bar *bar = timeline->bars; bar < timeline->bars + timeline->count; bar++)
        activities->items[bar->activity].weight += bar->seconds / timeline->end;
    return find_steady_state(timeline, engine, activities);
}

const struct rhythm *timeline_rhythm(const struct timeline *timeline)
{
    return &timeline->rhythms[timeline->rhythms[true].pass_seconds > 0];
}

void activities_free(struct activities *activities)
{
    for (int i = 0; i < activities->count; i++)
        free(activities->items[i].name);
    free(activities->items);
}
