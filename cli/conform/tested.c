#include "cli/conform/tested.h"

#include "cli/conform/kernel.h"
#include "yoke_loader.h"

static const yoke_setting *settings_of(const struct trial *trial)
{
    const yoke_setting *all = yoke_settings(trial->subject->engine);
    return yoke_setting_member(yoke_setting_member(all, "devices"), TESTED);
}

int tested_key_count(const struct trial *trial)
{
    int count = 0;
    while (trial->table.keys && trial->table.keys[count].name)
        count++;
    return count;
}

const yoke_option *const *tested_options(struct trial *trial, const char *loop)
{
    yoke_engine *engine = trial->subject->engine;
    const yoke_option *const *options;
    const yoke_status status =
        yoke_read_options(engine, settings_of(trial), trial->table.keys, loop, &options);
    if (status != YOKE_OK)
        trial_refuse(trial, status, yoke_message(engine));
    return options;
}

static void note_timing(const yoke_observer *observer, const yoke_timing *timing)
{
    struct device *device = (struct device *)observer;
    if (device->timing_count < MOST_TIMINGS)
        device->timings[device->timing_count++] = *timing;
}

static const yoke_observer listening = {.tell = note_timing};

yoke_request tested_request(struct trial *trial)
{
    static const char *const nobody[] = {NULL};
    const yoke_setting *index = yoke_setting_member(settings_of(trial), "index");
    if (index &&
        (index->kind != YOKE_SETTING_INTEGER || index->integer < 0 || index->integer > INT_MAX))
        trial_refuse(trial, YOKE_INVALID, "--set index: a plugin's devices are counted from 0");
    return (yoke_request){.options = tested_options(trial, NULL),
                          .index = index ? (int)index->integer : 0,
                          .served = nobody,
                          .observer = &listening};
}

static const yoke_option *const *lend_options(struct trial *trial, const yoke_option *const *given)
{
    const int count = tested_key_count(trial);
    const yoke_option **options = trial_lend(trial, given, count * sizeof *options);
    for (int i = 0; i < count; i++) {
        if (!given[i])
            continue;
        yoke_option option = *given[i];
        if (option.text)
            option.text = trial_lend(trial, option.text, strlen(option.text) + 1);
        options[i] = trial_lend(trial, &option, sizeof option);
    }
    return options;
}

static size_t info_size(const struct trial *trial)
{
    const size_t size = trial->table.info_size;
    return size < sizeof(yoke_device_info) ? size : sizeof(yoke_device_info);
}

static const char *texts_of(struct trial *trial, const yoke_device_info *info)
{
    const char *texts[] = {info->description, info->notice, info->identity}, *all = "";
    for (int i = 0; i < COUNT(texts); i++)
        all = texts[i] ? say(trial, "%s%s\"%s\"", all, *all ? ", " : "", texts[i]) : all;
    return all;
}

static void describe(struct trial *trial, struct device *device)
{
    if (!trial->table.describe)
        return;
    WATCHED(trial, describe, device->answer = trial->table.describe(device->handle));
    if (!device->answer)
        trial_fail(trial, "a description", "`describe` gave NULL");
    memcpy(&device->info, device->answer, info_size(trial));
    device->texts = trial_keep_text(trial, texts_of(trial, &device->info));
}

void tested_check_description(struct trial *trial)
{
    const struct device *device = trial->device;
    if (!device->answer)
        return;
    if (memcmp((const char *)&device->info, device->answer, info_size(trial)) != 0)
        trial_fail(trial, "the answer of `describe` as it was", "it has changed");
    if (strcmp(texts_of(trial, &device->info), device->texts) != 0)
        trial_fail(trial, device->texts, texts_of(trial, &device->info));
}

yoke_status tested_open(struct trial *trial, yoke_request request)
{
    struct device *device = trial_keep(trial, sizeof *device);
    device->observer = listening;
    request.observer = request.observer ? &device->observer : NULL;
    request.clock = &device->clock;
    if (trial->table.open) {
        request.options = lend_options(trial, request.options);
        const yoke_request *lent = trial_lend(trial, &request, sizeof request);
        const yoke_status status = ATTEMPT(trial, open, lent, &device->handle);
        trial_recall(trial);
        YOKE_TRY(status);
    }
    describe(trial, device);
    trial->device = device;
    return YOKE_OK;
}

void tested_equip(struct trial *trial, yoke_request request, yoke_status status)
{
    if (status == YOKE_INVALID && *trial->subject->assignments && !trial->device)
        trial_refuse(trial, status, trial->error.message);
    call_expect(trial, YOKE_OK, status);
    if (trial->device->info.has_own_kernels && !request.compile_only)
        kernel_load_own(trial);
}

void tested_start(struct trial *trial, yoke_request request)
{
    tested_equip(trial, request, tested_open(trial, request));
}

void tested_stop(struct trial *trial, struct device *next)
{
    tested_tidy(trial);
    kernel_unload_all(trial);
    if (trial->table.close)
        WATCHED(trial, close, trial->table.close(trial->device->handle));
    trial->device = next;
}

void tested_wait(struct trial *trial)
{
    if (trial->table.wait)
        DEMAND(trial, wait, trial->device->handle);
}

void tested_tidy(struct trial *trial)
{
    if (trial->device && trial->device->has_work)
        tested_wait(trial);
    trial_tidy(trial);
}
