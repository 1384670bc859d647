/* What a rank's devices and links did, and when. */
#ifndef CORE_DEVICES_TRACE_H
#define CORE_DEVICES_TRACE_H

#include "core/base/clock.h"
#include "core/devices/device.h"

enum {
    EVENT_LIMIT = 1000000
};

/* Zeroed, it is off. */
struct trace {
    bool is_on;
    double origin, simulated_origin;
    yoke_event *events;
    int64_t count, capacity;
    int64_t dropped; /* past the limit, or for lack of memory */
};

void trace_timing(struct trace *trace, const struct device *device, const yoke_timing *timing);

/* Notes a slot that has just returned, unless the device tells its own timings. */
void trace_slot(struct trace *trace, const struct device *device, yoke_activity activity,
                double bytes, double start);

/* Notes something that the rank itself did, from `start` until now. The name must last. One such
 * event may lie within another, but not across its end. */
void trace_rank(struct trace *trace, const char *name, double start);

/* A `start`, which costs nothing unless the trace is on. */
static inline double trace_clock(const struct trace *trace)
{
    return trace->is_on ? clock_seconds() : 0;
}

#endif
