#include "tests/support/machine.h"

#include <stdlib.h>

#include "yoke_settings.h"

yoke_engine *engine_without_cpu(const char *source)
{
    yoke_engine *engine;
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    if (source)
        OK(yoke_add_source_text(engine, "kernels.c", source));
    return engine;
}

const char *accelerator_plugin(int turn)
{
    const char *given = getenv("YOKE_TEST_PLUGINS");
    const char *list = given && *given ? given : "sim", *plugin = list;
    for (; turn > 0; turn--) {
        const char *comma = strchr(plugin, ',');
        plugin = comma ? comma + 1 : list;
    }
    return text("%.*s", (int)strcspn(plugin, ","), plugin);
}

void add_accelerator(yoke_engine *engine, const char *name, int turn, int64_t memory)
{
    OK(yoke_configure(engine, text("devices.%s.plugin=\"%s\"", name, accelerator_plugin(turn))));
    if (memory != NO_CAP)
        OK(yoke_configure(engine, text("devices.%s.memory=%ld", name, (long)memory)));
}

void place_by_name(yoke_engine *engine)
{
    const yoke_setting *device = yoke_setting_member(yoke_settings(engine), "devices")->first;
    const char *rules = "";
    for (; device; device = device->next)
        rules = text("%s%s{ loops = \"%s_*\"; on = \"%s\"; }", rules, *rules ? ", " : "",
                     device->name, device->name);
    OK(yoke_configure(engine, text("schedule={ policy = \"rules\"; rules = (%s); }", rules)));
}

yoke_step *loop_on(yoke_engine *engine, const char *device, const char *kernel, const char *over,
                   const char *args)
{
    static int declared;
    yoke_step *loop;
    OK(yoke_add_loop(engine, text("%s_%d", device, declared++), over, kernel, args, &loop));
    return loop;
}

void run_on(yoke_engine *engine, const char *device, const char *kernel, const char *over,
            const char *args)
{
    OK(yoke_run(loop_on(engine, device, kernel, over, args)));
}

yoke_device *open_plainly(const yoke_plugin *plugin)
{
    static double clock;
    int keys = 0;
    while (plugin->keys[keys].name)
        keys++;
    const yoke_option **options = calloc(keys + 1, sizeof(yoke_option *));
    yoke_device *device;
    yoke_error error;
    const yoke_status status =
        plugin->open(&(yoke_request){.options = options, .clock = &clock}, &device, &error);
    free(options);
    assert_int_equal(status, YOKE_OK);
    return device;
}

void copy_part(yoke_engine *engine, const char *from, const char *to)
{
    yoke_step *copy;
    OK(yoke_add_copy(engine, from, to, &copy));
    OK(yoke_run(copy));
}

static void append_line(const char *line, void *kept)
{
    const size_t length = strlen(kept);
    snprintf((char *)kept + length, WARNINGS_SIZE - length, "%s\n", line);
}

void keep_warnings(yoke_engine *engine, char kept[WARNINGS_SIZE])
{
    *kept = '\0';
    yoke_on_warning(engine, append_line, kept);
}
