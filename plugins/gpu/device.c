#include <stdlib.h>

#include "plugins/gpu/replay.h"
#include "plugins/gpu/staging.h"
#include "plugins/gpu/streams.h"
#include "plugins/gpu/timers.h"

const yoke_key gpu_keys[] = {
    [ARCH] = {.name = "arch", .kind = YOKE_KEY_TEXT},
    [FLAGS] = {.name = "flags", .kind = YOKE_KEY_TEXT},
    [BLOCK] = {.name = "block", .kind = YOKE_KEY_INTEGER, .is_per_loop = true},
    [GRAPHS] = {.name = "graphs", .kind = YOKE_KEY_BOOL},
    [GROUP_ATOMICS] = {.name = "group_atomics", .kind = YOKE_KEY_BOOL},
    {0}};

static yoke_status count_devices(struct driver *driver, int *count, yoke_error *error)
{
    YOKE_TRY(driver_load(driver, error));
    if (GPU_CALL(driver, init, 0) != YOKE_OK || GPU_CALL(driver, device_count, count) != YOKE_OK) {
        yoke_error_prefix(error, VENDOR_DRIVER " finds no device");
        return YOKE_FAILED;
    }
    return YOKE_OK;
}

yoke_status gpu_probe(int *count, yoke_error *error)
{
    struct driver driver;
    return count_devices(&driver, count, error);
}

static yoke_status find_device(yoke_device *device, int index, yoke_error *error)
{
    int count;
    YOKE_TRY(count_devices(&device->driver, &count, error));
    if (index >= count)
        return YOKE_FAIL(error, YOKE_FAILED,
                         "there is no device with index %d: " VENDOR_DRIVER " finds %d, from 0",
                         index, count);
    YOKE_TRY(vendor_describe(&device->driver, index, &device->facts, error));
    /* The bus moves data on both edges of the clock. */
    device->info.bandwidth = 2e3 * device->facts.memory_kilohertz * device->facts.memory_bits / 8;
    device->info.identity = device->facts.slot.text;
    return YOKE_OK;
}

static yoke_status start_streams(yoke_device *device, yoke_error *error)
{
    size_t free_bytes, total;
    GPU_TRY(&device->driver, memory_info, &free_bytes, &total);
    snprintf(device->description, sizeof device->description, "%s, %.32s, %.3g GiB",
             device->facts.name, device->arch.text, (double)total / 0x1p30);
    YOKE_TRY(streams_create(device, error));
    return staging_pin(device, error);
}

/* Graphs that were not asked for are worth no warning, so the description tells of their lack. */
static yoke_status choose_graphs(yoke_device *device, const yoke_option *given, yoke_error *error)
{
    yoke_error cause;
    const bool are_lacking = !given && vendor_check_graphs(&device->driver, &cause) != YOKE_OK;
    const size_t length = strlen(device->description);
    if (are_lacking)
        snprintf(device->description + length, sizeof device->description - length,
                 ", no graphs (%.100s)", cause.message);
    return replay_create(device, given ? given->integer : !are_lacking, error);
}

static yoke_status start(yoke_device *device, int index, yoke_error *error)
{
    YOKE_TRY(gpu_start_compiler(device, error));
    YOKE_TRY(vendor_open(&device->driver, index, &device->context, error));
    device->has_context = true;
    YOKE_TRY(vendor_enter(&device->driver, &device->context, error));
    const yoke_status status = start_streams(device, error);
    const yoke_status left = vendor_leave(&device->driver, &device->context,
                                          status == YOKE_OK ? error : &(yoke_error){""});
    return status == YOKE_OK ? left : status;
}

static yoke_status set_up(yoke_device *device, const yoke_request *request, yoke_error *error)
{
    const yoke_option *const *options = request->options;
    const char *arch = request->arch ? request->arch : options[ARCH] ? options[ARCH]->text : NULL;
    device->is_arch_given = arch;
    device->flags = strdup(options[FLAGS] ? options[FLAGS]->text : "");
    if (!device->flags)
        return YOKE_OUT_OF_MEMORY(error);
    device->groups_atomics = !options[GROUP_ATOMICS] || options[GROUP_ATOMICS]->integer;
    const yoke_status found =
        request->compile_only && arch ? YOKE_OK : find_device(device, request->index, error);
    if (found != YOKE_OK && !request->compile_only)
        return found;
    if (found != YOKE_OK)
        device->info.notice = "there is no device to ask, so the architecture is " VENDOR_USUAL_ARCH
                              "; --arch or the device's 'arch' names another";
    arch = arch ? arch : found == YOKE_OK ? device->facts.arch.text : VENDOR_USUAL_ARCH;
    /* Without AMD's features, as in "gfx90a:xnack-", code runs however they are set. */
    device->arch = yoke_kit_text("%.*s", (int)strcspn(arch, ":"), arch);
    if (request->compile_only)
        return YOKE_OK;
    YOKE_TRY(start(device, request->index, error));
    return choose_graphs(device, options[GRAPHS], error);
}

yoke_status gpu_open(const yoke_request *request, yoke_device **opened, yoke_error *error)
{
    yoke_device *device = calloc(1, sizeof *device);
    if (!device)
        return YOKE_OUT_OF_MEMORY(error);
    /* The latencies and the link are those of a usual card on PCIe 4. */
    device->info = (yoke_device_info){.description = device->description,
                                      .workers = 1,
                                      .has_own_kernels = true,
                                      .latency = 5e-6,
                                      .link_bandwidth = 20e9,
                                      .link_latency = 10e-6,
                                      .tells_timings = true};
    device->observer = request->observer;
    const yoke_status status = set_up(device, request, error);
    if (status == YOKE_OK)
        *opened = device;
    else
        gpu_close(device);
    return status;
}

static void stop(yoke_device *device)
{
    yoke_error ignored;
    if (vendor_enter(&device->driver, &device->context, &ignored) == YOKE_OK) {
        if (device->replay)
            replay_stop(device);
        streams_finish(device, &ignored);
        staging_unpin(device);
        timers_destroy(device);
        streams_destroy(device);
        vendor_leave(&device->driver, &device->context, &ignored);
    }
    vendor_close(&device->driver, &device->context);
}

void gpu_close(yoke_device *device)
{
    if (device->has_context)
        stop(device);
    free(device->replay);
    free(device->flags);
    free(device);
}

const yoke_device_info *gpu_describe(yoke_device *device)
{
    return &device->info;
}
