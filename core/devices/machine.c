#include "core/devices/machine.h"

#include "core/base/file.h"
#include "core/config/settings.h"
#include "core/devices/discovery.h"
#include "core/devices/survey.h"

/* Found devices are named by their `turn` on this rank, so that one rule serves all ranks. */
static yoke_status add_device(struct machine *machine, const struct plugin *plugin,
                              const yoke_setting *settings, yoke_request request, int turn)
{
    struct device *device;
    if (machine->devices.count == DEVICE_LIMIT) {
        yoke_error_set(machine->error, "an engine has at most %d devices", DEVICE_LIMIT);
        if (settings)
            yoke_setting_blame(settings, machine->error);
        return YOKE_INVALID;
    }
    YOKE_TRY(ARENA_ALLOCATE(&machine->arena, device, 1, machine->error));
    request.clock = machine->clock;
    request.core_share = node_core_share(&machine->node);
    YOKE_TRY(device_open(device, plugin, settings, request, machine->error));
    device->number = (int)machine->devices.count;
    yoke_status status = YOKE_OK;
    if (turn > 0)
        status = arena_format(&machine->arena, &device->name, machine->error, "%s%d", plugin->name,
                              turn);
    if (status == YOKE_OK)
        status = registry_add(&machine->devices, device, machine->error);
    if (status != YOKE_OK)
        device_close(device);
    return status;
}

/* A device without a `plugin` is named after its plugin. */
static yoke_status plugin_wanted(struct machine *machine, const yoke_setting *device,
                                 const char **name)
{
    const yoke_setting *setting;
    YOKE_TRY(yoke_setting_check_kind(device, YOKE_SETTING_GROUP, machine->error));
    YOKE_TRY(setting_optional(device, "plugin", YOKE_SETTING_TEXT, &setting, machine->error));
    *name = setting ? setting->text : device->name;
    if (!setting || !plugin_is_path(*name))
        return YOKE_OK;
    return path_beside(&machine->arena, setting->file, *name, name, machine->error);
}

static int count_offered(const yoke_plugin *table, const char *const *served, yoke_error *error)
{
    int count = 0;
    const yoke_status status = table->discover ? table->discover(served, &count, error)
                               : table->probe  ? table->probe(&count, error)
                                               : YOKE_OK;
    return status == YOKE_OK ? count : 0;
}

/* A node's ranks share out only the devices that a run would get unasked, so that none is dealt a
 * stopgap while another has a card. */
static yoke_request request_for(const struct machine *machine, const struct plugin *plugin,
                                const yoke_setting *device)
{
    static const char *const nobody[] = {NULL};
    const bool has_choice = machine->node.count > 1 && !yoke_setting_member(device, "index");
    const int count = has_choice ? count_offered(&plugin->table, nobody, machine->error) : 0;
    if (count < 2)
        return (yoke_request){0};
    return (yoke_request){.index = node_deal(&machine->node, plugin->path, count).first,
                          .is_discovered = true};
}

static yoke_status add_configured(struct machine *machine, const yoke_setting *device)
{
    const char *name;
    const yoke_setting *optional;
    struct plugin *plugin = NULL;
    YOKE_TRY(plugin_wanted(machine, device, &name));
    YOKE_TRY(setting_optional(device, "optional", YOKE_SETTING_BOOL, &optional, machine->error));
    yoke_status status = plugins_get(&machine->plugins, name, &plugin, machine->error);
    bool is_missing = status == YOKE_INVALID;
    if (status == YOKE_OK) {
        status = add_device(machine, plugin, device, request_for(machine, plugin, device), 0);
        is_missing = status == YOKE_FAILED;
    } else {
        const yoke_setting *place = yoke_setting_member(device, "plugin");
        if (!place && !plugin)
            yoke_error_prefix(machine->error, "with no 'plugin' key, its name is its plugin's");
        yoke_setting_blame(place ? place : device, machine->error);
    }
    if (!is_missing || !optional || !optional->integer)
        return status;
    warn_user(machine->warnings, "going without an optional device: %s", machine->error->message);
    return YOKE_OK;
}

static bool add_found(struct plugin *plugin, const char *const *served, void *context)
{
    struct machine *machine = context;
    const int64_t before = machine->devices.count;
    if (plugin_load(plugin, machine->error) != YOKE_OK) {
        warn_user(machine->warnings, "%s", machine->error->message);
        return false;
    }
    const int count = count_offered(&plugin->table, served, machine->error);
    if (count < 1)
        return false;
    const struct deal deal = node_deal(&machine->node, plugin->path, count);
    yoke_request request = {.is_discovered = true, .served = served};
    for (request.index = deal.first; request.index < count; request.index += deal.step)
        if (add_device(machine, plugin, NULL, request, request.index / deal.step) != YOKE_OK)
            warn_user(machine->warnings, "going without device %d of plugin '%s': %s",
                      request.index, plugin->name, machine->error->message);
    return machine->devices.count > before;
}

static yoke_status add_all(struct machine *machine, const yoke_setting *devices)
{
    if (devices) {
        for (const yoke_setting *device = devices->first; device; device = device->next)
            YOKE_TRY(add_configured(machine, device));
    } else {
        YOKE_TRY(discovery_visit(&machine->plugins, add_found, machine, machine->error));
    }
    if (machine->devices.count > 0)
        return YOKE_OK;
    if (devices && !devices->first)
        return SETTING_FAIL(devices, machine->error, "there is no device to run on");
    return YOKE_FAIL(machine->error, YOKE_FAILED,
                     "there is no device to run on; `yoke devices` says why");
}

void machine_stop(struct machine *machine)
{
    machine->current = NULL;
    while (machine->devices.count > 0)
        device_close(machine->devices.items[--machine->devices.count]);
}

yoke_status machine_start(struct machine *machine, const yoke_setting *devices)
{
    machine->settings = devices;
    const yoke_status status = add_all(machine, devices);
    if (status != YOKE_OK)
        machine_stop(machine);
    return status;
}

const struct plugin *machine_plugin_of(struct machine *machine, const yoke_setting *device)
{
    const char *name;
    struct plugin *plugin;
    const bool is_there = plugin_wanted(machine, device, &name) == YOKE_OK &&
                          plugins_get(&machine->plugins, name, &plugin, machine->error) == YOKE_OK;
    return is_there ? plugin : NULL;
}

yoke_status machine_open_compiler(struct machine *machine, const yoke_setting *devices,
                                  const char *name, const char *arch, struct device *device)
{
    struct plugin *plugin;
    YOKE_TRY(plugins_get(&machine->plugins, name, &plugin, machine->error));
    const yoke_setting *settings = devices ? devices->first : NULL;
    for (const char *wanted; settings; settings = settings->next) {
        YOKE_TRY(plugin_wanted(machine, settings, &wanted));
        if (strcmp(wanted, name) == 0)
            break;
    }
    const yoke_request request = {.compile_only = true, .arch = arch, .clock = machine->clock};
    return device_open(device, plugin, settings, request, machine->error);
}

yoke_status machine_survey(struct machine *machine,
                           void (*listener)(const yoke_found *found, void *context), void *context)
{
    return survey_plugins(&machine->plugins, listener, context, machine->error);
}

void machine_free(struct machine *machine)
{
    machine_stop(machine);
    free(machine->devices.items);
    plugins_free(&machine->plugins);
    arena_free(&machine->arena);
}
