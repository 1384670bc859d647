/* The simulated device's modelled times. A field here is 1,000 bytes, so that at 1 kB/s a launch
 * that updates it takes 2 s, and at 100 B/s a transfer takes 10 s. */
#include <dlfcn.h>
#include <jansson.h>
#include <math.h>

#include "core/engine/engine.h"
#include "tests/support/command.h"
#include "tests/support/machine.h"
#include "yoke_plugin.h"

#define SOURCE "void add(double *u) { *u += 1; }\nvoid pair(double u[2]) { u[0] = u[1] = 1; }\n"
#define MODEL "bandwidth = \"1 kB/s\"; latency = 0.5; link = \"100 B/s\"; link_latency = 3;"

#define LAUNCH 2.5
#define TRANSFER 13.0

enum {
    SIZE = 125
};

/* The devices are `one`, with these further settings, and `two`. The fields are u and v. */
static yoke_engine *engine_modelled(const char *settings)
{
    yoke_engine *engine = engine_without_cpu(SOURCE);
    OK(yoke_configure(engine, "devices.one={ plugin = \"sim\"; " MODEL " }"));
    OK(yoke_configure(engine, "devices.two={ plugin = \"sim\"; " MODEL " }"));
    OK(yoke_configure(engine, text("devices.one={ %s }", settings)));
    place_by_name(engine);
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){SIZE}, NULL, NULL, NULL));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "v", "line", YOKE_DOUBLE, 1, NULL);
    return engine;
}

static void write_field(yoke_engine *engine, const char *name)
{
    yoke_field *field;
    OK(yoke_find_field(engine, name, &field));
    OK(yoke_write(field, YOKE_DOUBLE, SIZE, (double[SIZE]){1}));
}

/* Each pair is a device and a field. All are declared first, since a new loop means a wait. */
static void update(yoke_engine *engine, const char *const *pairs)
{
    yoke_step *loops[4];
    int count = 0;
    for (; *pairs; pairs += 2)
        loops[count++] = loop_on(engine, pairs[0], "add", "line", text("update %s", pairs[1]));
    for (int i = 0; i < count; i++)
        OK(yoke_run(loops[i]));
}

static double seconds_of(yoke_engine *engine)
{
    OK(yoke_wait(engine));
    return yoke_get_report(engine)->simulated_seconds;
}

#define assert_seconds(expected) assert_near(seconds_of(engine), expected, 1e-12 * (expected))

static void a_launch_takes_latency_and_bytes_over_bandwidth(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("");
    yoke_step *loop = loop_on(engine, "one", "add", "line", "update u");
    OK(yoke_prepare(loop));
    assert_false(yoke_get_report(engine)->is_simulated);
    for (int i = 0; i < 4; i++)
        OK(yoke_run(loop));
    assert_seconds(4 * LAUNCH);
    const yoke_loop_report *report = yoke_get_loop_report(engine, 0);
    assert_true(report->is_simulated && yoke_get_report(engine)->is_simulated);
    assert_near(report->seconds, 4 * LAUNCH, 0);
    assert_near(report->bytes, 8000, 0);
    run_on(engine, "one", "add", "line[:25]", "update v");
    assert_seconds(4 * LAUNCH + 0.5 + 0.4);
    copy_part(engine, "u[:50]", "v[:50]");
    assert_seconds(4 * LAUNCH + 0.9 + 0.5 + 0.8);
    yoke_close(engine);
}

/* The map is 24 bytes, and it reaches three values, each of which is read and written. */
static void bytes_count_each_value_and_map_entry_once(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("");
    OK(yoke_add_set(engine, "nodes", 5));
    OK(yoke_add_set(engine, "edges", 3));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 6,
                    (int32_t[]){0, 2, 2, 4, 4, 0}));
    add_field(engine, "n", "nodes", YOKE_DOUBLE, 1, NULL);
    run_on(engine, "one", "pair", "edges", "inc n[ends]");
    assert_seconds(3 + 0.24 + 0.5 + 0.024 + 0.048);
    assert_field("n", ((double[]){2, 0, 2, 0, 2}));
    yoke_close(engine);
}

