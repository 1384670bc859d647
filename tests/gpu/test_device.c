/* What is particular to GPUs, and shows on a real one and on the test double alike. */
#include <stdlib.h>
#include <unistd.h>

#include "core/base/clock.h"
#include "tests/support/gpu.h"

static const char counting[] =
    "void count(const long *i, long *sum, long *n) { *sum = i[0]; *n = 1; }";

static void check_start(const char *keys, yoke_status status, const char *part)
{
    yoke_engine *engine = gpu_engine(keys, NULL);
    FAILS(yoke_start_devices(engine), status, part);
    yoke_close(engine);
}

static void a_missing_device_and_an_unknown_architecture_get_a_message(void **state)
{
    (void)state;
    check_start("index = 99;", YOKE_FAILED, "there is no device with index 99");
    check_start("arch = \"gfx9999\";", YOKE_INVALID, "does not know the architecture 'gfx9999'");
    check_start("arch = \"\";", YOKE_INVALID, "does not know the architecture ''");
    check_start("block = { flux = 1.5; };", YOKE_INVALID, "block.flux: expected an integer");
}

static yoke_status count_over(yoke_engine *engine, int axes, const int64_t *shape)
{
    yoke_step *loop;
    OK(yoke_add_grid(engine, "g", axes, shape, NULL, NULL, NULL));
    add_global(engine, "sum", YOKE_LONG, 1, 0);
    add_global(engine, "n", YOKE_LONG, 1, 0);
    OK(yoke_add_loop(engine, "count", "g", NULL, "index, sum sum, sum n", &loop));
    return yoke_run(loop);
}

static void check_count(const char *keys, int axes, const int64_t shape[3])
{
    yoke_engine *engine = gpu_engine(keys, counting);
    OK(count_over(engine, axes, shape));
    const double size = (double)(shape[0] * shape[1] * shape[2]);
    assert_near(read_number(engine, "n"), size, 0);
    assert_near(read_number(engine, "sum"), size * (double)(shape[0] - 1) / 2, 0);
    yoke_close(engine);
}

static void any_block_covers_any_shape_once(void **state)
{
    (void)state;
    static const char *const blocks[] = {"", "block = 64;", "block = { co* = 192; };",
                                         "block = 512;"};
    static const int64_t shapes[][3] = {{1, 1, 1},  {5, 3, 1},   {700, 1, 1},
                                        {3, 70, 1}, {9, 2, 131}, {1, 300, 2}};
    for (int b = 0; b < LENGTH(blocks); b++)
        for (int s = 0; s < LENGTH(shapes); s++)
            check_count(blocks[b], shapes[s][2] > 1 || s == 2 ? 3 : 2, shapes[s]);
    yoke_engine *engine = gpu_engine("block = { count = 100; };", counting);
    REFUSED(count_over(engine, 1, (int64_t[]){1000}), "'block' must be a multiple of");
    yoke_close(engine);
}

/* With blocks of 64, each needs more than 65,535 of them along y or z. */
static void no_box_is_too_long_for_a_launch(void **state)
{
    (void)state;
    static const int64_t shapes[][3] = {{1, 70001, 64}, {70001, 1, 64}};
    for (int s = 0; s < LENGTH(shapes); s++) {
        yoke_engine *engine =
            gpu_engine("block = 64;", "void mark(const long *i, int *u) { *u = i[0] + i[1] + 1; }\n"
                                      "void add(const int *u, long *sum) { *sum = *u; }");
        OK(yoke_add_grid(engine, "g", 3, shapes[s], NULL, NULL, NULL));
        add_field(engine, "u", "g", YOKE_INT, 1, NULL);
        add_global(engine, "sum", YOKE_LONG, 1, 0);
        run_loop(engine, "mark", "g", "index, write u");
        run_loop(engine, "add", "g", "read u, sum sum");
        assert_near(read_number(engine, "sum"), 64 * (70001.0 * 70002 / 2), 0);
        yoke_close(engine);
    }
}

