#include "core/devices/survey.h"

#include "core/devices/device.h"
#include "core/devices/discovery.h"

enum {
    OMISSION_LIMIT = 20
};

struct survey {
    void (*listener)(const yoke_found *found, void *context);
    void *context;
};

/* A slot that only serves another missing one goes unmentioned. */
static int list_omissions(const yoke_plugin *table, yoke_omission omissions[OMISSION_LIMIT])
{
    const struct {
        bool is_left_out;
        yoke_omission omission;
    } slots[OMISSION_LIMIT] = {
        {!table->probe, {"probe", "one device, on request"}},
        {!table->discover && table->probe, {"discover", "a run gets all its devices"}},
        {!table->open, {"open", "no state"}},
        {!table->describe, {"describe", "one worker, own memory"}},
        {!table->available, {"available", "full when allocating fails"}},
        {!table->takes_any_region, {"takes_any_region", "regions move run by run"}},
        {!table->copy, {"copy", "through the host"}},
        {!table->fill, {"fill", "start values are uploaded"}},
        {!table->accept, {"accept", "takes every loop"}},
        {!table->identify, {"identify", "no disk cache"}},
        {!table->compile, {"compile", "loads source, no disk cache"}},
        {!table->why_scalar, {"why_scalar", "no notes on vectorising"}},
        {!table->is_reproducible, {"is_reproducible", "reproducible runs refuse it"}},
        {!table->plan, {"plan", "launches need none"}},
        {!table->times_launches, {"times_launches", "Yoke awaits and times each"}},
        {!table->flush && table->wait, {"flush", "holds no work back"}},
        {!table->collect && table->wait, {"collect", "downloads wait for all work"}},
        {!table->wait, {"wait", "works at once"}},
        {!table->run_chain, {"run_chain", "no tiles"}},
        {!table->inspect, {"inspect", "another plugin checks its loops"}}};
    int count = 0;
    for (int i = 0; i < OMISSION_LIMIT; i++)
        if (slots[i].is_left_out)
            omissions[count++] = slots[i].omission;
    return count;
}

/* Returns whether a run would get it unasked. */
static bool survey_device(const struct survey *survey, const struct plugin *plugin,
                          const char *const *served, yoke_found found)
{
    yoke_error error;
    struct device device;
    const yoke_request request = {.index = found.index, .served = served, .clock = &(double){0}};
    if (device_open(&device, plugin, NULL, request, &error) != YOKE_OK) {
        found.problem = error.message;
        survey->listener(&found, survey->context);
        return false;
    }
    found.device = device.info->description;
    found.why_left_out =
        plugin->table.probe ? device.info->why_left_out : "its plugin has no probe";
    survey->listener(&found, survey->context);
    device_close(&device);
    return !found.why_left_out;
}

static bool survey_plugin(struct plugin *plugin, const char *const *served, void *context)
{
    const struct survey *survey = context;
    yoke_omission omissions[OMISSION_LIMIT];
    yoke_error error = {"it has no device to offer by itself"};
    yoke_found found = {plugin->name, plugin->path, .omissions = omissions};
    int count = 1;
    yoke_status status = plugin_load(plugin, &error);
    if (status == YOKE_OK)
        found.omission_count = list_omissions(&plugin->table, omissions);
    if (status == YOKE_OK && plugin->table.probe)
        status = plugin->table.probe(&count, &error);
    if (status != YOKE_OK || count < 1) {
        found.problem = error.message;
        found.is_last = true;
        survey->listener(&found, survey->context);
        return false;
    }
    bool serves = false;
    for (; found.index < count; found.index++) {
        found.is_last = found.index == count - 1;
        serves |= survey_device(survey, plugin, served, found);
    }
    return serves;
}

yoke_status survey_plugins(struct plugins *plugins,
                           void (*listener)(const yoke_found *found, void *context), void *context,
                           yoke_error *error)
{
    return discovery_visit(plugins, survey_plugin, &(struct survey){listener, context}, error);
}
