#include "api/entry.h"
#include "core/run/lifecycle.h"
#include "core/trace/trace_file.h"

static yoke_status start(yoke_engine *engine)
{
    if (engine->trace.is_on)
        return YOKE_OK;
    /* The ranks leave an agreement together, so their times compare. */
    YOKE_TRY(ranks_agree(&engine->ranks, engine_wait(engine)));
    engine->trace =
        (struct trace){true, clock_seconds(), .simulated_origin = *engine->machine.clock};
    for (int number = 0; number < engine->machine.devices.count; number++)
        machine_device(&engine->machine, number)->observer.wants_all = true;
    return YOKE_OK;
}

yoke_status yoke_start_trace(yoke_engine *engine)
{
    COLLECTIVE(engine, true);
    return CONCLUDE(engine, start(engine));
}

static yoke_status finish(yoke_engine *engine, const char *path)
{
    if (!engine->trace.is_on)
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "there is no trace to write: call yoke_start_trace before the work that "
                         "it should show");
    YOKE_TRY(engine_wait(engine));
    return trace_file_write(&engine->trace, &engine->machine, &engine->ranks, path);
}

yoke_status yoke_write_trace(yoke_engine *engine, const char *path)
{
    COLLECTIVE(engine, path);
    return CONCLUDE(engine, finish(engine, path));
}

const yoke_event *yoke_get_event(const yoke_engine *engine, int64_t row)
{
    return engine && row >= 0 && row < engine->trace.count ? &engine->trace.events[row] : NULL;
}