static void each_copy_goes_its_own_way(void **state)
{
    (void)state;
    yoke_engine *engine = gpu_engine("", NULL);
    OK(yoke_add_grid(engine, "g", 3, (int64_t[]){6, 8, 10}, NULL, NULL, NULL));
    add_field(engine, "a", "g", YOKE_FLOAT, 1, NULL);
    add_field(engine, "b", "g", YOKE_FLOAT, 1, NULL);
    assert_string_equal(run_copy(engine, "a[1:3]", "b[4:]"), "1-D");
    assert_string_equal(run_copy(engine, "a[::-1, ::-1, ::-1]", "b[::-1, ::-1, ::-1]"), "1-D");
    assert_string_equal(run_copy(engine, "a[0, :, 3]", "b[1, 2, 1:9]"), "2-D");
    assert_string_equal(run_copy(engine, "a[:, :, 1:4]", "b[:, :, 7:]"), "2-D");
    assert_string_equal(run_copy(engine, "a[::2, 1:4, 1:4]", "b[:3, 5:, 7:]"), "3-D");
    assert_string_equal(run_copy(engine, "a[::2, 1, ::3]", "b[:3, 5, :4]"), "kernel");
    assert_string_equal(run_copy(engine, "a[0, 0, ::-1]", "b[0, 0]"), "kernel");
    yoke_close(engine);
}

/* More than the staging slots hold at once, as a box with padding and as tiles. */
static void large_fields_cross_in_parts(void **state)
{
    (void)state;
    enum {
        SIZE = 3 * 401 * 503
    };
    yoke_engine *engine =
        gpu_engine("", "void turn(double u[3]) { const double t = u[0]; u[0] = u[2]; u[2] = t; }");
    double *values = random_values(&(uint64_t){1}, 3 * SIZE);
    yoke_step *loop;
    OK(yoke_add_grid(engine, "g", 3, (int64_t[]){3, 401, 503}, NULL, NULL, NULL));
    OK(yoke_add_set(engine, "s", SIZE));
    add_field(engine, "u", "g", YOKE_DOUBLE, 3, values);
    add_field(engine, "v", "s", YOKE_DOUBLE, 3, values);
    run_loop(engine, "turn", "g", "update u");
    OK(yoke_add_loop(engine, "again", "s", "turn", "update v", &loop));
    OK(yoke_run(loop));
    for (double *u = values; u < values + 3 * SIZE; u += 3)
        memcpy(u, (double[]){u[2], u[1], u[0]}, 3 * sizeof *u);
    assert_field("u", values);
    assert_field("v", values);
    free(values);
    yoke_close(engine);
}

/* The events from `*row` on, which must lie between these times, give or take a millisecond. */
static const char *list_events(yoke_engine *engine, int64_t *row, double from, double to)
{
    double bytes[YOKE_TRACK_RANK] = {0};
    int counts[YOKE_TRACK_RANK] = {0};
    for (const yoke_event *event; (event = yoke_get_event(engine, *row)); ++*row) {
        if (event->track == YOKE_TRACK_RANK)
            continue;
        assert_true(event->seconds > 0 && !event->is_simulated);
        assert_true(event->start > from - 1e-3 && event->start + event->seconds < to + 1e-3);
        counts[event->track]++;
        bytes[event->track] += event->bytes;
    }
    return text("work %d %.0f, up %d %.0f, down %d %.0f", counts[0], bytes[0], counts[1], bytes[1],
                counts[2], bytes[2]);
}

/* Each round has more launches than there are timers, transfers in several parts, and a new tie to
 * the host's clock. The start value of v is no upload. */
