/* `check = true` holds each device's results against the CPU's. A device is made to miscompute by a
 * macro in its `flags`, or by a test double of a plugin. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/launcher.h"
#include "tests/support/machine.h"

static const char source[] =
    "#ifndef SKEW\n#define SKEW 0\n#endif\n"
    "void scale(const long at[2], const double *u, const double *skew, double v[2], double "
    "*total)\n"
    "{\n"
    "    v[0] = u[AT(0, 1)];\n"
    "    v[1] = 2 * *u + (at[0] >= 5 && at[1] == 3 ? SKEW * skew[0] : 0);\n"
    "    *total = 1 + SKEW * skew[1];\n"
    "}\n"
    "/* Nothing but rounding, and another rounding where SKEW is set. */\n"
    "void cancel(const double *u, const double *same, double *v)\n"
    "{\n"
    "    volatile double one = *u * 0.1, other = *same * 0.1;\n"
    "    *v = SKEW ? fma(*u, 0.1, -other) : one - other;\n"
    "}\n"
    "void pull(const long *edge, double ends[2]) { ends[1] = 1 + SKEW * (*edge == 2); }\n"
    "void stray(const double *u, double *v) { *v = u[AT(1, 1)]; }\n"
    "/* Ten tenths are 1 if the product is rounded, and more if it is fused. */\n"
    "static double step_at(double x)\n{\n"
    "    volatile double rounded = x * 0.1;\n"
    "    return (SKEW ? fma(x, 0.1, -1) : rounded - 1) > 0 ? 1 : 0.125;\n}\n"
    "void by_index(const long at[2], double *v) { *v = step_at(at[1] + 5); }\n"
    "void by_field(const double *u, double *v) { *v = step_at(*u); }\n";

enum {
    ROWS = 8,
    COLUMNS = 6
};

static void add_data(yoke_engine *engine)
{
    double u[ROWS * COLUMNS];
    for (int i = 0; i < LENGTH(u); i++)
        u[i] = i;
    OK(yoke_configure(engine, "check=true"));
    OK(yoke_configure(engine, "debug=true"));
    OK(yoke_add_grid(engine, "box", 2, (int64_t[]){ROWS, COLUMNS}, NULL, NULL, NULL));
    add_field(engine, "u", "box", YOKE_DOUBLE, 1, u);
    add_field(engine, "v", "box", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "w", "box", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "skew", YOKE_DOUBLE, 2, 0);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
}

/* Its only device is the accelerator, unless the settings add one. They end with NULL. */
static yoke_engine *skewed_engine(const char *const *settings)
{
    yoke_engine *engine = engine_without_cpu(source);
    add_accelerator(engine, "gpu", 0, NO_CAP);
    OK(yoke_configure(engine, "devices.gpu.flags=-DSKEW=1"));
    for (; *settings; settings++)
        OK(yoke_configure(engine, *settings));
    add_data(engine);
    return engine;
}

#define NO_SETTINGS ((const char *const[]){NULL})

static yoke_status run_skewed(yoke_engine *engine, const char *name, const char *over,
                              const char *args, double of_field, double of_total)
{
    yoke_field *skew;
    yoke_step *loop;
    OK(yoke_find_field(engine, "skew", &skew));
    OK(yoke_write(skew, YOKE_DOUBLE, 2, (double[]){of_field, of_total}));
    if (yoke_find_loop(engine, name, &loop) != YOKE_OK)
        OK(yoke_add_loop(engine, name, over, NULL, args, &loop));
    YOKE_TRY(yoke_run(loop));
    return yoke_wait(engine);
}

static yoke_status scale(yoke_engine *engine, double of_field, double of_total)
{
    return run_skewed(engine, "scale", "box",
                      "index, read u[star 1], read skew, write v, inc total", of_field, of_total);
}

static void a_lone_accelerator_is_held_against_the_cpu(void **state)
{
    (void)state;
    yoke_engine *engine = skewed_engine(NO_SETTINGS);
    OK(scale(engine, 0, 0));
    OK(scale(engine, 1e-13, 0));
    assert_true(read_number(engine, "total") == 2 * ROWS * COLUMNS);
    FAILS(
        scale(engine, 0.25, 1), YOKE_FAILED,
        "loop 'scale', call 3, argument \"write v\": component 1 of 'v' at element (5, 3) is 66.25 "
        "on device 'gpu', but 66 when checked on the CPU; the results differ by more than "
        "rounding");
    FAILS(scale(engine, 1e-6, 0), YOKE_FAILED, "is 66.000001 on device 'gpu'");
    yoke_close(engine);
    engine = skewed_engine(NO_SETTINGS);
    FAILS(scale(engine, 0, 0.5), YOKE_FAILED, "'total' is 72 on device 'gpu', but 48 when");
    REFUSED(run_skewed(engine, "stray", "box", "read u[star 1], write w", 0, 0),
            "element (0, 0), argument \"read u[star 1]\": kernels.c:17: the kernel reads AT(1, 1)");
    yoke_close(engine);
}

static void a_split_loop_is_compared_too(void **state)
{
    (void)state;
    yoke_engine *engine = skewed_engine(
        WORDS("devices.cpu.threads=2",
              "schedule.rules=({ loops = \"*\"; split = { gpu = 0.5; cpu = 0.5; }; })"));
    OK(scale(engine, 0, 0));
    FAILS(scale(engine, 0, 1), YOKE_FAILED, "on devices 'gpu' and 'cpu', but 96 when");
    yoke_close(engine);
}

