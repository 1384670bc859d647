/* How the plugin uses the driver. These need the test double, for its log, limits and failures. */
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/engine/engine.h"
#include "tests/support/examples.h"
#include "tests/support/gpu.h"
#include "tests/support/launcher.h"

static const char source[] = "void raise(double u[2]) { u[0] += 1; u[1] += 2; }\n"
                             "void add(const double u[2], double *sum) { *sum = u[0] + u[1]; }";

static yoke_step *add_loop(yoke_engine *engine, const char *name, const char *kernel,
                           const char *args)
{
    yoke_step *loop;
    OK(yoke_add_loop(engine, name, "g", kernel, args, &loop));
    return loop;
}

/* Fields u and v of 3 x 100 x 2 ones, and a global sum. */
static yoke_engine *small_engine(const char *keys)
{
    yoke_engine *engine = gpu_engine(keys, source);
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){3, 100}, NULL, NULL, NULL));
    for (const char *name = "uv"; *name; name++) {
        yoke_field *field;
        OK(yoke_add_field(engine, text("%c", *name), "g", YOKE_DOUBLE, 2, &field));
        OK(yoke_fill(field, YOKE_DOUBLE, 1, &(double){1}));
    }
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    return engine;
}

static yoke_status run_all_kinds(yoke_engine *engine, double *sum)
{
    yoke_step *copy, *raise = add_loop(engine, "raise", NULL, "update u");
    yoke_step *add = add_loop(engine, "add", NULL, "read v, sum sum");
    yoke_field *global;
    OK(yoke_add_copy(engine, "u[:, ::-2]", "v[:, :50]", &copy));
    OK(yoke_find_field(engine, "sum", &global));
    YOKE_TRY(yoke_run(raise));
    YOKE_TRY(yoke_run(copy));
    YOKE_TRY(yoke_run(add));
    return yoke_read(global, YOKE_DOUBLE, 1, sum);
}

static void any_call_may_fail(void **state)
{
    (void)state;
    int failures = 0;
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    for (int call = 1;; call++) {
        unlink("log");
        setenv("YOKE_DOUBLE_FAIL", text("any:%d", call), 1);
        yoke_engine *engine = small_engine("");
        double sum = 0;
        OK(yoke_start_trace(engine)); /* which adds calls, and spares none */
        const yoke_status status = run_all_kinds(engine, &sum);
        if (status == YOKE_OK)
            assert_near(sum, 150 * 5 + 150 * 2, 0);
        else
            assert_contains(yoke_message(engine), " failed: ");
        failures += status != YOKE_OK;
        const bool was_reached = count_in_log("injected");
        yoke_close(engine);
        if (!was_reached)
            break;
    }
    assert_true(failures > 100);
}

static void no_device_is_an_error_unless_it_is_optional(void **state)
{
    (void)state;
    setenv("YOKE_DOUBLE_DEVICES", "0", 1);
    const char *heat = EXAMPLES "/heat/case.cfg";
    struct outcome outcome = RUN_YOKE("run", heat, "--set", gpu_setting(""));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "finds no device");
    outcome =
        RUN_YOKE("run", heat, "--set", gpu_setting("optional = true;"), "--set", "devices.cpu={}");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "going without an optional device");
}

static void small_limits_on_grids_and_pitches_change_no_result(void **state)
{
    (void)state;
    setenv("YOKE_DOUBLE_MAX_GRID", "2", 1);
    setenv("YOKE_DOUBLE_MAX_PITCH", "64", 1);
    check_example(RUN_YOKE("run", EXAMPLES "/heat/case.cfg", "--set", gpu_setting("")), "heat",
                  "case");
    for (int avoids = 0; avoids < 2; avoids++) {
        yoke_engine *engine = gpu_engine("", NULL);
        double values[3][9] = {{1, 2}, {3, 4}, {5, 6}};
        OK(yoke_configure(engine, text("copies.implicit_kernels=%s", avoids ? "false" : "true")));
        OK(yoke_add_grid(engine, "g", 2, (int64_t[]){3, 9}, NULL, NULL, NULL));
        add_field(engine, "u", "g", YOKE_DOUBLE, 1, *values);
        assert_string_equal(run_copy(engine, "u[:, :2]", "u[:, 7:]"),
                            avoids ? "several" : "kernel");
        for (int row = 0; row < 3; row++)
            memcpy(&values[row][7], values[row], 2 * sizeof **values);
        assert_field("u", *values);
        yoke_close(engine);
    }
}

