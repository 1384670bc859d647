/* A test double: the example plugin with only the required slots. It fails on a region that is no
 * run, and tells the program's `on_run` of each. */
#include <stdlib.h>

#include "tests/table/borrowed.h"

static const yoke_plugin *toy;

static yoke_status check_run(const yoke_region *region, yoke_error *error)
{
    void (*on_run)(int64_t count) = dlsym(RTLD_DEFAULT, "on_run");
    if (region->list || region->count[0] != 1 || region->count[1] != 1 || region->count[2] < 1 ||
        region->stride[2] != 1)
        return YOKE_FAIL(error, YOKE_FAILED, "that is no run");
    if (on_run)
        on_run(region->count[2]);
    return YOKE_OK;
}

static yoke_status pack(yoke_device *device, const yoke_buffer *buffer, const yoke_region *region,
                        void *values, yoke_error *error)
{
    YOKE_TRY(check_run(region, error));
    return toy->pack(device, buffer, region, values, error);
}

static yoke_status unpack(yoke_device *device, yoke_buffer *buffer, const yoke_region *region,
                          const void *values, yoke_error *error)
{
    YOKE_TRY(check_run(region, error));
    return toy->unpack(device, buffer, region, values, error);
}

static yoke_status load(yoke_device *device, const yoke_unit *unit, const void *source, size_t size,
                        yoke_kernel **kernel, yoke_error *error)
{
    char *binary;
    if (strlen(source) != size)
        return YOKE_FAIL(error, YOKE_FAILED, "that is no source");
    FILE *out = open_memstream(&binary, &size);
    yoke_status status = toy->compile(device, unit, source, out, error);
    fclose(out);
    if (status == YOKE_OK)
        status = toy->load(device, unit, binary, size, kernel, error);
    free(binary);
    return status;
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_plugin table;
    toy = table_of(TOY);
    table = (yoke_plugin){YOKE_PLUGIN_HEAD,        .name = "bare", .allocate = toy->allocate,
                          .release = toy->release, .pack = pack,   .unpack = unpack,
                          .emit = toy->emit,       .load = load,   .unload = toy->unload,
                          .launch = toy->launch};
    return &table;
}