static void a_slowdown_is_found_by_name_and_then_by_pattern(void **state)
{
    (void)state;
    static const char *const names[] = {"one_wall_top", "one_wall", "one_flux"};
    static const double factors[] = {4, 100, 1};
    char warnings[WARNINGS_SIZE];
    yoke_engine *engine =
        engine_modelled("slowdown = { *wall* = 4; one_wall = 100.0; one_flax = 9.0; };");
    keep_warnings(engine, warnings);
    for (int i = 0; i < LENGTH(names); i++) {
        yoke_step *loop;
        OK(yoke_add_loop(engine, names[i], "line", "add", "update u", &loop));
        OK(yoke_run(loop));
        OK(yoke_wait(engine));
        assert_near(yoke_get_loop_report(engine, i)->seconds, factors[i] * LAUNCH, 0);
    }
    assert_seconds(105 * LAUNCH);
    yoke_close(engine);
    assert_contains(warnings, "'one_flax' matches no loop; did you mean 'one_flux'?");
}

/* The third launch starts at 5 s exactly. */
static void a_slowdown_may_begin_in_mid_run(void **state)
{
    (void)state;
    static const struct {
        const char *after;
        int slow; /* of four launches */
    } cases[] = {{"5", 2}, {"\"5001 ms\"", 1}, {"{ one_* = 1; }", 3}, {"{ two_* = 9; }", 4}};
    char warnings[WARNINGS_SIZE];
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine =
            engine_modelled(text("slowdown = 3; slowdown_after = %s;", cases[i].after));
        keep_warnings(engine, warnings);
        yoke_step *loop = loop_on(engine, "one", "add", "line", "update u");
        for (int launch = 0; launch < 4; launch++)
            OK(yoke_run(loop));
        assert_seconds((4 + 2 * cases[i].slow) * LAUNCH);
        assert_near(yoke_get_loop_report(engine, 0)->seconds, (4 + 2 * cases[i].slow) * LAUNCH, 0);
        yoke_close(engine);
    }
}

static void transfers_between_devices_pass_through_the_host(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("link = \"200 B/s\"; link_latency = 1;");
    write_field(engine, "u");
    update(engine, WORDS("one", "u"));
    assert_seconds(6 + LAUNCH);
    update(engine, WORDS("two", "u"));
    assert_seconds(6 + LAUNCH + 6 + TRANSFER + LAUNCH);
    double expected[SIZE];
    for (int i = 0; i < SIZE; i++)
        expected[i] = i ? 2 : 3;
    assert_field("u", expected);
    assert_seconds(6 + LAUNCH + 6 + TRANSFER + LAUNCH + TRANSFER);
    yoke_close(engine);
}

static void a_device_in_host_memory_has_no_link(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("host_memory = true;");
    write_field(engine, "u");
    update(engine, WORDS("one", "u"));
    assert_seconds(LAUNCH);
    assert_null(yoke_get_transfer_report(engine, 0));
    update(engine, WORDS("two", "u", "one", "u"));
    assert_seconds(3 * LAUNCH + 2 * TRANSFER);
    yoke_close(engine);
}

static void a_device_describes_its_model(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("host_memory = true; latency = 0;");
    OK(yoke_start_devices(engine));
    const yoke_device_info *one = machine_device(&engine->machine, 0)->info;
    const yoke_device_info *two = machine_device(&engine->machine, 1)->info;
    assert_true(one->latency == 0 && one->link_bandwidth == 0 && one->link_latency == 0);
    assert_true(two->latency == 0.5 && two->link_bandwidth == 100 && two->link_latency == 3);
    assert_true(one->tells_timings && two->tells_timings);
    yoke_close(engine);
}

static void devices_work_side_by_side(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("slowdown = 3;");
    update(engine, WORDS("one", "u", "two", "v", "two", "v"));
    assert_seconds(3 * LAUNCH);
    yoke_close(engine);
}

