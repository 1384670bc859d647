#include "tests/support/gpu.h"

#include <stdlib.h>
#include <unistd.h>

const char *gpu_plugin(void)
{
    const char *plugin = getenv("YOKE_TEST_GPU");
    return plugin ? plugin : "cuda";
}

const char *gpu_setting(const char *keys)
{
    return text("devices.gpu={ plugin = \"%s\"; %s }", gpu_plugin(), keys);
}

yoke_engine *gpu_engine(const char *keys, const char *source)
{
    yoke_engine *engine;
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    OK(yoke_configure(engine, gpu_setting(keys)));
    if (source)
        OK(yoke_add_source_text(engine, "kernels.c", source));
    return engine;
}

const char *run_copy(yoke_engine *engine, const char *from, const char *to)
{
    yoke_step *copy;
    OK(yoke_add_copy(engine, from, to, &copy));
    OK(yoke_run(copy));
    OK(yoke_wait(engine));
    int64_t row = 0;
    while (yoke_get_copy_report(engine, row + 1))
        row++;
    return yoke_get_copy_report(engine, row)->way;
}

bool is_on_double(void)
{
    return !getenv("YOKE_TEST_REAL_GPU");
}

int count_in_log(const char *part)
{
    if (access("log", R_OK) != 0)
        return 0;
    char *log = read_text("log");
    int count = 0;
    for (const char *at = log; (at = strstr(at, part)); at++)
        count++;
    free(log);
    return count;
}

int double_leave(void **state)
{
    static const char *const settings[] = {"LOG",     "LOG_CALLS",  "LOG_ATOMICS", "FAIL",
                                           "MEMORY",  "DEVICES",    "MAX_GRID",    "MAX_PITCH",
                                           "SPEEDUP", "HIP_VERSION"};
    for (int i = 0; i < LENGTH(settings); i++)
        unsetenv(text("YOKE_DOUBLE_%s", settings[i]));
    return scratch_leave(state);
}

/* A real device's context takes a third of a second to make, and ends with its last engine. */
__attribute__((constructor)) static void keep_a_real_device_open(void)
{
    static yoke_engine *keeper;
    if (!is_on_double() && yoke_open(&keeper) == YOKE_OK &&
        yoke_configure(keeper, gpu_setting("")) == YOKE_OK)
        yoke_start_devices(keeper);
}
