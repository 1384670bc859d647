/* The table. Each slot makes its device current, and then gives the caller's back, unless it only
 * holds a command. Work that is not held starts all that is, so the order stays as given. */
#include "plugins/gpu/replay.h"
#include "plugins/gpu/staging.h"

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

static yoke_status flush(yoke_device *device, yoke_error *error)
{
    return replay_is_idle(device) ? YOKE_OK : ON_DEVICE(replay_flush(device, error));
}

#define IN_TURN(call) (flush(device, error) == YOKE_OK ? ON_DEVICE(call) : YOKE_FAILED)

static yoke_status hold(yoke_device *device, const struct command *command, yoke_error *error)
{
    if (replay_ends_before(device, command))
        YOKE_TRY(flush(device, error));
    replay_hold(device, command);
    return YOKE_OK;
}

static yoke_status allocate(yoke_device *device, const yoke_array *array, yoke_buffer **buffer,
                            yoke_error *error)
{
    return ON_DEVICE(gpu_allocate(device, array, buffer, error));
}

static void release(yoke_device *device, yoke_buffer *buffer)
{
    REGARDLESS(replay_forget(device, buffer); gpu_release(device, buffer));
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
    return IN_TURN(gpu_pack(device, buffer, region, values, error));
}

static yoke_status post(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                        const void *values, yoke_error *error)
{
    const yoke_binding binding = {.data = buffer};
    const struct command command = post_command(&binding, region, values);
    return hold(device, &command, error);
}

static yoke_status unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                          const void *values, yoke_error *error)
{
    if (!replay_is_on(device) || !post_may_be_held(buffer, region))
        return IN_TURN(gpu_unpack(device, buffer, region, values, error));
    return post(device, buffer, region, values, error);
}

static yoke_status copy(yoke_device *device, yoke_copy *order, yoke_error *error)
{
    order->way = gpu_copy_way(device, order);
    if (!replay_is_on(device) || !copy_may_be_held(device, order))
        return IN_TURN(gpu_copy(device, order, error));
    yoke_binding bindings[2];
    const struct command command = copy_command(order, bindings);
    return hold(device, &command, error);
}

static yoke_status fill(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                        const void *element, yoke_error *error)
{
    if (!replay_is_on(device) || !post_may_be_held(buffer, region))
        return IN_TURN(gpu_fill(device, buffer, region, element, error));
    return post(device, buffer, region, element, error);
}

static yoke_status load(yoke_device *device, const yoke_unit *unit, const void *binary, size_t size,
                        yoke_kernel **kernel, yoke_error *error)
{
    (void)size;
    return ON_DEVICE(gpu_load(device, unit, binary, kernel, error));
}

static void unload(yoke_device *device, yoke_kernel *kernel)
{
    REGARDLESS(replay_forget(device, NULL); gpu_unload(device, kernel));
}

static yoke_status plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                        yoke_error *error)
{
    return ON_DEVICE(gpu_plan(device, work, made, error));
}

static void forget(yoke_device *device, yoke_plan *made)
{
    REGARDLESS(replay_forget(device, made); gpu_forget(device, made));
}

static yoke_status launch(yoke_device *device, const yoke_launch *order, yoke_error *error)
{
    const struct command command = launch_command(device, order);
    if (!replay_is_on(device) || !launch_may_be_held(device, order))
        return IN_TURN(launch_actions.issue(device, &command, error));
    YOKE_TRY(hold(device, &command, error));
    /* A transfer can wait only for the whole of a graph. */
    return launch_is_watched(&command) ? flush(device, error) : YOKE_OK;
}

static yoke_status collect(yoke_device *device, yoke_error *error)
{
    const yoke_status status = IN_TURN(gpu_collect(device, error));
    staging_abandon(device);
    return status;
}

static yoke_status wait(yoke_device *device, yoke_error *error)
{
    const yoke_status status = IN_TURN(gpu_wait(device, error));
    staging_abandon(device);
    return status;
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static const yoke_plugin table = {
        YOKE_PLUGIN_HEAD,
        .name = VENDOR_PLUGIN,
        .allocate = allocate,
        .release = release,
        .pack = pack,
        .unpack = unpack,
        .emit = gpu_emit,
        .load = load,
        .unload = unload,
        .launch = launch,
        .keys = gpu_keys,
        .probe = gpu_probe,
        .open = gpu_open,
        .close = gpu_close,
        .describe = gpu_describe,
        .available = available,
        .row_alignment = 128, /* a warp's floats then lie in one cache line */
        .takes_any_region = true,
        .copy = copy,
        .fill = fill,
        .identify = gpu_identify,
        .compile = gpu_compile,
        .is_reproducible = true,
        .plan = plan,
        .forget = forget,
        .times_launches = true,
        .flush = flush,
        .collect = collect,
        .wait = wait,
    };
    return &table;
}