static void two_devices_of_one_plugin_share_a_run(void **state)
{
    (void)state;
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    check_example(RUN_YOKE("run", EXAMPLES "/heat/case.cfg", "--set", gpu_setting(""), "--set",
                           text("devices.other={ plugin = \"%s\"; index = 1; }", gpu_plugin()),
                           "--set", "schedule.policy=round_robin"),
                  "heat", "case");
    assert_true(count_in_log(":0 ran") > 37 && count_in_log(":1 ran") > 37);
}

/* Each rank's card and weight, as the command reports them. */
static void check_cards(const char *setting, const char *cards, const double weights[3])
{
    write_text("case.cfg", "program = ();");
    assert_prints(RUN_YOKE_ON(3, "run", "case.cfg", "--set", setting, "--report", "report.json"),
                  "");
    json_t *report = json_load_file("report.json", 0, NULL);
    for (int rank = 0; rank < 3; rank++) {
        const json_t *row = json_array_get(json_object_get(report, "by_rank"), rank);
        assert_contains(json_string_value(json_object_get(row, "device")),
                        text("test double %c,", cards[rank]));
        assert_near(json_number_value(json_object_get(row, "weight")), weights[rank], 1e-12);
    }
    json_decref(report);
}

static void ranks_take_cards_in_turn_and_weigh_less_where_they_share(void **state)
{
    (void)state;
    const double two_share[] = {0.25, 0.5, 0.25}, equal[] = {1.0 / 3, 1.0 / 3, 1.0 / 3};
    check_cards(gpu_setting(""), "010", two_share);
    check_cards("schedule.policy=auto", "010", two_share);
    check_cards(gpu_setting("index = 1;"), "111", equal);
}

/* Memory for one field of 2 MB, and no key that says so. */
static void a_full_device_evicts(void **state)
{
    (void)state;
    setenv("YOKE_DOUBLE_MEMORY", "3000000", 1);
    yoke_engine *engine = gpu_engine("", source);
    OK(yoke_add_set(engine, "g", 125000));
    add_field(engine, "u", "g", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "v", "g", YOKE_DOUBLE, 2, NULL);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    OK(yoke_run(add_loop(engine, "raise", NULL, "update u")));
    OK(yoke_run(add_loop(engine, "other", "raise", "update v")));
    OK(yoke_run(add_loop(engine, "add", NULL, "read u, sum sum")));
    assert_near(read_number(engine, "sum"), 3 * 125000, 0);
    FAILS(yoke_run(add_loop(engine, "both", "add", "read u, write v")), YOKE_NO_MEMORY,
          "the data needs 4000000 bytes");
    yoke_close(engine);
}

static void a_loop_leaves_a_device_that_others_have_filled(void **state)
{
    (void)state;
    yoke_engine *engine = small_engine("");
    OK(yoke_configure(engine, "devices.cpu={}"));
    OK(yoke_configure(engine, "schedule.policy=round_robin"));
    yoke_step *raise = add_loop(engine, "raise", NULL, "update u");
    OK(yoke_prepare(raise));
    setenv("YOKE_DOUBLE_MEMORY", "100", 1);
    OK(yoke_run(raise));
    OK(yoke_run(raise));
    OK(yoke_wait(engine));
    assert_string_equal(yoke_get_loop_report(engine, 0)->device, "cpu");
    assert_int_equal(yoke_get_loop_report(engine, 0)->calls, 2);
    yoke_close(engine);
}

/* A GPU pads a grid of floats otherwise, and the CPU's kernels must be compiled for that too. */
static void compiling_ahead_serves_a_mixed_run(void **state)
{
    (void)state;
    write_text("machine.cfg", text("devices = { cpu = {}; gpu = { plugin = \"%s\"; }; };\n"
                                   "schedule = { policy = \"round_robin\"; };\n"
                                   "types = { real = \"float\"; };\n"
                                   "constants = { nz = 260; steps = 2; };\n",
                                   gpu_plugin()));
    const char *wave = EXAMPLES "/wave/case.cfg";
    assert_prints(RUN_YOKE("compile", wave, "machine.cfg", "--plugin", "cpu"), "");
    assert_prints(RUN_YOKE("compile", wave, "machine.cfg", "--plugin", gpu_plugin()), "");
    assert_contains(RUN_YOKE("run", wave, "machine.cfg").err, "(0 compiled, 12 cached)");
}

static void cg_waits_only_for_its_condition(void **state)
{
    (void)state;
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    assert_int_equal(RUN_YOKE("run", EXAMPLES "/cg/case.cfg", "--set", gpu_setting("")).status, 0);
    const int passes = count_in_log("_length ") / 2; /* once queued, once run */
    assert_true(passes > 100);
    /* The rest are the start, the end, and reading the timers. */
    assert_in_range(count_in_log("device-to-host") / 2, passes, passes + 2);
    assert_in_range(count_in_log(" wait stream=3 "), passes, passes + 10);
    assert_in_range(count_in_log(" for-stream"), 0, 10);
}

