/* Exactly which bytes move between memories. Every field here holds doubles, 8 bytes each. */
#include <jansson.h>
#include <stdlib.h>

#include "core/engine/engine.h"
#include "tests/programs/part.h"
#include "tests/support/command.h"
#include "tests/support/machine.h"

/* `look` stands for any stencil: what moves follows from the arguments alone. */
static const char source[] = "void look(const double *u) { (void)u; }\n"
                             "void set(double *u) { *u = 5; }\n"
                             "void add(double *u) { *u += 1; }\n"
                             "void pair(double u[2]) { u[0] = u[1] = 1; }\n";

static double bytes_seen[16]; /* by row of the report */

static yoke_engine *three_devices(int64_t memory)
{
    yoke_engine *engine = engine_with(1, source);
    add_accelerator(engine, "one", 0, memory);
    add_accelerator(engine, "two", 1, NO_CAP);
    place_by_name(engine);
    memset(bytes_seen, 0, sizeof bytes_seen);
    return engine;
}

/* What has moved since the last call, as in "host>one 80, one>two 8". */
static const char *moves(yoke_engine *engine)
{
    static const char *const memories[] = {"host", "cpu", "one", "two"};
    const yoke_transfer_report *link;
    const char *list = "";
    OK(yoke_wait(engine));
    for (int pair = 0; pair < 16; pair++)
        for (int row = 0; (link = yoke_get_transfer_report(engine, row)); row++)
            if (strcmp(link->from, memories[pair / 4]) == 0 &&
                strcmp(link->to, memories[pair % 4]) == 0 && link->bytes != bytes_seen[row]) {
                list = text("%s%s%s>%s %.0f", list, *list ? ", " : "", link->from, link->to,
                            link->bytes - bytes_seen[row]);
                bytes_seen[row] = link->bytes;
            }
    return list;
}

#define assert_moved(expected) assert_string_equal(moves(engine), expected)

/* The arguments are run_on's. */
#define assert_loop_moves(expected, ...) \
    do {                                 \
        run_on(engine, __VA_ARGS__);     \
        assert_moved(expected);          \
    } while (0)

static double zeros[1024];

/* Written zeros are an array like any other, and must be moved. */
static void write_zeros(yoke_engine *engine, const char *name)
{
    yoke_field *field;
    OK(yoke_find_field(engine, name, &field));
    OK(yoke_write(field, YOKE_DOUBLE, yoke_field_size(field), zeros));
}

/* A field on a set of its own, named "a_set" for "a". */
static void add_lone_field(yoke_engine *engine, const char *name, int64_t size)
{
    OK(yoke_add_set(engine, text("%s_set", name), size));
    add_field(engine, name, text("%s_set", name), YOKE_DOUBLE, 1, zeros);
}

static yoke_engine *with_line(void)
{
    yoke_engine *engine = three_devices(NO_CAP);
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){10}, NULL, NULL, NULL));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, zeros);
    add_field(engine, "v", "line", YOKE_DOUBLE, 1, zeros);
    return engine;
}

static void only_what_a_slice_lacks_moves_and_nothing_twice(void **state)
{
    (void)state;
    yoke_engine *engine = with_line();
    assert_loop_moves("host>one 32", "one", "look", "line[2:6]", "read u");
    assert_loop_moves("", "one", "look", "line[5:2:-1]", "read u");
    assert_loop_moves("", "one", "add", "line[8:8]", "update u");
    assert_loop_moves("host>one 24", "one", "look", "line[::2]", "read u"); /* 0, 6 and 8 */
    assert_loop_moves("host>one 8", "one", "add", "line[4:8]", "update u"); /* 7 */
    assert_loop_moves("host>two 24, one>two 16", "two", "add", "line[1:6]", "update u");
    assert_loop_moves("one>cpu 16, two>cpu 40", "cpu", "look", "line", "read u");
    assert_loop_moves("cpu>one 48", "one", "look", "line", "read u"); /* 1 to 5, and 9 */
    assert_field("u", ((double[]){0, 1, 1, 1, 2, 2, 1, 1, 0, 0}));
    assert_moved("");
    yoke_close(engine);
}

