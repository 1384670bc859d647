/* A test double: the example plugin with three devices. The first is the processor that the cpu
 * plugin serves too, and the last a stopgap, which no run gets unasked. */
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
    *count = 3;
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
    static const char *const kinds[] = {"a spare processor", "a spare card", "a stopgap"};
    const bool is_served = has_cpu(request->served);
    const int index = request->index + (request->is_discovered && is_served);
    *device = calloc(1, sizeof **device);
    if (!*device)
        return YOKE_FAIL(error, YOKE_NO_MEMORY, "out of memory");
    (*device)->info.description = kinds[index];
    (*device)->info.why_left_out = index == 0 && is_served ? "the cpu plugin serves it"
                                   : index == 2            ? "it is slow"
                                                           : NULL;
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
