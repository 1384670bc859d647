#include "core/check/checker.h"

#include "core/chains/state.h"

/* Each loop must run by itself to be judged, or to be stepped through. */
yoke_status checker_adjust_settings(yoke_engine *engine)
{
    struct check_options options;
    YOKE_TRY(check_options_read(&engine->settings.root, &options, &engine->error));
    if (options.checks || options.debugs)
        engine->chains->options.fusion = engine->chains->options.tiling = NEVER;
    engine->model.numerics |= options.debugs ? YOKE_DEBUG : 0;
    return YOKE_OK;
}

static bool can_inspect(const struct device *device)
{
    return device->table->inspect && device->info->has_host_memory;
}

static yoke_status open_like(struct machine *machine, const struct plugin *plugin,
                             const yoke_setting *settings, struct checker *checker)
{
    const yoke_request request = {.clock = &checker->clock,
                                  .core_share = node_core_share(&machine->node)};
    return device_open(&checker->inspector, plugin, settings, request, machine->error);
}

static yoke_status open_any(struct machine *machine, struct checker *checker)
{
    YOKE_TRY(plugins_look(&machine->plugins, machine->error));
    for (int64_t i = 0; i < machine->plugins.found.count; i++) {
        struct plugin *plugin = machine->plugins.found.items[i];
        if (plugin_load(plugin, machine->error) != YOKE_OK || !plugin->table.inspect)
            continue;
        YOKE_TRY(open_like(machine, plugin, NULL, checker));
        if (can_inspect(&checker->inspector))
            return YOKE_OK;
        device_close(&checker->inspector);
    }
    return YOKE_FAIL(machine->error, YOKE_FAILED,
                     "no plugin that can check kernels has been found; `yoke devices` lists those "
                     "that there are");
}

/* A device of the machine has the user's own compiler and flags. */
static yoke_status open_inspector(struct machine *machine, struct checker *checker)
{
    for (int number = 0; number < machine->devices.count; number++) {
        const struct device *device = machine_device(machine, number);
        if (!can_inspect(device))
            continue;
        checker->twin = device;
        return open_like(machine, device_plugin(device), device->settings, checker);
    }
    return open_any(machine, checker);
}

/* Its work belongs in no trace, and it has no observer to tell. */
static void keep_quiet(struct device *inspector)
{
    inspector->name = "check";
    inspector->padded_info = *inspector->info;
    inspector->padded_info.tells_timings = true;
    inspector->info = &inspector->padded_info;
}

yoke_status checker_start(yoke_engine *engine)
{
    struct check_options options;
    struct checker *checker;
    YOKE_TRY(check_options_read(&engine->settings.root, &options, &engine->error));
    if (!options.checks)
        return YOKE_OK;
    YOKE_TRY(ARENA_ALLOCATE(&engine->machine.arena, checker, 1, &engine->error));
    YOKE_TRY_IN(open_inspector(&engine->machine, checker), &engine->error, "check");
    keep_quiet(&checker->inspector);
    checker->options = options;
    checker->kernels = (struct kernels){.cache = engine->kernels.cache,
                                        .shares_node = engine->kernels.shares_node,
                                        .warnings = &engine->warnings,
                                        .error = &engine->error};
    checker->mirrors = (struct mirrors){.memory = &engine->memory, .device = &checker->inspector};
    engine->checker = checker;
    return kernels_load_own(&checker->kernels, &checker->inspector);
}

void checker_stop(yoke_engine *engine)
{
    struct checker *checker = engine->checker;
    if (!checker)
        return;
    mirrors_free(&checker->mirrors);
    kernels_free(&checker->kernels);
    device_close(&checker->inspector);
    engine->checker = NULL;
}
