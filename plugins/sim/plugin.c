#include "plugins/sim/sim.h"

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        YOKE_PLUGIN_HEAD,         .name = "sim",
        .allocate = sim_allocate, .release = sim_release,
        .pack = sim_pack,         .unpack = sim_unpack,
        .emit = sim_emit,         .load = sim_load,
        .unload = sim_unload,     .launch = sim_launch,
        .keys = sim_keys,         .probe = sim_probe,
        .open = sim_open,         .close = sim_close,
        .describe = sim_describe, .available = sim_available,
        .takes_any_region = true, .copy = sim_copy,
        .fill = sim_fill,         .identify = sim_identify,
        .compile = sim_compile,   .is_reproducible = true,
        .plan = sim_plan,         .forget = sim_forget,
        .times_launches = true,   .collect = sim_collect,
        .wait = sim_wait,         .inspect = sim_inspect,
    };
    return &table;
}
