#include "core/run/engine.h"

#include <strings.h>

#include "core/memory/store.h"
#include "core/run/dispatcher.h"

yoke_status engine_init(yoke_engine *engine)
{
    engine->machine = (struct machine){.warnings = &engine->warnings, .error = &engine->error};
    engine->kernels = (struct kernels){.warnings = &engine->warnings, .error = &engine->error};
    engine->loops.kind = "loop";
    cache_init(&engine->kernels.cache);
    return model_init(&engine->model, engine, &engine->warnings, &engine->error);
}

static yoke_status wait_for_devices(yoke_engine *engine)
{
    for (int64_t i = 0; i < engine->machine.devices.count; i++)
        YOKE_TRY(device_wait(engine->machine.devices.items[i], &engine->error));
    return YOKE_OK;
}

void engine_free(yoke_engine *engine)
{
    /* Nothing can read the results of queued work any more, but launched work must end. */
    wait_for_devices(engine);
    for (int64_t i = 0; i < engine->loops.count; i++)
        dispatcher_forget(dispatcher_of(engine->loops.items[i]));
    for (struct store *store = engine->model.stores; store; store = store->next)
        store_release(store);
    free(engine->loops.items);
    kernels_free(&engine->kernels);
    machine_free(&engine->machine);
    model_free(&engine->model);
    arena_free(&engine->settings.arena);
}

static bool is_only(const yoke_setting *group, const char *key, const yoke_setting **member)
{
    *member = yoke_setting_member(group, key);
    return *member && group->count == 1;
}

/* Whether a setting asks for no more than this version does anyway. */
static bool is_default(const yoke_setting *setting)
{
    const yoke_setting *member;
    if (strcmp(setting->name, "reproducible") == 0)
        return setting->kind == YOKE_SETTING_BOOL && !setting->integer;
    if (strcmp(setting->name, "copies") == 0 && is_only(setting, "implicit_kernels", &member))
        return member->kind == YOKE_SETTING_BOOL && member->integer;
    if (strcmp(setting->name, "schedule") == 0 && is_only(setting, "policy", &member))
        return member->text && strcmp(member->text, "auto") == 0;
    return false;
}

static yoke_status refuse_unsupported(const yoke_setting *root, yoke_error *error)
{
    static const char *const lacks[][2] = {
        {"schedule", "runs all loops on one device"},
        {"copies", "has no device that needs copy kernels"},
        {"mpi", "runs in one process"},
        {"reproducible", "repeats its bits only on the same number of threads"}};
    for (size_t i = 0; i < sizeof lacks / sizeof *lacks; i++) {
        const yoke_setting *setting = yoke_setting_member(root, lacks[i][0]);
        if (setting && !is_default(setting))
            return SETTING_FAIL(setting, error,
                                "not supported by Yoke %s, which %s; remove this key", YOKE_VERSION,
                                lacks[i][1]);
    }
    return YOKE_OK;
}

yoke_status engine_claim_settings(yoke_engine *engine, const char *const *keys)
{
    static const char *const own_keys[] = {"devices", "denormals",    "cache", "schedule",
                                           "copies",  "reproducible", NULL};
    YOKE_TRY(refuse_unsupported(&engine->settings.root, &engine->error));
    YOKE_TRY(setting_check_keys(&engine->settings.root, own_keys, keys, &engine->error));
    engine->has_claimed_settings = true;
    return YOKE_OK;
}

static yoke_status read_denormals(yoke_engine *engine)
{
    const yoke_setting *setting;
    YOKE_TRY(setting_optional(&engine->settings.root, "denormals", YOKE_SETTING_TEXT, &setting,
                              &engine->error));
    const bool keeps = setting && strcasecmp(setting->text, "keep") == 0;
    if (setting && !keeps && strcasecmp(setting->text, "flush") != 0)
        return SETTING_FAIL(setting, &engine->error, "expected \"flush\" or \"keep\", not \"%s\"",
                            setting->text);
    engine->numerics = keeps ? YOKE_KEEP_DENORMALS : 0;
    return YOKE_OK;
}

static yoke_status read_cache(yoke_engine *engine)
{
    static const char *const keys[] = {"limit", NULL};
    const yoke_setting *cache = yoke_setting_member(&engine->settings.root, "cache");
    if (cache)
        YOKE_TRY(yoke_setting_check_keys(cache, keys, &engine->error));
    const yoke_setting *limit = yoke_setting_member(cache, "limit");
    return limit ? setting_bytes(limit, &engine->kernels.cache.limit, &engine->error) : YOKE_OK;
}

yoke_status engine_read_settings(yoke_engine *engine, const yoke_setting **devices)
{
    if (!engine->has_claimed_settings)
        YOKE_TRY(engine_claim_settings(engine, NULL));
    YOKE_TRY(read_denormals(engine));
    YOKE_TRY(read_cache(engine));
    return setting_optional(&engine->settings.root, "devices", YOKE_SETTING_GROUP, devices,
                            &engine->error);
}

yoke_status engine_start(yoke_engine *engine)
{
    if (engine_has_started(engine))
        return YOKE_OK;
    const yoke_setting *devices;
    YOKE_TRY(engine_read_settings(engine, &devices));
    YOKE_TRY(machine_start(&engine->machine, devices));
    const struct device *first = engine->machine.devices.items[0];
    if (engine->machine.devices.count > 1)
        warn_user(&engine->warnings, "Yoke %s uses one device: all loops run on '%s'", YOKE_VERSION,
                  first->name);
    return YOKE_OK;
}

yoke_status engine_wait(yoke_engine *engine)
{
    YOKE_TRY(queue_flush(&engine->queue));
    return wait_for_devices(engine);
}
