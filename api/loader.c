/* Plugins and their options, for tools. */
#include "api/entry.h"
#include "core/devices/options.h"
#include "yoke_loader.h"

yoke_status yoke_load_plugin(yoke_engine *engine, const char *name, const char **path,
                             yoke_entry_point **entry)
{
    struct plugin *plugin;
    void *library, *symbol;
    REQUIRE(engine, name && path && entry);
    YOKE_TRY(plugins_find(&engine->machine.plugins, name, &plugin, &engine->error));
    YOKE_TRY(library_open(plugin->path, "plugin", &library, &symbol, &engine->error));
    *path = plugin->path;
    *entry = (yoke_entry_point *)symbol;
    return YOKE_OK;
}

yoke_status yoke_read_options(yoke_engine *engine, const yoke_setting *device, const yoke_key *keys,
                              const char *loop, const yoke_option *const **options)
{
    REQUIRE(engine, options);
    if (device)
        YOKE_TRY(yoke_setting_check_kind(device, YOKE_SETTING_GROUP, &engine->error));
    YOKE_TRY(options_check(device, keys, &engine->error));
    return options_read(device, keys, loop ? (const char *[]){loop, NULL} : NULL,
                        &engine->machine.arena, options, &engine->error);
}
