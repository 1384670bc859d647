/* Finding, opening and describing devices. */
#include <math.h>

#include "cli/conform/options.h"
#include "cli/conform/rules.h"

enum {
    FAR_BEYOND = 1000 /* any count of devices */
};

/* Gives 0 for a plugin that says why there are none. */
static int count_devices(struct trial *trial)
{
    int count = -1;
    if (ATTEMPT(trial, probe, &count) != YOKE_OK)
        return 0;
    if (count < 0)
        trial_fail(trial, "a count", "`probe` gave YOKE_OK, and set none or a negative one");
    return count;
}

static void probing(struct trial *trial)
{
    if (!OFFERS(trial, probe))
        return;
    const int first = count_devices(trial), second = count_devices(trial);
    if (first != second)
        trial_fail(trial, say(trial, "%d again", first), say(trial, "%d", second));
}

/* A plugin is not at fault for hardware that the machine lacks, as long as `probe` agrees. */
static _Noreturn void give_up(struct trial *trial, const char *reason)
{
    trial_refuse(trial, YOKE_FAILED,
                 say(trial, "%s has no device to test: %s", trial->subject->plugin, reason));
}

static void opening(struct trial *trial)
{
    const yoke_request request = tested_request(trial);
    trial_scene(trial, "the device with index %d", request.index);
    if (!trial->table.probe && request.index > 0)
        give_up(trial, "a plugin without `probe` has only device 0");
    const yoke_status status = tested_open(trial, request);
    if (status == YOKE_FAILED && trial->table.probe) {
        const char *reason = say(trial, "%s", trial->error.message);
        if (request.index >= count_devices(trial))
            give_up(trial, reason);
        trial_fail(trial, "a device that `probe` counts",
                   say(trial, "`open` gave YOKE_FAILED: %s", reason));
    }
    tested_equip(trial, request, status);
    const char *description = trial->device->info.description;
    snprintf(trial->board->description, sizeof trial->board->description, "%s",
             description ? description : trial->table.name);
    (void)OFFERS(trial, open);
}

static void check_figure(struct trial *trial, const char *name, double figure)
{
    if (!(figure >= 0 && isfinite(figure)))
        trial_fail(trial, say(trial, "a %s of 0 or more", name), say(trial, "%g", figure));
}

#define CHECK_FIGURE(member) check_figure(trial, #member, (double)info->member)

static void describing(struct trial *trial)
{
    const yoke_device_info *info = &trial->device->info;
    if (!OFFERS(trial, describe))
        return;
    CHECK_FIGURE(workers);
    CHECK_FIGURE(parts_per_worker);
    CHECK_FIGURE(worker_cache);
    CHECK_FIGURE(shared_cache);
    CHECK_FIGURE(bandwidth);
    CHECK_FIGURE(latency);
    CHECK_FIGURE(link_bandwidth);
    CHECK_FIGURE(link_latency);
    tested_check_description(trial);
}

static void discovering(struct trial *trial)
{
    static const char *const served[] = {"cpu", NULL};
    struct device *first = trial->device;
    if (!OFFERS(trial, discover))
        return;
    const int all = count_devices(trial);
    for (int i = 0; i < COUNT(served); i++) {
        int count = -1;
        trial_scene(trial, "served is {%s}", served[i] ? "\"cpu\", NULL" : "NULL");
        if (ATTEMPT(trial, discover, &served[i], &count) != YOKE_OK)
            continue;
        if (count < 0 || count > all)
            trial_fail(trial, say(trial, "a count from 0 to %d", all), say(trial, "%d", count));
        if (count == 0)
            continue;
        yoke_request request = tested_request(trial);
        request.options = trial_allocate(trial, tested_key_count(trial) * sizeof *request.options);
        request.index = count - 1;
        request.is_discovered = true;
        request.served = &served[i];
        call_expect(trial, YOKE_OK, tested_open(trial, request));
        tested_stop(trial, first);
    }
}

static void missing(struct trial *trial)
{
    if (!OFFERS(trial, open) || !OFFERS(trial, probe))
        return;
    yoke_request request = tested_request(trial);
    const int count = count_devices(trial);
    if (count == 0)
        trial_excuse(trial, LEFT_OUT, "`probe` counts no devices");
    for (int beyond = 0; count > 0 && beyond <= FAR_BEYOND; beyond += FAR_BEYOND) {
        request.index = count + beyond;
        trial_scene(trial, "index %d, where `probe` counts %d", request.index, count);
        call_expect(trial, YOKE_FAILED, tested_open(trial, request));
    }
}

static yoke_status open_with(struct trial *trial, const yoke_option *const *options, void *first)
{
    yoke_request request = tested_request(trial);
    request.options = options;
    YOKE_TRY(tested_open(trial, request));
    tested_stop(trial, first);
    return YOKE_OK;
}

static void odd_options(struct trial *trial)
{
    if (OFFERS(trial, open) && OFFERS(trial, keys))
        options_try_odd(trial, NULL, open_with, trial->device);
}

const struct rule device_rules[] = {
    {"device.probe", probing, "table.slots",
     "`probe` counts the devices, or fails with the reason why there are none."},
    {"device.open", opening, "table.keys",
     "`open` gives the device that is asked for, which then loads its own kernels if it has any."},
    {"device.describe", describing, "device.open",
     "`describe` gives figures that are finite and not negative, and its answer lasts."},
    {"device.discover", discovering, "device.open",
     "`discover` counts some of the devices that `probe` does, and those can be opened."},
    {"device.missing", missing, "device.open", "Opening a missing device is YOKE_FAILED."},
    {"device.options", odd_options, "device.open", "To `open`, a wrong option is YOKE_INVALID."},
    {0}};