/* The double runs only what a wait needs. So what has not run has been overlapped. */
static void the_cpu_waits_only_for_the_launch_that_it_reads_from(void **state)
{
    (void)state;
    yoke_engine *engine = small_engine("");
    OK(yoke_configure(engine, "devices.cpu={}"));
    OK(yoke_configure(engine, "schedule.rules=({ loops = \"add\"; on = \"cpu\"; },"
                              "{ loops = \"*\"; on = \"gpu\"; })"));
    yoke_step *steps[] = {add_loop(engine, "raise", NULL, "update u"),
                          add_loop(engine, "other", "raise", "update v"),
                          add_loop(engine, "add", NULL, "read u, sum sum")},
              *repeat;
    OK(yoke_add_repeat(engine, 2, NULL, "sum < 0", &repeat));
    for (int i = 0; i < LENGTH(steps); i++)
        OK(yoke_append(repeat, steps[i], 1));
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    OK(yoke_run(repeat));
    assert_int_equal(count_in_log("queued stream=1 launch yoke_loop_raise"), 4);
    assert_int_equal(count_in_log("ran stream=1 launch yoke_loop_raise"), 3);
    assert_near(read_number(engine, "sum"), 300 * 8, 0);
    yoke_close(engine);
}

static int heard[YOKE_DOWNLOAD + 1];

static void count_timing(const yoke_observer *observer, const yoke_timing *timing)
{
    (void)observer;
    heard[timing->activity]++;
}

static void listen_to(yoke_engine *engine)
{
    OK(yoke_start_devices(engine));
    machine_device(&engine->machine, 0)->observer.tell = count_timing;
    memset(heard, 0, sizeof heard);
}

/* The double runs only what a wait needs, so a wait for a timer would show as launches that ran. */
static void samples_cost_no_wait(void **state)
{
    (void)state;
    yoke_engine *engine = small_engine("graphs = false;");
    listen_to(engine);
    yoke_step *raise = add_loop(engine, "raise", NULL, "update u");
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    for (int i = 0; i < 100; i++)
        OK(yoke_run(raise));
    OK(queue_flush(&engine->queue));
    assert_int_equal(count_in_log("queued stream=1 launch yoke_loop_raise"), 100);
    assert_int_equal(count_in_log("ran stream=1 launch yoke_loop_raise"), 0);
    OK(yoke_wait(engine));
    assert_int_equal(heard[YOKE_LAUNCH], 6); /* 0 to 3, 37 and 74 */
    assert_int_equal(heard[YOKE_UPLOAD], 0); /* a start value is no transfer */
    yoke_close(engine);
}

/* The test double takes milliseconds over this many threads. */
static void long_launches_are_all_told_as_their_results_are_collected(void **state)
{
    (void)state;
    yoke_engine *engine = gpu_engine("", source);
    OK(yoke_add_set(engine, "g", 125000));
    add_field(engine, "u", "g", YOKE_DOUBLE, 2, NULL);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    listen_to(engine);
    yoke_step *add = add_loop(engine, "add", NULL, "read u, sum sum"), *repeat;
    OK(yoke_add_repeat(engine, 7, NULL, "sum < 0", &repeat));
    OK(yoke_append(repeat, add, 1));
    OK(yoke_prepare(repeat));
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    OK(yoke_run(repeat));
    assert_int_equal(heard[YOKE_LAUNCH], 7);
    assert_int_equal(heard[YOKE_DOWNLOAD], 4); /* small ones are only sampled */
    assert_int_equal(count_in_log(" for-stream"), 0);
    yoke_close(engine);
}

#define DOUBLE_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, double_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        DOUBLE_TEST(the_cpu_waits_only_for_the_launch_that_it_reads_from),
        DOUBLE_TEST(no_device_is_an_error_unless_it_is_optional),
        DOUBLE_TEST(small_limits_on_grids_and_pitches_change_no_result),
        DOUBLE_TEST(two_devices_of_one_plugin_share_a_run),
        DOUBLE_TEST(ranks_take_cards_in_turn_and_weigh_less_where_they_share),
        DOUBLE_TEST(a_full_device_evicts),
        DOUBLE_TEST(a_loop_leaves_a_device_that_others_have_filled),
        DOUBLE_TEST(compiling_ahead_serves_a_mixed_run),
        DOUBLE_TEST(cg_waits_only_for_its_condition),
        DOUBLE_TEST(samples_cost_no_wait),
        DOUBLE_TEST(long_launches_are_all_told_as_their_results_are_collected),
        DOUBLE_TEST(any_call_may_fail),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