static void nothing_moves_for_what_is_only_overwritten(void **state)
{
    (void)state;
    yoke_engine *engine = with_line();
    assert_loop_moves("", "one", "set", "line[:4]", "write u");
    assert_loop_moves("", "two", "set", "line[3:6]", "write u");
    assert_field("u", ((double[]){5, 5, 5, 5, 5, 5, 0, 0, 0, 0}));
    assert_moved("one>host 24, two>host 24");
    assert_loop_moves("", "one", "set", "line", "write u");
    write_zeros(engine, "u");
    assert_field("u", zeros);
    assert_moved("");
    assert_loop_moves("host>one 80", "one", "look", "line", "read u");
    yoke_close(engine);
}

static void one_value_for_all_crosses_no_link(void **state)
{
    (void)state;
    yoke_engine *engine = with_line();
    yoke_field *fresh;
    OK(yoke_add_field(engine, "fresh", "line", YOKE_DOUBLE, 1, &fresh));
    assert_loop_moves("", "one", "add", "line", "update fresh");
    OK(yoke_fill(fresh, YOKE_DOUBLE, 1, &(double){7}));
    assert_loop_moves("", "one", "add", "line[:3]", "update fresh");
    assert_loop_moves("one>two 8", "two", "add", "line[2:5]", "update fresh");
    assert_field("fresh", ((double[]){8, 8, 9, 8, 8, 7, 7, 7, 7, 7}));
    yoke_close(engine);
}

static void a_swap_moves_nothing_and_a_copy_runs_where_its_source_is(void **state)
{
    (void)state;
    yoke_engine *engine = with_line();
    yoke_step *swap;
    assert_loop_moves("", "one", "set", "line[:2]", "write u");
    assert_loop_moves("", "two", "set", "line[2:]", "write u");
    OK(yoke_add_swap(engine, "u, v", &swap));
    OK(yoke_run(swap));
    assert_moved("");
    copy_part(engine, "v[1:6]", "u[::2]");
    assert_moved("one>two 8");
    assert_string_equal(yoke_get_copy_report(engine, 0)->device, "two");
    assert_field("u", ((double[]){5, 0, 5, 0, 5, 0, 5, 0, 5, 0}));
    assert_moved("two>host 40");
    yoke_close(engine);
}

static void a_stencil_fetches_its_own_shape(void **state)
{
    (void)state;
    static const struct {
        const char *over, *args;
        int nodes;
    } cases[] = {{"plain[2:4, 3:6]", "read p[star 2]", 6 + 2 * 4 + 3 * 4},
                 {"plain[2:4, 3:6]", "read p[box 2]", 6 * 7},
                 {"plain[0, 0]", "read p[star 2]", 1 + 2 + 2},
                 {"plain[-1, -2:]", "read p[box 2]", 3 * 4},
                 {"tube[0, 0]", "read t[star 2]", 1 + 2 + 4},
                 {"tube[-1, -2:]", "read t[box 2]", 3 * 6},
                 {"tube[4, 1:-1]", "read t[box 2]", 5 * 12},
                 {"tube[4, ::6]", "read t[box 2]", 5 * 10}};
    yoke_engine *engine = three_devices(NO_CAP);
    yoke_step *loops[LENGTH(cases)];
    OK(yoke_add_grid(engine, "plain", 2, (int64_t[]){9, 12}, NULL, NULL, NULL));
    OK(yoke_add_grid(engine, "tube", 2, (int64_t[]){9, 12}, (bool[]){false, true}, NULL, NULL));
    add_field(engine, "p", "plain", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "t", "tube", YOKE_DOUBLE, 1, NULL);
    for (int i = 0; i < LENGTH(cases); i++)
        loops[i] = loop_on(engine, "one", "look", cases[i].over, cases[i].args);
    for (int i = 0; i < LENGTH(cases); i++) {
        write_zeros(engine, "p");
        write_zeros(engine, "t");
        OK(yoke_run(loops[i]));
        OK(yoke_run(loops[i]));
        assert_moved(text("host>one %d", 8 * cases[i].nodes));
    }
    yoke_close(engine);
}