static void the_tolerance_can_be_changed(void **state)
{
    (void)state;
    yoke_engine *engine = skewed_engine(WORDS("checks.tolerance=1e-5"));
    OK(scale(engine, 1e-6, 0));
    FAILS(scale(engine, 0.25, 0), YOKE_FAILED, "raise checks.tolerance");
    yoke_close(engine);
    engine = skewed_engine(WORDS("checks.compare=false"));
    OK(scale(engine, 0.25, 1));
    FAILS(scale(engine, 1e308, 1e308), YOKE_FAILED, "'total' is inf on device 'gpu'");
    yoke_close(engine);
}

static void results_that_are_all_cancellation_agree(void **state)
{
    (void)state;
    yoke_engine *engine = skewed_engine(NO_SETTINGS);
    OK(run_skewed(engine, "cancel", "box", "read u, read u, write w", 0, 0));
    yoke_close(engine);
    engine = skewed_engine(WORDS("checks.tolerance=0"));
    FAILS(run_skewed(engine, "cancel", "box", "read u, read u, write w", 0, 0), YOKE_FAILED,
          "should have the same bits");
    yoke_close(engine);
}

static void a_branch_that_hangs_on_the_last_digit_is_excused(void **state)
{
    (void)state;
    yoke_engine *engine = skewed_engine(NO_SETTINGS);
    yoke_field *ten;
    OK(yoke_add_set(engine, "cells", 500));
    OK(yoke_add_field(engine, "ten", "cells", YOKE_DOUBLE, 1, &ten));
    OK(yoke_fill(ten, YOKE_DOUBLE, 1, &(double){10}));
    add_field(engine, "side", "cells", YOKE_DOUBLE, 1, NULL);
    OK(run_skewed(engine, "by_index", "box", "index, write w", 0, 0));
    OK(run_skewed(engine, "by_field", "cells", "read ten, write side", 0, 0));
    yoke_close(engine);
}

/* Where the processor has them, the optimised kernel fuses the multiply and the subtraction. */
static void a_device_with_the_bits_of_the_cpus_own_kernel_is_never_accused(void **state)
{
    (void)state;
    yoke_engine *engine =
        engine_without_cpu("void rest(const long *i, double *v) { *v = *i * 0.1 - *i / 10.0; }\n");
    OK(yoke_configure(engine, "devices.twin.plugin=sim"));
    OK(yoke_configure(engine, "check=true"));
    OK(yoke_configure(engine, "checks.tolerance=0"));
    OK(yoke_add_set(engine, "cells", 100));
    add_field(engine, "v", "cells", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "rest", "cells", "index, write v");
    OK(yoke_wait(engine));
    yoke_close(engine);
}

static void a_reproducible_run_must_have_the_same_bits(void **state)
{
    (void)state;
    yoke_engine *engine = skewed_engine(WORDS("reproducible=true"));
    OK(yoke_add_set(engine, "nodes", 5));
    OK(yoke_add_set(engine, "edges", 4));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 8,
                    (int32_t[]){3, 4, 0, 1, 2, 3, 1, 2}));
    add_field(engine, "force", "nodes", YOKE_DOUBLE, 1, NULL);
    OK(scale(engine, 0, 0));
    FAILS(scale(engine, 0x1p-46, 0), YOKE_FAILED, "is 66.00000000000001 on device 'gpu', but 66 ");
    FAILS(run_skewed(engine, "pull", "edges", "index, inc force[ends]", 0, 0), YOKE_FAILED,
          "loop 'pull', call 1, argument \"inc force[ends]\": what is given by element 2 is 2 on");
    yoke_close(engine);
}

/* The double leaves the last element as the second call wrote it. */
static void a_plugin_that_miscomputes_is_caught_in_the_act(void **state)
{
    (void)state;
    if (rank_count() > 1) {
        print_message("skipped: the test double knows one rank's launches only\n");
        skip();
    }
    yoke_engine *engine = engine_without_cpu("void scale(double *u) { *u = 2 * *u + 1; }\n");
    OK(yoke_configure(engine, "devices.odd={ plugin = \"" BUILD_FOLDER
                              "/fixtures/miscomputing.so\"; threads = 1; }"));
    add_data(engine);
    OK(yoke_add_set(engine, "cells", 9));
    add_field(engine, "x", "cells", YOKE_DOUBLE, 1, NULL);
    OK(run_skewed(engine, "scale", "cells", "update x", 0, 0));
    OK(run_skewed(engine, "scale", "cells", "update x", 0, 0));
    FAILS(run_skewed(engine, "scale", "cells", "update x", 0, 0), YOKE_FAILED,
          "loop 'scale', call 3, argument \"update x\": 'x' at element 8 is 3 on device 'odd', but "
          "7");
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_lone_accelerator_is_held_against_the_cpu),
        cmocka_unit_test(a_split_loop_is_compared_too),
        cmocka_unit_test(the_tolerance_can_be_changed),
        cmocka_unit_test(results_that_are_all_cancellation_agree),
        cmocka_unit_test(a_branch_that_hangs_on_the_last_digit_is_excused),
        cmocka_unit_test(a_device_with_the_bits_of_the_cpus_own_kernel_is_never_accused),
        cmocka_unit_test(a_reproducible_run_must_have_the_same_bits),
        cmocka_unit_test(a_plugin_that_miscomputes_is_caught_in_the_act),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
