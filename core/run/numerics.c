#include "core/run/numerics.h"

#include <strings.h>

static yoke_status read_denormals(const yoke_setting *root, unsigned *numerics, yoke_error *error)
{
    const yoke_setting *setting;
    YOKE_TRY(setting_optional(root, "denormals", YOKE_SETTING_TEXT, &setting, error));
    const bool keeps = setting && strcasecmp(setting->text, "keep") == 0;
    if (setting && !keeps && strcasecmp(setting->text, "flush") != 0)
        return SETTING_FAIL(setting, error, "expected \"flush\" or \"keep\", not \"%s\"",
                            setting->text);
    *numerics |= keeps ? YOKE_KEEP_DENORMALS : 0;
    return YOKE_OK;
}

static yoke_status read_switch(const yoke_setting *root, const char *key, unsigned bits,
                               unsigned *numerics, yoke_error *error)
{
    bool is_on = false;
    YOKE_TRY(setting_switch(root, key, &is_on, error));
    *numerics |= is_on ? bits : 0;
    return YOKE_OK;
}

yoke_status numerics_read(yoke_engine *engine)
{
    const yoke_setting *root = &engine->settings.root;
    yoke_error *error = &engine->error;
    unsigned numerics = 0;
    YOKE_TRY(read_denormals(root, &numerics, error));
    YOKE_TRY(read_switch(root, "reassociate", YOKE_REASSOCIATE, &numerics, error));
    YOKE_TRY(read_switch(root, "reproducible", YOKE_REPRODUCIBLE | YOKE_KEEP_DENORMALS, &numerics,
                         error));
    if (numerics & YOKE_REPRODUCIBLE && numerics & YOKE_REASSOCIATE)
        return SETTING_FAIL(yoke_setting_member(root, "reassociate"), error,
                            "reordered arithmetic is not reproducible; turn off this or "
                            "'reproducible'");
    if (numerics != engine->model.numerics)
        engine->loops_laid_out = -1;
    engine->model.numerics = numerics;
    return YOKE_OK;
}

yoke_status numerics_admit(yoke_engine *engine, const struct device *device)
{
    if (!model_is_reproducible(&engine->model) || device->table->is_reproducible)
        return YOKE_OK;
    return YOKE_FAIL(&engine->error, YOKE_INVALID,
                     "device '%s': its plugin '%s' has no reproducible mode; leave it out of "
                     "'devices', or turn off 'reproducible'",
                     device->name, device->table->name);
}
