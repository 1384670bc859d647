/* The table. Each slot makes its device current, and then gives the caller's back. */
#include "plugins/gpu/gpu.h"

static yoke_status enter(yoke_device *device, yoke_error *error)
{
    return vendor_enter(&device->driver, &device->context, error);
}

static yoke_status leave(yoke_device *device, yoke_status status, yoke_error *error)
{
    if (status == YOKE_OK)
        return vendor_leave(&device->driver, &device->context, error);
    yoke_error later;
    vendor_leave(&device->driver, &device->context, &later);
    return status;
}

#define ON_DEVICE(call) (enter(device, error) == YOKE_OK ? leave(device, call, error) : YOKE_FAILED)

/* For slots that can't fail. They free the host's memory even if the device is out of reach. */
#define REGARDLESS(call)                                            \
    do {                                                            \
        yoke_error ignored;                                         \
        const bool is_current = enter(device, &ignored) == YOKE_OK; \
        call;                                                       \
        if (is_current)                                             \
            leave(device, YOKE_OK, &ignored);                       \
    } while (0)

static yoke_status allocate(yoke_device *device, const yoke_array *array, yoke_buffer **buffer,
                            yoke_error *error)
{
    return ON_DEVICE(gpu_allocate(device, array, buffer, error));
}

static void release(yoke_device *device, yoke_buffer *buffer)
{
    REGARDLESS(gpu_release(device, buffer));
}

static int64_t available(yoke_device *device)
{
    int64_t bytes;
    REGARDLESS(bytes = gpu_available(device));
    return bytes;
}

static yoke_status pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                        void *values, yoke_error *error)
{
    return ON_DEVICE(gpu_pack(device, buffer, region, values, error));
}

static yoke_status unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                          const void *values, yoke_error *error)
{
    return ON_DEVICE(gpu_unpack(device, buffer, region, values, error));
}

static yoke_status copy(yoke_device *device, yoke_copy *order, yoke_error *error)
{
    return ON_DEVICE(gpu_copy(device, order, error));
}

static yoke_status fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                        const void *element, yoke_error *error)
{
    return ON_DEVICE(gpu_fill(device, buffer, region, element, error));
}

static yoke_status load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **kernel, yoke_error *error)
{
    (void)size;
    return ON_DEVICE(gpu_load(device, unit, binary, kernel, error));
}

static void unload(yoke_device *device, yoke_kernel *kernel)
{
    REGARDLESS(gpu_unload(device, kernel));
}

static yoke_status plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                        yoke_error *error)
{
    return ON_DEVICE(gpu_plan(device, work, made, error));
}

static void forget(yoke_device *device, yoke_plan *made)
{
    REGARDLESS(gpu_forget(device, made));
}

static yoke_status launch(yoke_device *device, const yoke_launch *order, yoke_error *error)
{
    RANGE_BEGIN(order->work->name);
    const yoke_status status = ON_DEVICE(gpu_launch(device, order, error));
    RANGE_END();
    return status;
}

static yoke_status collect(yoke_device *device, yoke_error *error)
{
    const yoke_status status = ON_DEVICE(gpu_collect(device, error));
    gpu_drop_packed(device);
    return status;
}

static yoke_status wait(yoke_device *device, yoke_error *error)
{
    const yoke_status status = ON_DEVICE(gpu_wait(device, error));
    gpu_drop_packed(device);
    return status;
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        .size = sizeof table,
        .abi = YOKE_PLUGIN_ABI,
        .name = VENDOR_PLUGIN,
        .keys = gpu_keys,
        .probe = gpu_probe,
        .open = gpu_open,
        .close = gpu_close,
        .describe = gpu_describe,
        .allocate = allocate,
        .release = release,
        .pack = pack,
        .unpack = unpack,
        .copy = copy,
        .identify = gpu_identify,
        .emit = gpu_emit,
        .compile = gpu_compile,
        .load = load,
        .unload = unload,
        .launch = launch,
        .wait = wait,
        .available = available,
        .collect = collect,
        .fill = fill,
        .plan = plan,
        .forget = forget,
        .row_alignment = 128, /* a warp's floats then lie in one cache line */
        .info_size = sizeof(yoke_device_info),
    };
    return &table;
}