/* A row of the map is two ints, 8 bytes too. No edge reaches node 5. */
static void a_map_fetches_the_rows_and_targets_of_the_marked_elements(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(NO_CAP);
    add_lone_field(engine, "u", 8);
    OK(yoke_add_set(engine, "edges", 5));
    OK(yoke_add_map(engine, "ends", "edges", "u_set", 2, YOKE_INT, 10,
                    (int32_t[]){7, 2, 0, 4, 2, 6, 3, 1, 6, 0}));
    OK(yoke_add_marker(engine, "left", "edges", 2, (int64_t[]){0, 2}));
    OK(yoke_add_marker(engine, "right", "edges", 1, (int64_t[]){4}));
    /* Two rows, and the nodes 7, 2 and 6. */
    assert_loop_moves("host>one 40", "one", "pair", "edges[left]", "inc u[ends]");
    /* One more row, and node 0. */
    assert_loop_moves("host>one 16", "one", "pair", "edges[left, right]", "inc u[ends]");
    /* Five rows and the nodes 4 and 1 from the host; the nodes 2, 6 and 0 from the other. */
    assert_loop_moves("host>two 56, one>two 24", "two", "look", "edges", "read u[ends:1]");
    /* The row is there, and node 6 is only written. */
    assert_loop_moves("", "two", "set", "edges[right]", "write u[ends:0]");
    assert_field("u", ((double[]){1, 0, 4, 0, 0, 0, 5, 2}));
    assert_moved("one>host 8, two>host 24");
    yoke_close(engine);
}

static void only_inc_needs_the_old_value_of_a_global(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(NO_CAP);
    OK(yoke_add_set(engine, "all", 10));
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    write_zeros(engine, "total");
    assert_loop_moves("", "one", "add", "all", "sum total");
    assert_loop_moves("", "two", "add", "all", "sum total");
    assert_loop_moves("two>one 8", "one", "add", "all", "inc total");
    assert_near(read_number(engine, "total"), 20, 0);
    assert_moved("one>host 8");
    yoke_close(engine);
}

/* Any three fields fit, and their sizes tell them apart. */
static void the_least_recently_used_field_is_evicted(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(2500);
    for (int i = 0; i < 4; i++)
        add_lone_field(engine, (char[]){(char)('a' + i), '\0'}, 100 + i);
    add_lone_field(engine, "large", 205);
    assert_loop_moves("host>one 800", "one", "add", "a_set", "update a");
    assert_loop_moves("host>one 808", "one", "add", "b_set", "update b");
    assert_loop_moves("host>one 816", "one", "add", "c_set", "update c");
    assert_loop_moves("", "one", "look", "a_set", "read a");
    assert_loop_moves("host>one 824, one>host 808", "one", "look", "d_set", "read d");
    assert_loop_moves("host>one 808, one>host 816", "one", "add", "b_set", "update b");
    /* Then `a` and `d` go, and others have their values. */
    assert_loop_moves("one>two 800", "two", "look", "a_set", "read a");
    assert_loop_moves("", "one", "set", "large_set", "write large");
    assert_loop_moves("", "one", "add", "b_set", "update b");
    assert_loop_moves("one>host 1640, two>one 800", "one", "look", "a_set", "read a");
    yoke_close(engine);
}

static void eviction_brings_back_only_what_changed(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(100);
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){10}, NULL, NULL, NULL));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, zeros);
    add_field(engine, "v", "line", YOKE_DOUBLE, 1, zeros);
    assert_loop_moves("host>one 80", "one", "look", "line", "read u");
    assert_loop_moves("", "one", "add", "line[1:4]", "update u");
    assert_loop_moves("one>host 24", "one", "set", "line", "write v");
    assert_field("u", ((double[]){0, 1, 1, 1, 0, 0, 0, 0, 0, 0}));
    assert_moved("");
    yoke_close(engine);
}

static void a_loop_that_cannot_fit_fails_at_once_and_harms_nothing(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(1000);
    yoke_step *both;
    add_lone_field(engine, "small", 3);
    add_lone_field(engine, "large", 126);
    yoke_step *fits = loop_on(engine, "one", "add", "small_set", "update small");
    OK(yoke_run(fits));
    OK(yoke_add_sequence(engine, &both));
    OK(yoke_append(both, fits, 1));
    OK(yoke_append(both, loop_on(engine, "one", "add", "large_set", "update large"), 1));
    for (int attempt = 0; attempt < 2; attempt++)
        FAILS(yoke_run(both), YOKE_NO_MEMORY,
              "too little memory on device 'one': the data needs 1008 bytes, and 1000 bytes are "
              "free under its 'memory' key; the largest field is 'large'");
    assert_contains(yoke_message(engine), "loop 'one_");
    OK(yoke_run(fits));
    assert_moved("host>one 24");
    assert_field("small", ((double[]){2, 2, 2}));
    assert_field("large", zeros);
    yoke_close(engine);
}