static void a_trace_has_all_work_on_the_hosts_clock(void **state)
{
    (void)state;
    enum {
        SIZE = 100000
    };
    yoke_engine *engine =
        gpu_engine("", "void turn(double u[3]) { const double t = u[0]; u[0] = u[2]; u[2] = t; }");
    double *values = random_values(&(uint64_t){1}, 3 * SIZE);
    yoke_step *turn, *copy;
    yoke_field *u, *v;
    OK(yoke_add_grid(engine, "g", 1, (int64_t[]){SIZE}, NULL, NULL, NULL));
    OK(yoke_add_field(engine, "u", "g", YOKE_DOUBLE, 3, &u));
    OK(yoke_add_field(engine, "v", "g", YOKE_DOUBLE, 3, &v));
    OK(yoke_add_loop(engine, "turn", "g[:10]", NULL, "update v", &turn));
    OK(yoke_add_copy(engine, "u", "v", &copy));
    const double before = clock_seconds();
    OK(yoke_start_trace(engine));
    const double after = clock_seconds();
    int64_t row = 0;
    for (int round = 0; round < 3; round++) {
        usleep(round ? 110000 : 0);
        const double from = clock_seconds() - after;
        OK(yoke_write(u, YOKE_DOUBLE, 3 * SIZE, values));
        for (int i = 0; i < 300; i++)
            OK(yoke_run(turn));
        OK(yoke_run(copy));
        OK(yoke_read(v, YOKE_DOUBLE, 3 * SIZE, values));
        OK(yoke_wait(engine));
        assert_string_equal(list_events(engine, &row, from, clock_seconds() - before),
                            "work 301 4944000, up 1 2400000, down 1 2400000");
    }
    free(values);
    yoke_close(engine);
}

static void a_device_fault_ends_the_run_with_a_message(void **state)
{
    (void)state;
    if (strcmp(gpu_plugin(), "hip") == 0 && strstr(RUN_YOKE("devices").out, "gfx") &&
        !strstr(RUN_YOKE("devices").out, "test double")) {
        print_message("skipped: AMD's runtime ends the process on a fault\n");
        skip();
    }
    write_text("kernels.c", "void stray(const double *u, double *v) { *v = u[AT(1L << 40)]; }");
    write_text("case.cfg",
               "source = \"kernels.c\"; sets = { g = { shape = [9]; }; };\n"
               "fields = { u = { on = \"g\"; }; v = { on = \"g\"; }; };\n"
               "loops = { stray = { over = \"g\"; args = [\"read u[star 1]\", \"write v\"]; }; };\n"
               "program = (\"stray\", { print = [\"v\"]; });\n");
    const struct outcome outcome = RUN_YOKE("run", "case.cfg", "--set", gpu_setting(""));
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, "device 'gpu': a kernel has faulted");
}

static void a_changed_header_is_compiled_again(void **state)
{
    (void)state;
    write_text("direct.h", "#include \"deep/value.h\"\n");
    static const char *const includes[] = {"#include \"direct.h\"",
                                           "#define NAME \"direct.h\"\n#include NAME"};
    for (int value = 0; value < 4; value++) {
        write_text("deep/value.h", text("enum { value = %d };\n", value));
        yoke_engine *engine =
            gpu_engine("", text("%s\nvoid get(int *to) { *to = value; }", includes[value / 2]));
        add_global(engine, "to", YOKE_INT, 1, -1);
        run_loop(engine, "get", NULL, "write to");
        assert_near(read_number(engine, "to"), value, 0);
        yoke_close(engine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_missing_device_and_an_unknown_architecture_get_a_message),
        cmocka_unit_test(any_block_covers_any_shape_once),
        cmocka_unit_test(no_box_is_too_long_for_a_launch),
        cmocka_unit_test(each_copy_goes_its_own_way),
        cmocka_unit_test(large_fields_cross_in_parts),
        cmocka_unit_test(a_trace_has_all_work_on_the_hosts_clock),
        SCRATCH_TEST(a_device_fault_ends_the_run_with_a_message),
        SCRATCH_TEST(a_changed_header_is_compiled_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
