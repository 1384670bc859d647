#include "plugins/cpu/cpu.h"

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        YOKE_PLUGIN_HEAD,           .name = "cpu",
        .allocate = cpu_allocate,   .release = cpu_release,
        .pack = cpu_pack,           .unpack = cpu_unpack,
        .emit = cpu_emit,           .load = cpu_load,
        .unload = cpu_unload,       .launch = cpu_launch,
        .keys = cpu_keys,           .probe = cpu_probe,
        .open = cpu_open,           .close = cpu_close,
        .describe = cpu_describe,   .available = cpu_available,
        .takes_any_region = true,   .copy = cpu_copy,
        .fill = cpu_fill,           .identify = cpu_identify,
        .compile = cpu_compile,     .why_scalar = cpu_why_scalar,
        .is_reproducible = true,    .times_launches = true,
        .run_chain = cpu_run_chain, .running_link = cpu_running_link,
        .inspect = cpu_inspect,
    };
    return &table;
}
