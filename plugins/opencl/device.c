#include <inttypes.h>
#include <stdlib.h>

#include "opencl.h"
#include "search.h"
#include "vendors.h"

enum {
    FLAGS,
    BLOCK
};

enum {
    USUAL_BLOCK = 128,
    LARGEST_BLOCK = 1024
};

const yoke_key opencl_keys[] = {[FLAGS] = {.name = "flags", .kind = YOKE_KEY_TEXT},
                                [BLOCK] = {.name = "block", .kind = YOKE_KEY_INTEGER},
                                {0}};

yoke_status opencl_probe(int *count, yoke_error *error)
{
    struct driver driver;
    struct found found;
    const yoke_status status = search_all(&driver, &found, error);
    *count = found.count;
    free(found.devices);
    return status;
}

yoke_status opencl_discover(const char *const *served, int *count, yoke_error *error)
{
    *count = 0;
    if (vendors_are_all_served(served))
        return YOKE_OK;
    struct driver driver;
    struct found found;
    const yoke_status status = search_all(&driver, &found, error);
    for (int i = 0; i < found.count; i++)
        *count += !search_why_left_out(&found, i, served);
    free(found.devices);
    return status;
}

static yoke_status pick(yoke_device *device, const struct found *found, const yoke_request *request,
                        yoke_error *error)
{
    const int index = request->is_discovered
                          ? search_discovered(found, request->index, request->served)
                          : request->index;
    if (index >= found->count)
        return YOKE_FAIL(error, YOKE_FAILED,
                         "there is no device with index %d: OpenCL finds %d, from 0",
                         request->index, found->count);
    device->facts = found->devices[index];
    device->info.why_left_out = search_why_left_out(found, index, request->served);
    return YOKE_OK;
}

static yoke_status find(yoke_device *device, const yoke_request *request, yoke_error *error)
{
    struct found found;
    yoke_status status = search_all(&device->driver, &found, error);
    if (status == YOKE_OK)
        status = pick(device, &found, request, error);
    free(found.devices);
    return status;
}

/* A processor does best with one work-item to a group, whose loop the compiler vectorises. */
static yoke_status choose_block(yoke_device *device, const yoke_option *given, yoke_error *error)
{
    const int64_t most = least(LARGEST_BLOCK, (int64_t)device->facts.largest_block);
    if (given && (given->integer < 1 || given->integer > most ||
                  (given->integer & (given->integer - 1)) != 0))
        return YOKE_FAIL(error, YOKE_INVALID, "'block' must be a power of two up to %" PRId64,
                         most);
    device->block = given ? (int)given->integer : is_processor(&device->facts) ? 1 : USUAL_BLOCK;
    while (device->block > most)
        device->block /= 2;
    return YOKE_OK;
}

/* OpenCL tells no speeds, so costs start at those of a usual card, or of the host's memory. */
static void describe(yoke_device *device)
{
    const struct facts *facts = &device->facts;
    device->description =
        yoke_kit_text("%.200s, %.200s, %.3g GiB%s", facts->name.text, facts->platform_name.text,
                      (double)facts->memory / 0x1p30, facts->has_doubles ? "" : ", no doubles");
    yoke_device_info *info = &device->info;
    info->description = device->description.text;
    info->identity = *facts->slot.text ? facts->slot.text : NULL;
    info->has_own_kernels = info->tells_timings = true;
    info->workers = 1;
    info->bandwidth = facts->has_own_memory ? 400e9 : 20e9;
    info->link_bandwidth = 10e9;
    info->latency = info->link_latency = 15e-6;
    if (!facts->has_doubles)
        info->notice = "it has no doubles, so a number such as 0.1 in a kernel is a float, and so "
                       "are the totals of floats";
}

static yoke_status start(yoke_device *device, const yoke_request *request, yoke_error *error)
{
    const cl_context_properties properties[] = {CL_CONTEXT_PLATFORM,
                                                (cl_context_properties)device->facts.platform, 0};
    DRIVER_MAKE(device->context, clCreateContext, properties, 1, &device->facts.id, NULL, NULL);
    return request->compile_only ? YOKE_OK : queue_create(device, request->observer, error);
}

static yoke_status set_up(yoke_device *device, const yoke_request *request, yoke_error *error)
{
    const yoke_option *const *options = request->options;
    if (request->arch)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "OpenCL compiles only for a device that is present, so it takes no "
                         "architecture; the device's 'index' picks one");
    device->flags = strdup(options[FLAGS] ? options[FLAGS]->text : "");
    if (!device->flags)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status found = find(device, request, error);
    if (found != YOKE_OK && !(found == YOKE_FAILED && request->compile_only))
        return found;
    if (found != YOKE_OK) {
        device->absence = *error;
        device->facts = facts_usual();
    }
    YOKE_TRY(choose_block(device, options[BLOCK], error));
    describe(device);
    return found == YOKE_OK ? start(device, request, error) : YOKE_OK;
}

yoke_status opencl_open(const yoke_request *request, yoke_device **opened, yoke_error *error)
{
    yoke_device *device = calloc(1, sizeof *device);
    if (!device)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = set_up(device, request, error);
    if (status == YOKE_OK)
        *opened = device;
    else
        opencl_close(device);
    return status;
}

void opencl_close(yoke_device *device)
{
    queue_destroy(device);
    scratch_free(device, &device->values);
    scratch_free(device, &device->positions);
    scratch_free(device, &device->pool);
    if (device->context)
        device->driver.clReleaseContext(device->context);
    free(device->flags);
    free(device);
}

const yoke_device_info *opencl_describe(yoke_device *device)
{
    return &device->info;
}
