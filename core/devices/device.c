#include "core/devices/device.h"

#include "core/config/settings.h"

static yoke_status read_option(const yoke_setting *settings, const yoke_key *key,
                               struct arena *arena, const yoke_option **given, yoke_error *error)
{
    const yoke_setting *setting = yoke_setting_member(settings, key->name);
    if (!setting)
        return YOKE_OK;
    yoke_option *option;
    YOKE_TRY(ARENA_ALLOCATE(arena, option, 1, error));
    *option = (yoke_option){setting->integer, setting->text};
    *given = option;
    if (key->kind == YOKE_KEY_INTEGER)
        return setting_integer(setting, &option->integer, error);
    return yoke_setting_check_kind(
        setting, key->kind == YOKE_KEY_BOOL ? YOKE_SETTING_BOOL : YOKE_SETTING_TEXT, error);
}

static yoke_status read_options(const yoke_setting *settings, const yoke_key *keys,
                                struct arena *arena, yoke_request *request, yoke_error *error)
{
    static const char *const own_keys[] = {"plugin", "optional", NULL};
    int count = 0;
    while (keys && keys[count].name)
        count++;
    const char **names;
    const yoke_option **options;
    YOKE_TRY(ARENA_ALLOCATE(arena, names, count + 1, error));
    YOKE_TRY(ARENA_ALLOCATE(arena, options, count, error));
    for (int i = 0; i < count; i++) {
        names[i] = keys[i].name;
        YOKE_TRY(read_option(settings, &keys[i], arena, &options[i], error));
    }
    request->options = options;
    return settings ? setting_check_keys(settings, own_keys, names, error) : YOKE_OK;
}

yoke_status device_open(struct device *device, const struct plugin *plugin,
                        const yoke_setting *settings, yoke_request request, yoke_error *error)
{
    *device = (struct device){settings ? settings->name : plugin->name, &plugin->table, NULL};
    struct arena arena = {0};
    yoke_status status = read_options(settings, plugin->table.keys, &arena, &request, error);
    if (status == YOKE_OK) {
        status = plugin->table.open(&request, &device->handle, error);
        if (status != YOKE_OK && settings)
            yoke_setting_blame(settings, error);
    }
    arena_free(&arena);
    return status;
}

void device_close(struct device *device)
{
    device->table->close(device->handle);
}

yoke_status device_wait(const struct device *device, yoke_error *error)
{
    if (device->table->wait)
        YOKE_TRY_IN(device->table->wait(device->handle, error), error, "device '%s'", device->name);
    return YOKE_OK;
}

int64_t device_available(const struct device *device)
{
    return device->table->available ? device->table->available(device->handle) : INT64_MAX;
}
