/* Measuring and remembering a device's bandwidth, and what the command makes of it. */
#include <jansson.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

#include "tests/support/launcher.h"

#define GAUGED "devices.cpu.plugin=" BUILD_FOLDER "/fixtures/gauged.so"
#define USUAL "cache.save_costs=true"
#define MIB 1048576.0

/* The made-up device reads and writes 8 bytes a value in 1/16 ns, which makes 256 GB/s. */
#define MADE_UP_BANDWIDTH 256e9

static struct made_up {
    bool has_own_time, is_broken;
    int64_t nanoseconds, values, copies;
} made_up;

__attribute__((visibility("default"))) bool on_copy(int64_t values)
{
    made_up.nanoseconds += values / 16;
    made_up.values = values;
    made_up.copies++;
    return !made_up.is_broken;
}

/* While it has its own time, only the made-up copies move the engine's clock. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
__attribute__((visibility("default"))) int clock_gettime(clockid_t clock, struct timespec *time)
{
    if (!made_up.has_own_time)
        return (int)syscall(SYS_clock_gettime, clock, time);
    *time = (struct timespec){made_up.nanoseconds / 1000000000, made_up.nanoseconds % 1000000000};
    return 0;
}

static yoke_engine *start(const char *plugin, const char *setting)
{
    yoke_engine *engine = engine_with(1, NULL);
    setenv("YOKE_CACHE_DIR", "cache", 1);
    OK(yoke_configure(engine, plugin));
    OK(yoke_configure(engine, setting));
    OK(yoke_start_devices(engine));
    return engine;
}

static double bandwidth_and_close(yoke_engine *engine)
{
    const double bandwidth = yoke_get_device_report(engine, 0)->bandwidth;
    yoke_close(engine);
    return bandwidth;
}

static double recalled(const char *setting)
{
    return bandwidth_and_close(start(GAUGED, setting));
}

static double measured(const char *setting, bool is_broken)
{
    yoke_engine *engine = start(GAUGED, setting);
    OK(yoke_start_trace(engine));
    made_up = (struct made_up){.has_own_time = true, .is_broken = is_broken};
    const yoke_status status = yoke_measure_bandwidth(engine);
    made_up.has_own_time = false;
    OK(status);
    assert_null(yoke_get_event(engine, 0));
    assert_null(yoke_get_copy_report(engine, 0));
    assert_null(yoke_get_transfer_report(engine, 0));
    return bandwidth_and_close(engine);
}

static void bytes_count_twice_in_buffers_beyond_the_cache(void **state)
{
    (void)state;
    assert_near(measured(USUAL, false), MADE_UP_BANDWIDTH, 1e3);
    assert_near(8.0 * (double)made_up.values, 40 * MIB, 0);
}

static void a_figure_is_remembered_for_its_threads_as_costs_are(void **state)
{
    (void)state;
    assert_near(measured("cache.save_costs=false", false), MADE_UP_BANDWIDTH, 1e3);
    assert_near(recalled(USUAL), 0, 0);
    const double first = measured(USUAL, false);
    assert_near(recalled(USUAL), first, 0);
    assert_near(recalled("devices.cpu.threads=2"), 0, 0);
    assert_near(recalled("cache.load_costs=false"), 0, 0);
    assert_near(measured(USUAL, false), first, 0);
    assert_int_equal(made_up.copies, 0);
}

static void a_fault_or_too_little_room_gives_no_figure_and_no_error(void **state)
{
    (void)state;
    assert_near(measured(USUAL, true), 0, 0);
    assert_int_equal(made_up.copies, 1);
    assert_near(measured("devices.cpu.memory=39 MiB", false), 0, 0);
    assert_int_equal(made_up.copies, 0);
    assert_near(measured("devices.cpu.memory=48 MiB", false), MADE_UP_BANDWIDTH, 1e3);
    assert_near(8.0 * (double)made_up.values, 24 * MIB, 0);
}

static void a_simulated_device_gives_its_model(void **state)
{
    (void)state;
    yoke_engine *engine = start("devices.cpu.plugin=sim", "devices.cpu.bandwidth=70 GB/s");
    OK(yoke_measure_bandwidth(engine));
    assert_near(yoke_get_report(engine)->simulated_seconds, 0, 0);
    assert_near(bandwidth_and_close(engine), 70e9, 0);
}

/* It takes over a second, and holds 104 MB. */
static void write_case(void)
{
    setenv("YOKE_CACHE_DIR", "cache", 1);
    write_text("kernels.c", "#include <threads.h>\nvoid set(double *u) { *u = 1; }\n"
                            "void nap(void) { thrd_sleep(&(struct timespec){1, 0}, 0); }\n");
    write_text("case.cfg",
               "source = \"kernels.c\"; devices = { cpu = { threads = 1; }; };\n"
               "sets = { cells = { size = 13000000; }; }; fields = { u = { on = \"cells\"; }; };\n"
               "loops = { set = { over = \"cells\"; args = [\"write u\"]; }; nap = {}; };\n"
               "program = (\"set\", \"nap\");\n");
}

