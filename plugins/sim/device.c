#include <dlfcn.h>
#include <math.h>
#include <stdlib.h>

#include "plugins/sim/sim.h"
#include "yoke_kit.h"

enum {
    KEY_LIMIT = 32 /* of the CPU plugin */
};

const yoke_key sim_keys[] = {
    [BANDWIDTH] = {.name = "bandwidth", .kind = YOKE_KEY_RATE},
    [LATENCY] = {.name = "latency", .kind = YOKE_KEY_SECONDS},
    [LINK] = {.name = "link", .kind = YOKE_KEY_RATE},
    [LINK_LATENCY] = {.name = "link_latency", .kind = YOKE_KEY_SECONDS},
    [SLOWDOWN] = {.name = "slowdown", .kind = YOKE_KEY_REAL, .is_per_loop = true},
    [SLOWDOWN_AFTER] = {.name = "slowdown_after", .kind = YOKE_KEY_SECONDS, .is_per_loop = true},
    [HOST_MEMORY] = {.name = "host_memory", .kind = YOKE_KEY_BOOL},
    [CPU_KEYS] = {.name = "threads", .kind = YOKE_KEY_INTEGER},
    {.name = "compiler", .kind = YOKE_KEY_TEXT},
    {.name = "flags", .kind = YOKE_KEY_TEXT},
    {.name = "arch", .kind = YOKE_KEY_TEXT},
    {.name = "huge_pages", .kind = YOKE_KEY_BOOL},
    {.name = "streaming_stores", .kind = YOKE_KEY_BOOL},
    {.name = "prefetch", .kind = YOKE_KEY_BOOL},
    {.name = "jam_rows", .kind = YOKE_KEY_BOOL},
    {.name = "batch_bits", .kind = YOKE_KEY_INTEGER},
    {.name = "compile_timeout", .kind = YOKE_KEY_SECONDS},
    {0}};

yoke_status sim_probe(int *count, yoke_error *error)
{
    *count = 0;
    return YOKE_FAIL(error, YOKE_FAILED,
                     "its devices are simulated, and exist only in a machine file");
}

static yoke_status open_host(yoke_device *device, yoke_request request, yoke_error *error)
{
    const yoke_option *options[KEY_LIMIT] = {0};
    YOKE_TRY(sim_find_cpu(device, error));
    for (int own = CPU_KEYS; sim_keys[own].name; own++)
        for (int key = 0; key < KEY_LIMIT && device->cpu->keys[key].name; key++)
            if (strcmp(device->cpu->keys[key].name, sim_keys[own].name) == 0)
                options[key] = request.options[own];
    request.options = options;
    request.index = 0;
    request.observer = NULL; /* real times would pass for modelled ones */
    return device->cpu->open(&request, &device->host, error);
}

static double real_or(const yoke_option *option, double otherwise)
{
    return option ? option->real : otherwise;
}

static void read_model(yoke_device *device, const yoke_option *const *options)
{
    device->info.is_simulated = true;
    device->info.tells_timings = true;
    device->info.has_host_memory = options[HOST_MEMORY] && options[HOST_MEMORY]->integer;
    device->cores = (struct resource){.latency = real_or(options[LATENCY], 0),
                                      .rate = real_or(options[BANDWIDTH], 1e12)};
    device->up = (struct resource){.latency = real_or(options[LINK_LATENCY], 0),
                                   .rate = real_or(options[LINK], 25e9)};
    device->info.bandwidth = device->cores.rate;
    device->info.latency = device->cores.latency;
    if (device->info.has_host_memory) {
        device->up = (struct resource){.rate = INFINITY};
    } else {
        device->info.link_bandwidth = device->up.rate;
        device->info.link_latency = device->up.latency;
    }
    device->down = device->up;
    snprintf(device->description, sizeof device->description, "simulated, %g GB/s",
             device->cores.rate / 1e9);
    device->info.description = device->description;
}

yoke_status sim_open(const yoke_request *request, yoke_device **opened, yoke_error *error)
{
    yoke_device *device = calloc(1, sizeof *device);
    if (!device)
        return YOKE_OUT_OF_MEMORY(error);
    const yoke_status status = open_host(device, *request, error);
    if (status != YOKE_OK) {
        sim_close(device);
        return status;
    }
    device->info = *device->cpu->describe(device->host);
    device->clock = request->clock;
    device->observer = request->observer;
    read_model(device, request->options);
    *opened = device;
    return YOKE_OK;
}

void sim_close(yoke_device *device)
{
    if (device->host)
        device->cpu->close(device->host);
    if (device->library)
        dlclose(device->library);
    free(device);
}

const yoke_device_info *sim_describe(yoke_device *device)
{
    return &device->info;
}