static void a_loop_that_cannot_fit_goes_to_the_next_device_of_its_rule(void **state)
{
    (void)state;
    char warnings[WARNINGS_SIZE];
    yoke_engine *engine = three_devices(1000);
    keep_warnings(engine, warnings);
    OK(yoke_configure(engine, "schedule.rules=({ loops = \"*\"; on = [\"one\", \"two\"]; })"));
    add_lone_field(engine, "exact", 125);
    add_lone_field(engine, "large", 126);
    assert_loop_moves("host>one 1000", "any", "add", "exact_set", "update exact");
    assert_null(strstr(warnings, "goes to"));
    assert_loop_moves("host>two 1008", "any", "add", "large_set", "update large");
    assert_contains(warnings, "goes to 'two': too little memory on device 'one'");
    yoke_close(engine);
}

static void nothing_is_loaded_for_a_loop_that_does_not_run(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(NO_CAP);
    yoke_step *never;
    add_lone_field(engine, "u", 100);
    OK(yoke_add_repeat(engine, 0, NULL, NULL, &never));
    OK(yoke_append(never, loop_on(engine, "one", "add", "u_set", "update u"), 1));
    OK(yoke_run(never));
    assert_moved("");
    yoke_close(engine);
}

static void a_plot_of_a_slice_fetches_only_that(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(NO_CAP);
    yoke_step *plot;
    OK(yoke_add_grid(engine, "plane", 2, (int64_t[]){10, 100}, NULL, NULL, NULL));
    add_field(engine, "u", "plane", YOKE_DOUBLE, 1, NULL);
    run_on(engine, "one", "add", "plane[1:]", "update u");
    run_on(engine, "cpu", "add", "plane[0]", "update u");
    OK(yoke_add_plot(engine, "u[7:9]", "within.png", NULL, NULL, &plot));
    OK(yoke_run(plot));
    assert_moved("one>host 1600");
    OK(yoke_add_plot(engine, "u[:2]", "across.png", NULL, NULL, &plot));
    OK(yoke_run(plot));
    assert_moved("one>host 800");
    yoke_close(engine);
}

static void a_copy_that_fits_nowhere_is_refused(void **state)
{
    (void)state;
    yoke_engine *engine = engine_without_cpu(NULL);
    yoke_step *copy;
    add_accelerator(engine, "one", 0, 150);
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){10}, NULL, NULL, NULL));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, (double[10]){1, 2});
    OK(yoke_add_copy(engine, "u[1:]", "u[:-1]", &copy));
    FAILS(yoke_run(copy), YOKE_NO_MEMORY, "needs 152 bytes, and 150 bytes are free");
    copy_part(engine, "u[:2]", "u[2:4]");
    assert_field("u", ((double[10]){1, 2, 1, 2}));
    yoke_close(engine);
}

enum {
    NODES = 1000,
    SPANS = 90
};

/* Each node has one holder, the device that changed it last, so the bytes can be counted here. */
struct holders {
    int of[NODES]; /* 0 is the host */
    double values[NODES], crossed;
};

static void hand_over(struct holders *holders, const struct part *span, int device)
{
    for (int64_t i = 0; i < span->count[2]; i++) {
        const int64_t node = part_node(span, i);
        holders->crossed += holders->of[node] != device ? 8 : 0;
        holders->of[node] = device;
        holders->values[node]++;
    }
}

static void areas_outlive_sweeps(void **state)
{
    (void)state;
    yoke_engine *engine = three_devices(NO_CAP);
    struct holders holders = {0};
    struct part spans[SPANS];
    yoke_step *loops[SPANS], *all;
    uint64_t seed = 7;
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){NODES}, NULL, NULL, NULL));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_sequence(engine, &all));
    for (int i = 0; i < SPANS; i++) {
        spans[i] = (struct part){{1, 1, NODES}, .count = {1, 1}};
        part_place(&spans[i], &seed, 2, 1 + random_below(&seed, 60), 1);
        loops[i] = loop_on(engine, i % 2 ? "one" : "two", "add", part_text("line", &spans[i], 1),
                           "update u");
        OK(yoke_append(all, loops[i], 1));
    }
    OK(yoke_prepare(all));
    for (int i = 0; i < SPANS; i++)
        OK(yoke_prepare(loops[i]));
    write_zeros(engine, "u");
    for (int launch = 0; launch < 2000; launch++) {
        const int64_t i = random_below(&seed, SPANS);
        OK(yoke_run(loops[i]));
        hand_over(&holders, &spans[i], 1 + (int)i % 2);
        if (launch % 500 == 0)
            engine->memory.areas.bytes = INT32_MAX; /* as if there were many */
    }
    moves(engine);
    for (int row = 0; row < LENGTH(bytes_seen); row++)
        holders.crossed -= bytes_seen[row];
    assert_near(holders.crossed, 0, 0);
    assert_field("u", holders.values);
    assert_true(engine->memory.areas.sweeps >= 2);
    yoke_close(engine);
}

