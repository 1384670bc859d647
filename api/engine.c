#include "api/entry.h"
#include "core/base/file.h"
#include "core/plan/bound.h"
#include "core/plan/planner.h"
#include "core/run/bandwidth.h"
#include "core/run/lifecycle.h"
#include "core/run/settings.h"

const char *yoke_version(void)
{
    return YOKE_VERSION;
}

yoke_status yoke_open(yoke_engine **engine)
{
    if (!engine)
        return YOKE_INVALID;
    *engine = engine_open();
    return *engine ? YOKE_OK : YOKE_NO_MEMORY;
}

void yoke_close(yoke_engine *engine)
{
    if (engine)
        engine_close(engine);
}

const char *yoke_message(const yoke_engine *engine)
{
    return engine ? engine->error.message : "there is no engine: yoke_open needs a little memory";
}

void yoke_on_warning(yoke_engine *engine, void (*listener)(const char *text, void *context),
                     void *context)
{
    if (!engine)
        return;
    engine->warnings.listener = listener;
    engine->warnings.context = context;
}

void yoke_warn(yoke_engine *engine, const char *text)
{
    if (engine && text)
        warn_user(&engine->warnings, "%s", text);
}

void yoke_on_progress(yoke_engine *engine, void (*listener)(double done, void *context),
                      void *context)
{
    if (!engine)
        return;
    engine->queue.listener = listener;
    engine->queue.context = context;
}

void yoke_on_output(yoke_engine *engine, void (*listener)(const char *path, void *context),
                    void *context)
{
    if (!engine)
        return;
    engine->output_listener = listener;
    engine->output_context = context;
}

static yoke_status reopen_settings(yoke_engine *engine)
{
    if (engine_has_started(engine))
        return YOKE_FAIL(&engine->error, YOKE_INVALID,
                         "the devices have started; give settings before the first run");
    engine->has_claimed_settings = false;
    return YOKE_OK;
}

yoke_status yoke_configure_file(yoke_engine *engine, const char *path)
{
    REQUIRE(engine, path);
    YOKE_TRY(reopen_settings(engine));
    return settings_merge_file(&engine->settings, path, &engine->error);
}

yoke_status yoke_configure(yoke_engine *engine, const char *assignment)
{
    REQUIRE(engine, assignment);
    YOKE_TRY(reopen_settings(engine));
    return settings_assign(&engine->settings, assignment, &engine->error);
}

const yoke_setting *yoke_settings(const yoke_engine *engine)
{
    return engine ? &engine->settings.root : NULL;
}

yoke_status yoke_claim_settings(yoke_engine *engine, const char *const *keys)
{
    REQUIRE(engine, keys);
    return engine_claim_settings(engine, keys);
}

yoke_status yoke_setting_path(yoke_engine *engine, const yoke_setting *setting, const char **path)
{
    REQUIRE(engine, setting && path);
    YOKE_TRY(yoke_setting_check_kind(setting, YOKE_SETTING_TEXT, &engine->error));
    return path_beside(&engine->settings.arena, setting->file, setting->text, path, &engine->error);
}

yoke_status yoke_start_devices(yoke_engine *engine)
{
    COLLECTIVE(engine, true);
    return CONCLUDE(engine, engine_start(engine));
}

yoke_status yoke_list_devices(yoke_engine *engine,
                              void (*listener)(const yoke_found *found, void *context),
                              void *context)
{
    REQUIRE(engine, listener);
    return machine_survey(&engine->machine, listener, context);
}

yoke_status yoke_wait(yoke_engine *engine)
{
    COLLECTIVE(engine, true);
    return CONCLUDE(engine, engine_wait(engine));
}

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
