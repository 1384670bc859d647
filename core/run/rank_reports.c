#include "core/run/rank_reports.h"

#include "core/engine/engine.h"

static struct rank_row own_row(const yoke_engine *engine)
{
    const yoke_report *kernels = &engine->kernels.report;
    const double *fractions = engine->model.fractions;
    const int rank = engine->ranks.rank;
    struct rank_row row = {.report = engine->memory.traffic};
    row.report.weight =
        fractions ? fractions[rank + 1] - fractions[rank] : 1.0 / engine->ranks.size;
    for (int64_t i = 0; i < engine->loop_reports.count; i++)
        row.report.loop_seconds +=
            ((const yoke_loop_report *)engine->loop_reports.items[i])->seconds;
    row.report.kernels_compiled = kernels->kernels_compiled;
    row.report.kernels_cached = kernels->kernels_cached;
    row.report.compile_seconds = kernels->compile_seconds;
    row.report.simulated_seconds = kernels->simulated_seconds;
    for (int number = 0; number < engine->machine.devices.count; number++)
        row.report.buffer_bytes += machine_device(&engine->machine, number)->used;
    if (engine_has_started(engine))
        snprintf(
            row.device, sizeof row.device, "%s",
            machine_device(&engine->machine, first_device(scheduler_working(&engine->scheduler)))
                ->info->description);
    return row;
}

yoke_status rank_reports_gather(yoke_engine *engine)
{
    const struct rank_row own = own_row(engine);
    struct rank_row *rows = engine->rank_rows;
    if (!rows)
        YOKE_TRY(ARENA_ALLOCATE(&engine->model.arena, rows, engine->ranks.size, &engine->error));
    YOKE_TRY(ranks_gather(&engine->ranks, &own, sizeof own, rows));
    for (int rank = 0; rank < engine->ranks.size; rank++)
        rows[rank].report.device = rows[rank].device;
    engine->rank_rows = rows;
    return YOKE_OK;
}
