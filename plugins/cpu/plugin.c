#include "plugins/cpu/cpu.h"

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        .size = sizeof table,
        .abi = YOKE_PLUGIN_ABI,
        .name = "cpu",
        .keys = cpu_keys,
        .probe = cpu_probe,
        .open = cpu_open,
        .close = cpu_close,
        .describe = cpu_describe,
        .allocate = cpu_allocate,
        .release = cpu_release,
        .pack = cpu_pack,
        .unpack = cpu_unpack,
        .copy = cpu_copy,
        .identify = cpu_identify,
        .emit = cpu_emit,
        .compile = cpu_compile,
        .load = cpu_load,
        .unload = cpu_unload,
        .launch = cpu_launch,
        .available = cpu_available,
        .fill = cpu_fill,
        .info_size = sizeof(yoke_device_info),
        .run_chain = cpu_run_chain,
        .why_scalar = cpu_why_scalar,
        .is_reproducible = true,
        .inspect = cpu_inspect,
        .running_link = cpu_running_link,
    };
    return &table;
}
