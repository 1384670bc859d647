/* What a rank's devices and links did, and when. */
#ifndef CORE_RUN_TRACE_H
#define CORE_RUN_TRACE_H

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

/* Notes something that the rank itself did, from `start` until now. The name must last. */
void trace_rank(struct trace *trace, const char *name, double start);

/* A `start`, which costs nothing unless the trace is on. */
static inline double trace_clock(const struct trace *trace)
{
    return trace->is_on ? clock_seconds() : 0;
}

#endif
