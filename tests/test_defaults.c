/* What the core does in place of the slots that a plugin leaves out. */
#include <stdlib.h>

#include "core/devices/machine.h"
#include "tests/support/command.h"
#include "tests/support/machine.h"

#define PLUGINS BUILD_FOLDER "/fixtures/table"

static const char source[] =
    "void twice(double *u) { u[0] *= 2; u[1] *= 2; }\n"
    "void ring(const double *u, double *v) { *v = u[AT(-1)] + u[AT(1)]; }\n"
    "void take(const double *u, double *v) { *v = *u; }\n";

static char runs[256];

/* The bare plugin calls this. */
YOKE_API void on_run(int64_t count);
void on_run(int64_t count)
{
    snprintf(runs + strlen(runs), sizeof runs - strlen(runs), "%d ", (int)count);
}

static yoke_engine *engine_on(const char *plugin)
{
    yoke_engine *engine = engine_without_cpu(source);
    OK(yoke_configure(engine, text("devices.one.plugin=\"" PLUGINS "/%s.so\"", plugin)));
    return engine;
}

/* Node (i, j) of a grid of 3 by 4 holds 10 i + j, and its negative. */
static void add_plate(yoke_engine *engine)
{
    double values[3][4][2];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 4; j++)
            values[i][j][1] = -(values[i][j][0] = 10 * i + j);
    OK(yoke_add_grid(engine, "plate", 2, (int64_t[]){3, 4}, NULL, NULL, NULL));
    add_field(engine, "u", "plate", YOKE_DOUBLE, 2, **values);
}

static void a_strided_copy_goes_through_the_host(void **state)
{
    (void)state;
    static const double expected[3][4][2] = {{{0, 0}, {2, -2}, {4, -4}, {40, -40}},
                                             {{20, -20}, {22, -22}, {24, -24}, {20, -20}},
                                             {{40, -40}, {42, -42}, {44, -44}, {0, 0}}};
    for (const char *const *plugin = WORDS("bare", "late"); *plugin; plugin++) {
        yoke_engine *engine = engine_on(*plugin);
        add_plate(engine);
        run_loop(engine, "twice", "plate", "update u");
        copy_part(engine, "u[::-1, 0]", "u[:, 3]");
        assert_field("u", **expected);
        assert_string_equal(yoke_get_copy_report(engine, 0)->way, "through the host");
        yoke_close(engine);
    }
}

static void a_periodic_halo_needs_no_copy_and_a_start_value_no_fill(void **state)
{
    (void)state;
    yoke_engine *engine = engine_on("bare");
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){4}, (bool[]){true}, NULL, NULL));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, (double[]){1, 2, 4, 8});
    add_field(engine, "v", "line", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "ring", "line[1:]", "read u[star 1], write v");
    assert_field("v", ((double[]){0, 5, 10, 5}));
    yoke_close(engine);
}

/* The map reaches a list of nodes, in which the neighbours 3, 4 and 5 are one run. */
static void a_list_is_cut_into_the_longest_runs(void **state)
{
    (void)state;
    yoke_engine *engine = engine_on("bare");
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){9}, NULL, NULL, NULL));
    OK(yoke_add_set(engine, "taps", 5));
    OK(yoke_add_map(engine, "at", "taps", "line", 1, YOKE_INT, 5, (int32_t[]){0, 3, 4, 5, 8}));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, (double[]){1, 2, 3, 4, 5, 6, 7, 8, 9});
    add_field(engine, "v", "taps", YOKE_DOUBLE, 1, NULL);
    *runs = '\0';
    run_loop(engine, "take", "taps", "read u[at], write v");
    assert_field("v", ((double[]){1, 4, 5, 6, 9}));
    assert_contains(runs, "1 3 1 ");
    yoke_close(engine);
}

static void the_core_awaits_and_times_each_launch(void **state)
{
    (void)state;
    yoke_engine *engine = engine_on("late");
    yoke_step *loop;
    add_plate(engine);
    OK(yoke_add_loop(engine, "twice", "plate", NULL, "update u", &loop));
    for (int i = 0; i < 3; i++)
        OK(yoke_run(loop));
    OK(yoke_wait(engine));
    assert_int_equal(yoke_get_loop_report(engine, 0)->calls, 3);
    assert_true(yoke_get_loop_report(engine, 0)->seconds > 0);
    yoke_close(engine);
}

static int64_t cached_in_second_run(const char *plugin)
{
    int64_t cached = 0;
    for (int run = 0; run < 2; run++) {
        yoke_engine *engine = engine_on(plugin);
        add_plate(engine);
        run_loop(engine, "twice", "plate", "update u");
        cached = yoke_get_report(engine)->kernels_cached;
        yoke_close(engine);
    }
    return cached;
}

