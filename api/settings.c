#include "core/run/settings.h"
#include "api/entry.h"
#include "core/base/file.h"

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