static void the_cpu_overlaps_only_work_that_was_launched_before(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("host_memory = true;");
    update(engine, WORDS("two", "v", "one", "u"));
    assert_seconds(LAUNCH);
    update(engine, WORDS("one", "u", "two", "v"));
    assert_seconds(3 * LAUNCH);
    yoke_close(engine);
}

static void a_transfer_overlaps_a_launch_on_other_data(void **state)
{
    (void)state;
    yoke_engine *engine = engine_modelled("");
    write_field(engine, "v");
    update(engine, WORDS("one", "u", "one", "v"));
    assert_seconds(TRANSFER + LAUNCH);
    yoke_close(engine);
}

/* A copy of 1,000 bytes needs no kernel, and is timed as a launch that touches 2,000. */
static void rates_and_times_take_units(void **state)
{
    (void)state;
    static const struct {
        const char *bandwidth, *latency;
        double seconds;
    } cases[] = {{"4000", "1", 1.5},
                 {"\"2 MB/s\"", "\"2 ms\"", 3e-3},
                 {"\"2GB/s\"", "\"5us\"", 6e-6},
                 {"\"2 gb/s\"", "\"5 \u00b5s\"", 6e-6},
                 {"\"0.5 TB/s\"", "\"3 ns\"", 7e-9},
                 {"\"1 KiB/s\"", "\"1e1 s\"", 10 + 2000 / 1024.0},
                 {"\"1 GiB/s\"", "0", 2000 / 0x1p30}};
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine = engine_modelled(
            text("bandwidth = %s; latency = %s;", cases[i].bandwidth, cases[i].latency));
        copy_part(engine, "u", "v");
        assert_seconds(cases[i].seconds);
        yoke_close(engine);
    }
}

static void wrong_values_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"bandwidth = \"1 GB\";", "devices.one.bandwidth: expected a rate"},
        {"bandwidth = 0;", "devices.one.bandwidth: expected a rate in bytes, above zero"},
        {"link = \"25 Gb/s\";", "devices.one.link: expected a rate in bytes"},
        {"link = \"-1 GB/s\";", "devices.one.link: expected a rate"},
        {"link = \"fast\";", "devices.one.link: expected a rate"},
        {"link = \"inf GB/s\";", "devices.one.link: expected a rate"},
        {"latency = \"5 weeks\";", "devices.one.latency: expected a time"},
        {"latency = \"\";", "devices.one.latency: expected a time"},
        {"link_latency = -1;", "devices.one.link_latency: expected a time"},
        {"link_latency = true;", "devices.one.link_latency: expected a time"},
        {"host_memory = 1;", "devices.one.host_memory: expected"},
        {"slowdown = { wall = \"much\"; };", "devices.one.slowdown.wall: expected a number"},
        {"slowdown = 0;", "a slowdown must be above zero"},
        {"slowdown_after = -1;", "devices.one.slowdown_after: expected a time"},
        {"bandwith = 1;", "did you mean 'bandwidth'?"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine = engine_modelled(cases[i][0]);
        REFUSED(yoke_run(loop_on(engine, "one", "add", "line", "update u")), cases[i][1]);
        yoke_close(engine);
    }
}

/* Two nodes of two components, with a halo of one on each side. */
static void read_fresh(yoke_type type, void *values)
{
    const yoke_space space = {1, {1, 1, 2}, {0, 0, 1}, .origin = 1, .span = 4};
    const yoke_region all = {.count = {1, 1, 4}, .stride = {0, 0, 1}};
    void *library = dlopen(BUILD_FOLDER "/lib/yoke/sim.so", RTLD_NOW | RTLD_NODELETE);
    const yoke_plugin *sim = ((const yoke_plugin *(*)(void))dlsym(library, "yoke_plugin_entry"))();
    yoke_error error;
    yoke_device *device = open_plainly(sim);
    yoke_buffer *buffer;
    assert_int_equal(sim->allocate(device, &(yoke_array){&space, type, 2}, &buffer, &error),
                     YOKE_OK);
    assert_int_equal(sim->pack(device, buffer, &all, values, &error), YOKE_OK);
    assert_int_equal(sim->collect(device, &error), YOKE_OK);
    sim->release(device, buffer);
    sim->close(device);
    dlclose(library);
}

