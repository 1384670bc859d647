#include "core/devices/device.h"

#include <limits.h>
#include <math.h>

#include "core/base/clock.h"
#include "core/config/settings.h"

static yoke_status read_own_keys(struct device *device, yoke_request *request, yoke_error *error)
{
    const yoke_setting *index = yoke_setting_member(device->settings, "index");
    const yoke_setting *memory = yoke_setting_member(device->settings, "memory");
    int64_t number = request->index, bytes;
    if (index)
        YOKE_TRY(setting_integer(index, &number, error));
    if (number < 0 || number > INT_MAX)
        return SETTING_FAIL(index, error, "a plugin's devices are counted from 0");
    request->index = (int)number;
    if (memory)
        YOKE_TRY(setting_bytes(memory, &bytes, error));
    device->limit = memory ? (double)bytes : INFINITY;
    return YOKE_OK;
}

static void ignore_timing(const yoke_observer *observer, const yoke_timing *timing)
{
    (void)observer;
    (void)timing;
}

/* What an older plugin's description lacks reads as 0. */
static void describe(struct device *device)
{
    const yoke_plugin *table = device->table;
    yoke_device_info *info = &device->padded_info;
    const yoke_device_info *given = table->describe ? table->describe(device->handle) : NULL;
    if (given)
        memcpy(info, given, table->info_size < sizeof *info ? table->info_size : sizeof *info);
    info->description = info->description ? info->description : table->name;
    info->workers = info->workers > 0 ? info->workers : 1;
    device->info = info;
}

static yoke_status open_handle(struct device *device, const yoke_request *request,
                               yoke_error *error)
{
    const yoke_plugin *table = device->table;
    if (!table->probe && request->index > 0)
        return YOKE_FAIL(error, YOKE_FAILED, "the plugin '%s' has only device 0", table->name);
    return table->open ? CALL_SLOT(error, table->open(request, &device->handle, error)) : YOKE_OK;
}

yoke_status device_open(struct device *device, const struct plugin *plugin,
                        const yoke_setting *settings, yoke_request request, yoke_error *error)
{
    const yoke_plugin *table = &plugin->table;
    *device = (struct device){.name = settings ? settings->name : plugin->name,
                              .table = table,
                              .settings = settings,
                              .observer.tell = ignore_timing};
    static const char *const nobody[] = {NULL};
    request.observer = &device->observer;
    request.served = request.served ? request.served : nobody;
    YOKE_TRY(options_check(settings, table->keys, error));
    YOKE_TRY(read_own_keys(device, &request, error));
    struct arena arena = {0};
    yoke_status status = options_read(settings, table->keys, NULL, &arena, &request.options, error);
    if (status == YOKE_OK)
        status = open_handle(device, &request, error);
    arena_free(&arena);
    if (status == YOKE_OK)
        describe(device);
    else if (settings)
        yoke_setting_blame(settings, error);
    return status;
}

void device_close(struct device *device)
{
    if (device->table->close)
        device->table->close(device->handle);
}

yoke_status device_flush(const struct device *device, yoke_error *error)
{
    if (device->table->flush)
        YOKE_TRY_IN(device->table->flush(device->handle, error), error, "device '%s'",
                    device->name);
    return YOKE_OK;
}

yoke_status device_wait(const struct device *device, yoke_error *error)
{
    if (device->table->wait)
        YOKE_TRY_IN(device->table->wait(device->handle, error), error, "device '%s'", device->name);
    return YOKE_OK;
}

yoke_status device_collect(const struct device *device, yoke_error *error)
{
    if (!device->table->collect)
        return device_wait(device, error);
    YOKE_TRY_IN(device->table->collect(device->handle, error), error, "device '%s'", device->name);
    return YOKE_OK;
}

int64_t device_available(const struct device *device)
{
    return device->table->available ? device->table->available(device->handle) : INT64_MAX;
}

yoke_status device_accept(const struct device *device, const yoke_unit *unit, yoke_error *error)
{
    if (!device->table->accept || !unit->loop)
        return YOKE_OK;
    return CALL_SLOT(error, device->table->accept(device->handle, unit, error));
}

yoke_status device_launch_timed(const struct device *device, const yoke_launch *launch,
                                yoke_error *error)
{
    const double before = *launch->work->seconds, start = clock_seconds();
    YOKE_TRY(CALL_SLOT(error, device->table->launch(device->handle, launch, error)));
    if (device->table->wait)
        YOKE_TRY(device->table->wait(device->handle, error));
    *launch->work->seconds = before + (clock_seconds() - start);
    return YOKE_OK;
}

yoke_status device_plan(const struct device *device, yoke_work *work, const char *const *loops,
                        yoke_plan **plan, yoke_error *error)
{
    *plan = NULL;
    if (!device->table->plan)
        return YOKE_OK;
    struct arena arena = {0};
    yoke_status status =
        options_read(device->settings, device->table->keys, loops, &arena, &work->options, error);
    if (status == YOKE_OK)
        status = device->table->plan(device->handle, work, plan, error);
    if (status == YOKE_INVALID && device->settings)
        yoke_setting_blame(device->settings, error);
    work->options = NULL;
    arena_free(&arena);
    return status;
}

void device_forget(const struct device *device, yoke_plan *plan)
{
    if (plan)
        device->table->forget(device->handle, plan);
}
