#include "core/run/settings.h"

#include "core/chains/state.h"
#include "core/check/checker.h"
#include "core/run/cluster.h"
#include "core/run/numerics.h"

yoke_status engine_claim_settings(yoke_engine *engine, const char *const *keys)
{
    static const char *const own_keys[] = {"devices",     "denormals",    "cache",  "schedule",
                                           "copies",      "reproducible", "mpi",    "optimise",
                                           "reassociate", "check",        "checks", "debug",
                                           NULL};
    YOKE_TRY(setting_check_keys(&engine->settings.root, own_keys, keys, &engine->error));
    engine->has_claimed_settings = true;
    return YOKE_OK;
}

static yoke_status read_cache(yoke_engine *engine)
{
    static const char *const keys[] = {"limit", "load_costs", "save_costs", NULL};
    const yoke_setting *cache = yoke_setting_member(&engine->settings.root, "cache");
    if (cache)
        YOKE_TRY(yoke_setting_check_keys(cache, keys, &engine->error));
    const yoke_setting *limit = yoke_setting_member(cache, "limit");
    return limit ? setting_bytes(limit, &engine->kernels.cache.limit, &engine->error) : YOKE_OK;
}

static yoke_status read_copies(yoke_engine *engine)
{
    static const char *const keys[] = {"implicit_kernels", NULL};
    const yoke_setting *copies = yoke_setting_member(&engine->settings.root, "copies"), *allowed;
    if (copies)
        YOKE_TRY(yoke_setting_check_keys(copies, keys, &engine->error));
    YOKE_TRY(setting_optional(copies, *keys, YOKE_SETTING_BOOL, &allowed, &engine->error));
    engine->avoids_copy_kernels = allowed && !allowed->integer;
    return YOKE_OK;
}

yoke_status engine_read_settings(yoke_engine *engine, const yoke_setting **devices)
{
    if (!engine->has_claimed_settings)
        YOKE_TRY(engine_claim_settings(engine, NULL));
    YOKE_TRY(numerics_read(engine));
    YOKE_TRY(chain_options_read(yoke_setting_member(&engine->settings.root, "optimise"),
                                &engine->chains->options, &engine->error));
    YOKE_TRY(checker_adjust_settings(engine));
    YOKE_TRY(read_cache(engine));
    YOKE_TRY(read_copies(engine));
    YOKE_TRY(cluster_read_settings(engine));
    if (!engine_has_started(engine))
        YOKE_TRY(scheduler_read(&engine->scheduler, &engine->settings.root, &engine->error));
    return setting_optional(&engine->settings.root, "devices", YOKE_SETTING_GROUP, devices,
                            &engine->error);
}

void engine_check_names(yoke_engine *engine)
{
    if (engine->has_checked_names)
        return;
    engine->has_checked_names = true;
    scheduler_check_names(&engine->scheduler, &engine->loops);
    for (int number = 0; number < engine->machine.devices.count; number++) {
        const struct device *device = machine_device(&engine->machine, number);
        options_check_names(device->settings, device->table->keys, &engine->loops,
                            &engine->warnings);
    }
}
