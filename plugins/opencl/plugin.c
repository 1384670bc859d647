#include "opencl.h"

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        YOKE_PLUGIN_HEAD,
        .name = "opencl",
        .allocate = opencl_allocate,
        .release = opencl_release,
        .pack = opencl_pack,
        .unpack = opencl_unpack,
        .emit = opencl_emit,
        .load = opencl_load,
        .unload = opencl_unload,
        .launch = opencl_launch,
        .keys = opencl_keys,
        .probe = opencl_probe,
        .discover = opencl_discover,
        .open = opencl_open,
        .close = opencl_close,
        .describe = opencl_describe,
        .available = opencl_available,
        .row_alignment = 128,
        .takes_any_region = true,
        .copy = opencl_copy,
        .fill = opencl_fill,
        .accept = opencl_accept,
        .identify = opencl_identify,
        .compile = opencl_compile,
        .is_reproducible = true,
        .plan = opencl_plan,
        .forget = opencl_forget,
        .times_launches = true,
        .flush = opencl_flush,
        .collect = opencl_collect,
        .wait = opencl_wait,
    };
    return &table;
}
