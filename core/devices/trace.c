#include "core/devices/trace.h"

#include "core/base/alloc.h"

static void add(struct trace *trace, yoke_event event)
{
    yoke_error ignored;
    event.start -= event.is_simulated ? trace->simulated_origin : trace->origin;
    if (trace->count < EVENT_LIMIT &&
        RESERVE(trace->events, trace->capacity, trace->count + 1, &ignored) == YOKE_OK)
        trace->events[trace->count++] = event;
    else
        trace->dropped++;
}

void trace_timing(struct trace *trace, const struct device *device, const yoke_timing *timing)
{
    static const yoke_event kinds[] = {
        [YOKE_LAUNCH] = {.track = YOKE_TRACK_DEVICE},
        [YOKE_COPY] = {"copy", .track = YOKE_TRACK_DEVICE},
        [YOKE_UPLOAD] = {"upload", .track = YOKE_TRACK_UPLOAD},
        [YOKE_DOWNLOAD] = {"download", .track = YOKE_TRACK_DOWNLOAD}};
    const yoke_event *kind = &kinds[timing->activity];
    const bool is_modelled = device->info->is_simulated && device->info->tells_timings;
    if (trace->is_on)
        add(trace,
            (yoke_event){timing->work ? timing->work->name : kind->name, device->name, kind->track,
                         is_modelled, timing->start, timing->seconds, timing->bytes});
}

void trace_slot(struct trace *trace, const struct device *device, yoke_activity activity,
                double bytes, double start)
{
    if (!trace->is_on || device->info->tells_timings)
        return;
    if (activity == YOKE_COPY || !device->info->has_host_memory)
        trace_timing(trace, device,
                     &(yoke_timing){activity, NULL, bytes, start, clock_seconds() - start});
}

void trace_rank(struct trace *trace, const char *name, double start)
{
    if (trace->is_on)
        add(trace, (yoke_event){name, .track = YOKE_TRACK_RANK, .start = start,
                                .seconds = clock_seconds() - start});
}
