#include "api/entry.h"
#include "core/plan/bound.h"
#include "core/plan/planner.h"
#include "core/run/bandwidth.h"
#include "core/run/lifecycle.h"
#include "core/run/rank_reports.h"

static yoke_status measure_bandwidth(yoke_engine *engine)
{
    YOKE_TRY(engine_start(engine));
    YOKE_TRY(engine_wait(engine));
    return bandwidth_measure(engine);
}

yoke_status yoke_measure_bandwidth(yoke_engine *engine)
{
    COLLECTIVE(engine, true);
    return CONCLUDE(engine, measure_bandwidth(engine));
}

const yoke_report *yoke_get_report(const yoke_engine *engine)
{
    return engine ? &engine->kernels.report : NULL;
}

static const void *row_of(const struct registry *rows, int64_t row)
{
    return row >= 0 && row < rows->count ? rows->items[row] : NULL;
}

const yoke_loop_report *yoke_get_loop_report(const yoke_engine *engine, int64_t row)
{
    return engine ? row_of(&engine->loop_reports, row) : NULL;
}

const yoke_transfer_report *yoke_get_transfer_report(const yoke_engine *engine, int64_t row)
{
    return engine ? row_of(&engine->memory.transfers, row) : NULL;
}

const yoke_copy_report *yoke_get_copy_report(const yoke_engine *engine, int64_t row)
{
    return engine ? row_of(&engine->copy_reports, row) : NULL;
}

const yoke_device_report *yoke_get_device_report(const yoke_engine *engine, int64_t row)
{
    const struct device *device = engine ? row_of(&engine->machine.devices, row) : NULL;
    return device ? &device->report : NULL;
}

const yoke_plan_report *yoke_get_plan_report(const yoke_engine *engine, int64_t row)
{
    return engine && row >= 0 && row < engine->planner->report_count
               ? &engine->planner->reports[row]
               : NULL;
}

double yoke_lower_bound(const yoke_engine *engine)
{
    return engine ? bound_seconds(engine) : 0;
}

yoke_status yoke_gather_reports(yoke_engine *engine)
{
    COLLECTIVE(engine, true);
    return CONCLUDE(engine, rank_reports_gather(engine));
}

const yoke_rank_report *yoke_get_rank_report(const yoke_engine *engine, int64_t row)
{
    const bool is_there = engine && engine->rank_rows && row >= 0 && row < engine->ranks.size;
    return is_there ? &engine->rank_rows[row].report : NULL;
}
