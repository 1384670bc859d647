#include "plugins/sim/sim.h"

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        .size = sizeof table,
        .abi = YOKE_PLUGIN_ABI,
        .name = "sim",
        .keys = sim_keys,
        .probe = sim_probe,
        .open = sim_open,
        .close = sim_close,
        .describe = sim_describe,
        .allocate = sim_allocate,
        .release = sim_release,
        .pack = sim_pack,
        .unpack = sim_unpack,
        .copy = sim_copy,
        .identify = sim_identify,
        .emit = sim_emit,
        .compile = sim_compile,
        .load = sim_load,
        .unload = sim_unload,
        .launch = sim_launch,
        .wait = sim_wait,
        .available = sim_available,
        .collect = sim_collect,
        .fill = sim_fill,
        .plan = sim_plan,
        .forget = sim_forget,
        .info_size = sizeof(yoke_device_info),
        .is_reproducible = true,
        .inspect = sim_inspect,
    };
    return &table;
}
