#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/conform/broken.h"
#include "tests/table/borrowed.h"

enum {
    LANES,
    LABEL,
    BLOCK
};

static int devices_open;
static bool has_closed_all;

bool has_fault(const char *name)
{
    static const char *chosen;
    if (!chosen)
        chosen = getenv("BROKEN_FAULT");
    return chosen && strcmp(chosen, name) == 0;
}

const yoke_plugin *toy(void)
{
    static const yoke_plugin *table;
    if (!table)
        table = table_of(TOY);
    return table;
}

void *duplicate(const void *bytes, size_t size)
{
    void *copy = malloc(size + 1);
    if (!copy)
        abort();
    return memcpy(copy, bytes, size);
}

static yoke_status probe(int *count, yoke_error *error)
{
    (void)error;
    while (has_fault("probe hangs"))
        pause();
    if (has_fault("probe fails in silence"))
        return YOKE_FAILED;
    *count = 2;
    return YOKE_OK;
}

static yoke_status discover(const char *const *served, int *count, yoke_error *error)
{
    (void)error;
    *count = has_fault("discovers too many") ? 3 : !*served;
    return YOKE_OK;
}

static yoke_status open_device(const yoke_request *request, yoke_device **device, yoke_error *error)
{
    const yoke_option *lanes = request->options[LANES];
    if (has_fault("open exits"))
        exit(0);
    if (has_fault("open crashes"))
        abort();
    if (has_fault("open fails in silence"))
        return YOKE_FAILED;
    if (has_fault("a counted device is missing"))
        return YOKE_FAIL(error, YOKE_FAILED, "it has gone");
    if (has_fault("open prints"))
        printf("hello from the device\n");
    if (request->index >= 2 + has_fault("index is off by one"))
        return YOKE_FAIL(error, YOKE_FAILED, "there are two devices");
    if (lanes && lanes->integer < 1)
        return YOKE_FAIL(error, has_fault("wrong option is a failure") ? YOKE_FAILED : YOKE_INVALID,
                         "lanes must be positive");
    if ((has_fault("one device at a time") && devices_open) ||
        (has_fault("runtime starts once") && has_closed_all))
        return YOKE_FAIL(error, YOKE_FAILED, "the runtime will not start");
    const yoke_device opened = {.info = {.description = "a broken toy",
                                         .tells_timings = true,
                                         .workers = 3,
                                         .bandwidth = has_fault("bandwidth is a NaN") ? NAN : 1e9},
                                .observer = request->observer};
    *device = duplicate(&opened, sizeof opened);
    devices_open++;
    return YOKE_OK;
}

static void close_device(yoke_device *device)
{
    drain(device);
    free(device);
    has_closed_all = --devices_open == 0;
}

static const yoke_device_info *describe(yoke_device *device)
{
    return has_fault("no description") ? NULL : &device->info;
}

static yoke_status plan(yoke_device *device, const yoke_work *work, yoke_plan **made,
                        yoke_error *error)
{
    (void)device;
    const yoke_option *block = work->options[BLOCK];
    if (block && block->integer < 1 && has_fault("plan aborts"))
        abort();
    if (block && block->integer < 1)
        return YOKE_FAIL(error, YOKE_INVALID, "block must be positive");
    *made = calloc(1, sizeof **made);
    return YOKE_OK;
}

static void forget(yoke_device *device, yoke_plan *made)
{
    (void)device;
    free(made->earliest);
    free(made);
}

const yoke_plugin *yoke_plugin_entry(void)
{
    static yoke_key keys[] = {[LANES] = {"lanes", YOKE_KEY_INTEGER, false},
                              [LABEL] = {"label", YOKE_KEY_TEXT, false},
                              [BLOCK] = {"block", YOKE_KEY_INTEGER, true},
                              {0}};
    static yoke_plugin table = {YOKE_PLUGIN_HEAD,      .name = "broken",     .keys = keys,
                                .probe = probe,        .discover = discover, .open = open_device,
                                .close = close_device, .describe = describe, .plan = plan,
                                .forget = forget};
    add_memory(&table);
    add_code(&table);
    add_queue(&table);
    spoil_cpu(&table);
    if (has_fault("another ABI"))
        table.abi = YOKE_PLUGIN_ABI + 1;
    if (has_fault("a later revision"))
        table.revision = YOKE_PLUGIN_REVISION + 1;
    if (has_fault("rows are aligned oddly"))
        table.row_alignment = 24;
    if (has_fault("no head"))
        table.abi = 0;
    if (has_fault("no launch"))
        table.launch = NULL;
    if (has_fault("plan without forget"))
        table.forget = NULL;
    if (has_fault("a key of the core's"))
        keys[LABEL].name = "index";
    return has_fault("no table") ? NULL : &table;
}
