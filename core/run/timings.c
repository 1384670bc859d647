#include "core/run/timings.h"

#include <stddef.h>

static void hear(const yoke_observer *observer, const yoke_timing *timing)
{
    const struct device *device =
        (const struct device *)((const char *)observer - offsetof(struct device, observer));
    yoke_engine *engine = device->listener;
    trace_timing(&engine->trace, device, timing);
}

void timings_listen(yoke_engine *engine, struct device *device)
{
    device->listener = engine;
    device->observer = (yoke_observer){hear, engine->trace.is_on};
}