static void fresh_memory_is_poisoned_and_its_halo_is_zero(void **state)
{
    (void)state;
    double doubles[8];
    float floats[8];
    int32_t ints[8];
    int64_t longs[8];
    read_fresh(YOKE_DOUBLE, doubles);
    read_fresh(YOKE_FLOAT, floats);
    read_fresh(YOKE_INT, ints);
    read_fresh(YOKE_LONG, longs);
    for (int i = 0; i < 8; i++)
        if (i < 2 || i >= 6)
            assert_true(doubles[i] == 0 && floats[i] == 0 && ints[i] == 0 && longs[i] == 0);
        else
            assert_true(isnan(doubles[i]) && isnan(floats[i]) && ints[i] > 1e9 && longs[i] > 1e18);
}

static void the_command_reports_modelled_time_and_what_moved(void **state)
{
    (void)state;
    write_text("kernels.c", SOURCE);
    write_text("case.cfg",
               "source = \"kernels.c\"; devices = { one = { plugin = \"sim\"; " MODEL " }; };\n"
               "sets = { line = { shape = [125]; }; };\n"
               "fields = { u = { on = \"line\"; }; v = { on = \"line\"; }; };\n"
               "loops = { add = { over = \"line\"; args = [\"update u\"]; }; };\n"
               "program = ({ repeat = 3; do = \"add\"; }, { copy = \"u\"; to = \"v\"; },\n"
               "           { print = \"v\"; });");
    const struct outcome outcome = RUN_YOKE("run", "case.cfg", "--report", "report.json");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "v=3,3,");
    assert_contains(outcome.err, "%  simulated\nbandwidth of one: 1 kB/s, modelled\n"
                                 "copy u to v on one: simulated, 1 call, 1 kB\n"
                                 "moved one to host: 1 transfer, 1 kB\n");
    assert_contains(outcome.err, ", simulated 23 s\n");
    json_t *report = json_load_file("report.json", 0, NULL);
    json_t *expected = json_pack(
        "{s[{ss ss si sf sf sb si si sn}] s[{ss ss si sf}] s[{ss ss ss ss si sf}]}", "loops",
        "name", "add", "device", "one", "calls", 3, "seconds", 3 * LAUNCH, "bytes", 6e3,
        "simulated", 1, "fused_calls", 0, "tiled_calls", 0, "why_scalar", "transfers", "from",
        "one", "to", "host", "count", 1, "bytes", 1e3, "copies", "from", "u", "to", "v", "device",
        "one", "way", "simulated", "calls", 1, "bytes", 1e3);
    static const char *const keys[] = {"loops", "transfers", "copies"};
    for (int i = 0; i < LENGTH(keys); i++)
        assert_true(
            json_equal(json_object_get(report, keys[i]), json_object_get(expected, keys[i])));
    assert_near(json_real_value(json_object_get(json_object_get(report, "seconds"), "simulated")),
                4 * LAUNCH + TRANSFER, 0);
    json_decref(expected);
    json_decref(report);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_launch_takes_latency_and_bytes_over_bandwidth),
        cmocka_unit_test(bytes_count_each_value_and_map_entry_once),
        cmocka_unit_test(a_slowdown_is_found_by_name_and_then_by_pattern),
        cmocka_unit_test(a_slowdown_may_begin_in_mid_run),
        cmocka_unit_test(transfers_between_devices_pass_through_the_host),
        cmocka_unit_test(a_device_in_host_memory_has_no_link),
        cmocka_unit_test(a_device_describes_its_model),
        cmocka_unit_test(devices_work_side_by_side),
        cmocka_unit_test(the_cpu_overlaps_only_work_that_was_launched_before),
        cmocka_unit_test(a_transfer_overlaps_a_launch_on_other_data),
        cmocka_unit_test(rates_and_times_take_units),
        cmocka_unit_test(wrong_values_are_refused),
        cmocka_unit_test(fresh_memory_is_poisoned_and_its_halo_is_zero),
        SCRATCH_TEST(the_command_reports_modelled_time_and_what_moved),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
