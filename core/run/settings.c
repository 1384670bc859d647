#include "core/run/settings.h"

#include "core/chains/state.h"
#include "core/check/checker.h"
#include "core/run/cluster.h"
#include "core/run/numerics.h"

/* The first plugin whose devices take the key, or NULL. */
static const char *plugin_with_key(struct plugins *plugins, const char *name)
{
    yoke_error ignored;
    if (plugins_look(plugins, &ignored) != YOKE_OK)
        return NULL;
    for (int64_t i = 0; i < plugins->found.count; i++) {
        struct plugin *plugin = plugins->found.items[i];
        if (plugin_load(plugin, &ignored) != YOKE_OK)
            continue;
        for (const yoke_key *key = plugin->table.keys; key && key->name; key++)
            if (strcmp(key->name, name) == 0)
                return plugin->name;
    }
    return NULL;
}

yoke_status engine_claim_settings(yoke_engine *engine, const char *const *keys)
{
    const yoke_setting *root = &engine->settings.root;
    const yoke_setting *stray = setting_stray(root, setting_own_keys(""), keys);
    const char *plugin = stray ? plugin_with_key(&engine->machine.plugins, stray->name) : NULL;
    if (plugin && !setting_home(stray))
        return SETTING_FAIL(stray, &engine->error,
                            "unknown key '%s'; did you mean 'devices.%s.%s'?", stray->name, plugin,
                            stray->name);
    YOKE_TRY(setting_check_keys(root, setting_own_keys(""), keys, &engine->error));
    engine->has_claimed_settings = true;
    return YOKE_OK;
}

static yoke_status read_cache(yoke_engine *engine)
{
    const yoke_setting *cache = yoke_setting_member(&engine->settings.root, "cache");
    YOKE_TRY(setting_check_own_keys(cache, &engine->error));
    const yoke_setting *limit = yoke_setting_member(cache, "limit");
    return limit ? setting_bytes(limit, &engine->kernels.cache.limit, &engine->error) : YOKE_OK;
}

static yoke_status read_copies(yoke_engine *engine)
{
    const yoke_setting *copies = yoke_setting_member(&engine->settings.root, "copies");
    bool are_allowed = true;
    YOKE_TRY(setting_check_own_keys(copies, &engine->error));
    YOKE_TRY(setting_switch(copies, "implicit_kernels", &are_allowed, &engine->error));
    engine->avoids_copy_kernels = !are_allowed;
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
