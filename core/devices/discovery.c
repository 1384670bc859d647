#include "core/devices/discovery.h"

yoke_status discovery_visit(struct plugins *plugins, plugin_visitor *visit, void *context,
                            yoke_error *error)
{
    const char **served;
    int count = 0;
    YOKE_TRY(plugins_look(plugins, error));
    YOKE_TRY(ALLOCATE(served, plugins->found.count + 1, error));
    for (int round = 0; round < 2; round++)
        for (int64_t i = 0; i < plugins->found.count; i++) {
            struct plugin *plugin = plugins->found.items[i];
            /* The visitor meets a failure again, and tells of it. */
            if (round == 0)
                plugin_load(plugin, error);
            const bool comes_last = plugin->library && plugin->table.discover;
            if (comes_last == (round == 1) && visit(plugin, served, context))
                served[count++] = plugin->table.name;
        }
    free(served);
    return YOKE_OK;
}
