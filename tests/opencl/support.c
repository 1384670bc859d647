#include "tests/opencl/support.h"

#include <stdlib.h>

void disguise_as(const char *words)
{
    setenv("YOKE_TEST_DISGUISE", words, true);
}

yoke_engine *opencl_engine(const char *disguise, const char *keys, const char *source)
{
    yoke_engine *engine;
    disguise_as(disguise);
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    OK(yoke_configure(engine, text("devices.x={ plugin = \"opencl\"; %s }", keys)));
    OK(yoke_add_source_text(engine, "kernels.c", source));
    return engine;
}

double result_of(yoke_engine *engine, const char *kernel)
{
    add_global(engine, kernel, YOKE_DOUBLE, 1, 0);
    run_loop(engine, kernel, NULL, text("write %s", kernel));
    return read_number(engine, kernel);
}

void check_declined(yoke_engine *engine, const char *over, const char *args, const char *cause,
                    const char *cure)
{
    yoke_step *loop;
    OK(yoke_add_loop(engine, "use", over, NULL, args, &loop));
    REFUSED(yoke_run(loop), cause);
    assert_contains(yoke_message(engine), cure);
    yoke_close(engine);
}