/* The steps are not given as a constant, which would make other kernels for each count. */
static json_t *run_airfoil(int steps)
{
    write_text("mixed.cfg",
               text("devices = { cpu = { threads = 1; }; gpu = {}; };\n"
                    "schedule = { rules = ({ loops = [\"wall\", \"farfield\"]; on = \"cpu\"; },\n"
                    "                      { loops = \"*\"; on = \"gpu\"; }); };\n"
                    "program = (\"free_stream\", \"start\", { repeat = %d; do = (\"keep\",\n"
                    "  { repeat = 2; do = (\"radius\", \"flux\", \"wall\", \"farfield\",\n"
                    "                      \"advance\"); }); });",
                    steps));
    assert_prints(RUN_YOKE("run", SOURCE_FOLDER "/examples/airfoil/case.cfg", "mixed.cfg", "--set",
                           text("devices.gpu.plugin=\"%s\"", accelerator_plugin(0)), "--report",
                           "report.json"),
                  "");
    return json_load_file("report.json", 0, NULL);
}

/* NULL stands for any memory. */
static double bytes_in(const json_t *report, const char *from, const char *to)
{
    const json_t *rows = json_object_get(report, "transfers");
    double sum = 0, bytes;
    for (size_t i = 0; i < json_array_size(rows); i++) {
        const char *source_name, *target_name;
        assert_int_equal(json_unpack(json_array_get(rows, i), "{ss ss sf}", "from", &source_name,
                                     "to", &target_name, "bytes", &bytes),
                         0);
        if (!from || (strcmp(from, source_name) == 0 && strcmp(to, target_name) == 0))
            sum += bytes;
    }
    return sum;
}

/* Twice a step, `wall` takes q and res of 20 cells, and `farfield` those and adt of 118 (its 120
 * faces meet at two corners). Only res goes back. */
static void airfoil_moves_only_its_boundary_cells(void **state)
{
    (void)state;
    const double down = 2 * 8 * (20 * (4 + 4) + 118 * (4 + 4 + 1)), up = 2 * 8 * (20 + 118) * 4;
    json_t *shorter = run_airfoil(2), *longer = run_airfoil(5);
    assert_near(bytes_in(longer, "gpu", "cpu") - bytes_in(shorter, "gpu", "cpu"), 3 * down, 0);
    assert_near(bytes_in(longer, "cpu", "gpu") - bytes_in(shorter, "cpu", "gpu"), 3 * up, 0);
    assert_near(bytes_in(longer, NULL, NULL) - bytes_in(shorter, NULL, NULL), 3 * (down + up), 0);
    json_decref(shorter);
    json_decref(longer);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_what_a_slice_lacks_moves_and_nothing_twice),
        cmocka_unit_test(nothing_moves_for_what_is_only_overwritten),
        cmocka_unit_test(one_value_for_all_crosses_no_link),
        cmocka_unit_test(a_swap_moves_nothing_and_a_copy_runs_where_its_source_is),
        cmocka_unit_test(a_stencil_fetches_its_own_shape),
        cmocka_unit_test(a_map_fetches_the_rows_and_targets_of_the_marked_elements),
        cmocka_unit_test(only_inc_needs_the_old_value_of_a_global),
        cmocka_unit_test(the_least_recently_used_field_is_evicted),
        cmocka_unit_test(eviction_brings_back_only_what_changed),
        cmocka_unit_test(a_loop_that_cannot_fit_fails_at_once_and_harms_nothing),
        cmocka_unit_test(a_loop_that_cannot_fit_goes_to_the_next_device_of_its_rule),
        cmocka_unit_test(nothing_is_loaded_for_a_loop_that_does_not_run),
        SCRATCH_TEST(a_plot_of_a_slice_fetches_only_that),
        cmocka_unit_test(a_copy_that_fits_nowhere_is_refused),
        cmocka_unit_test(areas_outlive_sweeps),
        SCRATCH_TEST(airfoil_moves_only_its_boundary_cells),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