static void the_disk_cache_needs_identify_and_compile(void **state)
{
    (void)state;
    assert_int_equal(cached_in_second_run("toy"), 1);
    assert_int_equal(cached_in_second_run("late"), 0);
    assert_int_equal(cached_in_second_run("bare"), 0);
    yoke_engine *engine = engine_on("bare");
    REFUSED(yoke_compile(engine, NULL, PLUGINS "/bare.so", NULL, 0),
            "the plugin 'bare' leaves out 'compile', so its kernels cannot be cached");
    yoke_close(engine);
}

static void a_plugin_without_probe_has_one_device(void **state)
{
    (void)state;
    yoke_engine *engine = engine_on("bare");
    OK(yoke_configure(engine, "devices.one.index=1"));
    FAILS(yoke_start_devices(engine), YOKE_FAILED, "the plugin 'bare' has only device 0");
    yoke_close(engine);
}

/* The devices that the test doubles give a run, as "name: description; ". */
static const char *spares_under(const char *setting)
{
    char found[256] = "";
    yoke_engine *engine = engine_without_cpu(NULL);
    if (setting)
        OK(yoke_configure(engine, setting));
    assert_int_equal(setenv("YOKE_PLUGIN_PATH", PLUGINS, true), 0);
    OK(yoke_start_devices(engine));
    assert_int_equal(unsetenv("YOKE_PLUGIN_PATH"), 0);
    const yoke_device_report *device;
    for (int row = 0; (device = yoke_get_device_report(engine, row)); row++)
        if (strstr("bare choosy late spare spare1 toy", device->name))
            snprintf(found + strlen(found), sizeof found - strlen(found), "%s: %s; ", device->name,
                     device->description);
    yoke_close(engine);
    return text("%s", found);
}

static void discovery_leaves_out_what_is_served_or_has_no_probe(void **state)
{
    (void)state;
    assert_string_equal(spares_under(NULL), "spare: a spare card; ");
    assert_string_equal(spares_under("devices={ cpu = {}; spare = {}; bare = {}; }"),
                        "spare: a spare processor; bare: bare; ");
}

/* What one of three ranks gets, on a node that is made up. */
static const char *spare_of_rank(int rank, const char *keys)
{
    yoke_error error;
    yoke_engine *engine = engine_without_cpu(NULL);
    OK(yoke_configure(engine,
                      text("devices={ one = { plugin = \"" PLUGINS "/spare.so\"; %s }; }", keys)));
    const yoke_setting *devices = yoke_setting_member(yoke_settings(engine), "devices");
    const struct tenant any = tenant_describe(devices), tenants[] = {any, any, any};
    struct machine machine = {.node = {tenants, LENGTH(tenants), rank}, .error = &error};
    assert_int_equal(machine_start(&machine, devices), YOKE_OK);
    const char *description = text("%s", machine_device(&machine, 0)->info->description);
    machine_free(&machine);
    yoke_close(engine);
    return description;
}

static void no_rank_is_dealt_a_stopgap(void **state)
{
    (void)state;
    assert_string_equal(spare_of_rank(1, ""), "a spare card");
    assert_string_equal(spare_of_rank(2, ""), "a spare processor");
    assert_string_equal(spare_of_rank(0, "index = 2;"), "a stopgap");
}

static void the_devices_command_says_what_is_left_out(void **state)
{
    (void)state;
    const struct outcome outcome =
        run_program(WORDS("env", "YOKE_PLUGIN_PATH=" PLUGINS, YOKE, "devices"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out,
                    "bare     bare\n"
                    "         only on request, as index 0: its plugin has no probe\n"
                    "         from " PLUGINS "/bare.so\n"
                    "         leaves out probe (one device, on request), open (no state),\n");
    assert_contains(outcome.out, "copy (through the host)");
    assert_contains(outcome.out, "identify (no disk cache)");
    assert_contains(outcome.out, "spare    a spare processor\n"
                                 "         only on request, as index 0: the cpu plugin serves it\n"
                                 "spare    a spare card\n"
                                 "spare    a stopgap\n"
                                 "         only on request, as index 2: it is slow\n"
                                 "         from " PLUGINS "/spare.so\n"
                                 "         leaves out available (");
}

static void the_example_is_under_200_lines(void **state)
{
    (void)state;
    const struct outcome outcome =
        run_program(WORDS("sh", "-c", "cat \"$0\"/examples/plugin/*.[ch] | wc -l", SOURCE_FOLDER));
    assert_in_range(atoi(outcome.out), 1, 199);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_strided_copy_goes_through_the_host),
        cmocka_unit_test(a_periodic_halo_needs_no_copy_and_a_start_value_no_fill),
        cmocka_unit_test(a_list_is_cut_into_the_longest_runs),
        cmocka_unit_test(the_core_awaits_and_times_each_launch),
        cmocka_unit_test(the_disk_cache_needs_identify_and_compile),
        cmocka_unit_test(a_plugin_without_probe_has_one_device),
        cmocka_unit_test(discovery_leaves_out_what_is_served_or_has_no_probe),
        cmocka_unit_test(no_rank_is_dealt_a_stopgap),
        SCRATCH_TEST(the_devices_command_says_what_is_left_out),
        SCRATCH_TEST(the_example_is_under_200_lines),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
