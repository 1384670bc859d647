/* A test double: the example plugin with two devices, of which the first is the processor that the
 * cpu plugin serves too. */
#include <stdlib.h>

#include "tests/table/borrowed.h"

struct yoke_device {
    yoke_device_info info;
};

static bool has_cpu(const char *const *served)
{
    while (*served && strcmp(*served, "cpu") != 0)
        served++;
    return *served;
}

static yoke_status probe(int *count, yoke_error *error)
{
    (void)error;
    *count = 2;
    return YOKE_OK;
}

static yoke_status discover(const char *const *served, int *count, yoke_error *error)
{
    (void)error;
    *count = 2 - has_cpu(served);
    return YOKE_OK;
}

static yoke_status open_device(const yoke_request *request, yoke_device **device, yoke_error *error)
{
    const bool is_served = has_cpu(request->served);
    const bool is_processor = request->index + (request->is_discovered && is_served) == 0;
    *device = calloc(1, sizeof **device);
    if (!*device)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory");
    (*device)->info.description = is_processor ? "a spare processor" : "a spare card";
    (*device)->info.why_left_out = is_processor && is_served ? "the cpu plugin serves it" : NULL;
    return YOKE_OK;
}

static void close_device(yoke_device *device)
{
    free(device);
}

static const yoke_device_info *describe(yoke_device *device)
{
    return &device->info;
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_plugin table;
    table = *table_of(TOY);
    table.name = "spare";
    table.probe = probe;
    table.discover = discover;
    table.open = open_device;
    table.close = close_device;
    table.describe = describe;
    return &table;
}