/* 0 if the summary and the report have none. */
static double shown(struct outcome outcome)
{
    assert_int_equal(outcome.status, 0);
    json_t *report = json_load_file("report.json", 0, NULL), *figure;
    assert_int_equal(json_unpack(report, "{s[{so}]}", "devices", "bandwidth", &figure), 0);
    const double bandwidth = json_real_value(figure);
    assert_int_equal(json_is_null(figure), !strstr(outcome.err, "bandwidth"));
    json_decref(report);
    if (bandwidth > 0)
        assert_contains(outcome.err, text("bandwidth of cpu: %.4g ",
                                          bandwidth / (bandwidth < 999.95e6 ? 1e6 : 1e9)));
    return bandwidth;
}

#define RUN_CASE "run", "case.cfg", "--report", "report.json"
#define SMALL "--set", "sets.cells.size=100"
#define BRIEF "--set", "program=(\"set\")"

static void the_command_measures_only_after_a_large_and_long_run(void **state)
{
    (void)state;
    write_case();
    assert_near(shown(RUN_YOKE(RUN_CASE, SMALL)), 0, 0);
    const struct outcome outcome = RUN_YOKE(RUN_CASE);
    const double bandwidth = shown(outcome);
    assert_true(bandwidth > 1e6 && bandwidth < 1e12);
    assert_contains(outcome.err, "  of bandwidth\n");
    assert_contains(outcome.err, "B/s, measured by copying; cached, fused or tiled loops can pass");
    assert_near(shown(RUN_YOKE(RUN_CASE, SMALL, BRIEF)), bandwidth, 0);
    assert_near(shown(RUN_YOKE_ON(2, RUN_CASE, SMALL, BRIEF)), 0, 0);
}

/* The second has no room, and must still keep step. */
static void ranks_measure_together(void **state)
{
    (void)state;
    write_case();
    const char *large = "--set=sets.cells.size=26000000";
    const struct outcome outcome = RUN_YOKE_ON(1, RUN_CASE, large, ":", "-n", "1", YOKE, RUN_CASE,
                                               large, "--set=devices.cpu.memory=120 MB");
    assert_contains(outcome.err, "B/s for this rank, measured");
    const double bandwidth = shown(outcome);
    assert_near(shown(RUN_YOKE_ON(2, RUN_CASE, SMALL, BRIEF)), bandwidth, 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(bytes_count_twice_in_buffers_beyond_the_cache),
        SCRATCH_TEST(a_figure_is_remembered_for_its_threads_as_costs_are),
        SCRATCH_TEST(a_fault_or_too_little_room_gives_no_figure_and_no_error),
        SCRATCH_TEST(a_simulated_device_gives_its_model),
        SCRATCH_TEST(the_command_measures_only_after_a_large_and_long_run),
        SCRATCH_TEST(ranks_measure_together),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
