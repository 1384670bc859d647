/* Loops shared between devices: their results, and that only the seam moves. */
#include "tests/support/machine.h"

#define SOURCE                                                                             \
    "void spread(const double *u, double *next) { *next = u[AT(-1, 0)] + u[AT(1, 0)]; }\n" \
    "void flow(const double q[2], double r[2], long *edges, float *sum, double *most)\n"   \
    "{ r[0] += q[1]; r[1] += q[0]; *edges += 1; *sum += (float)q[0]; *most = q[0]; }\n"    \
    "void renew(double *r, double *q) { *q = *r; *r = 0; }\n"

#define HALVES "split = { one = 0.5; two = 0.5; };"

enum {
    ROWS = 40,
    COLUMNS = 5,
    NODES = 64
};

static char warnings[WARNINGS_SIZE];

static yoke_engine *engine_split(const char *rule)
{
    yoke_engine *engine = engine_without_cpu(SOURCE);
    keep_warnings(engine, warnings);
    add_accelerator(engine, "one", 0, NO_CAP);
    add_accelerator(engine, "two", 1, NO_CAP);
    OK(yoke_configure(engine, text("schedule.rules=({ loops = \"*\"; %s })", rule)));
    return engine;
}

static double bytes_between(const yoke_engine *engine, const char *from, const char *to)
{
    const yoke_transfer_report *row;
    for (int i = 0; (row = yoke_get_transfer_report(engine, i)); i++)
        if (strcmp(row->from, from) == 0 && strcmp(row->to, to) == 0)
            return row->bytes;
    return 0;
}

/* Each row starts at its number, and becomes the sum of its neighbours. */
static void spread_rows(yoke_engine *engine, bool is_periodic, int passes)
{
    double rows[ROWS + 2] = {0}, values[ROWS * COLUMNS];
    yoke_step *loop, *swap, *repeat;
    for (int i = 0; i < ROWS * COLUMNS; i++)
        values[i] = rows[1 + i / COLUMNS] = (int)(i / COLUMNS);
    OK(yoke_add_grid(engine, "plate", 2, (int64_t[]){ROWS, COLUMNS}, (bool[]){is_periodic, false},
                     NULL, NULL));
    add_field(engine, "u", "plate", YOKE_DOUBLE, 1, values);
    add_field(engine, "next", "plate", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "spread", "plate", NULL, "read u[star 1], write next", &loop));
    OK(yoke_add_swap(engine, "u, next", &swap));
    OK(yoke_add_repeat(engine, passes, NULL, NULL, &repeat));
    OK(yoke_append(repeat, loop, 1));
    OK(yoke_append(repeat, swap, 1));
    OK(yoke_run(repeat));
    for (int pass = 0; pass < passes; pass++) {
        rows[0] = is_periodic ? rows[ROWS] : 0;
        rows[ROWS + 1] = is_periodic ? rows[1] : 0;
        for (int i = 0; i < ROWS * COLUMNS; i++)
            values[i] = rows[i / COLUMNS] + rows[i / COLUMNS + 2];
        for (int row = 0; row < ROWS; row++)
            rows[1 + row] = values[row * COLUMNS];
    }
    assert_field("u", values);
}

static void a_grid_moves_one_row_each_way_for_each_cut(void **state)
{
    (void)state;
    for (int is_periodic = 0; is_periodic <= 1; is_periodic++) {
        yoke_engine *engine = engine_split("split = { one = 3; two = 1; };");
        spread_rows(engine, is_periodic, 6);
        const double row = 8 * COLUMNS, cuts = 1 + is_periodic;
        assert_near(bytes_between(engine, "host", "one"), (30 + cuts) * row, 0);
        assert_near(bytes_between(engine, "host", "two"), (10 + cuts) * row, 0);
        assert_near(bytes_between(engine, "one", "two"), 5 * cuts * row, 0);
        assert_near(bytes_between(engine, "two", "one"), 5 * cuts * row, 0);
        assert_int_equal(yoke_get_loop_report(engine, 0)->calls, 6);
        assert_int_equal(yoke_get_loop_report(engine, 1)->calls, 6);
        yoke_close(engine);
    }
}

/* A chain of nodes. Summed in floats on each device, the ones would be lost beside 2^24. */
static yoke_step *add_chain(yoke_engine *engine, double *q)
{
    int32_t ends[NODES - 1][2];
    yoke_step *flow;
    for (int node = 0; node < NODES; node++)
        q[node] = node == 0 ? 0x1p24 : node == NODES - 2 ? -0x1p24 : 1;
    for (int edge = 0; edge < NODES - 1; edge++)
        memcpy(ends[edge], (int32_t[]){edge, edge + 1}, sizeof *ends);
    OK(yoke_add_set(engine, "nodes", NODES));
    OK(yoke_add_set(engine, "edges", NODES - 1));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 2L * (NODES - 1), ends));
    add_field(engine, "q", "nodes", YOKE_DOUBLE, 1, q);
    add_field(engine, "r", "nodes", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "edges_seen", YOKE_LONG, 1, 1000);
    add_global(engine, "sum", YOKE_FLOAT, 1, 5);
    add_global(engine, "most", YOKE_DOUBLE, 1, 1e30);
    OK(yoke_add_loop(engine, "flow", "edges", NULL,
                     "read q[ends], inc r[ends], inc edges_seen, sum sum, max most", &flow));
    OK(yoke_add_loop(engine, "renew", "nodes", NULL, "update r, write q", NULL));
    return flow;
}

static void an_edge_on_the_cut_adds_to_both_sides_and_counts_once(void **state)
{
    (void)state;
    static const char *const rules[] = {HALVES, "split = { one = 0.49; two = 0.51; };"};
    for (int i = 0; i < LENGTH(rules); i++) {
        yoke_engine *engine = engine_split(rules[i]);
        double q[NODES], r[NODES];
        yoke_step *flow = add_chain(engine, q);
        OK(yoke_run(flow));
        OK(yoke_run(flow));
        for (int node = 0; node < NODES; node++)
            r[node] = 2 * ((node > 0 ? q[node - 1] : 0) + (node + 1 < NODES ? q[node + 1] : 0));
        assert_field("r", r);
        assert_near(read_number(engine, "edges_seen"), 1000 + 2 * (NODES - 1), 0);
        assert_near(read_number(engine, "sum"), NODES - 3, 0);
        assert_near(read_number(engine, "most"), 0x1p24, 0);
        yoke_close(engine);
    }
}

static void a_mesh_moves_only_the_values_that_the_seam_reads(void **state)
{
    (void)state;
    yoke_engine *engine = engine_split(HALVES);
    double q[NODES];
    yoke_step *flow = add_chain(engine, q), *renew;
    OK(yoke_find_loop(engine, "renew", &renew));
    for (int pass = 0; pass < 10; pass++) {
        OK(yoke_run(flow));
        OK(yoke_run(renew));
    }
    OK(yoke_wait(engine));
    assert_near(bytes_between(engine, "one", "two"), 9 * 8, 0);
    assert_near(bytes_between(engine, "two", "one"), 9 * 8, 0);
    yoke_close(engine);
}

static void a_device_that_is_missing_or_too_small_leaves_its_share_to_the_others(void **state)
{
    (void)state;
    yoke_engine *engine = engine_split("split = { one = 0.2; two = 0.3; absent = 0.5; };");
    OK(yoke_configure(engine, "devices.absent={ plugin = \"abacus\"; optional = true; }"));
    OK(yoke_configure(engine, "devices.two.memory=100"));
    spread_rows(engine, false, 2);
    assert_contains(warnings, "loop 'spread' goes to 'one': too little memory on device 'two'");
    assert_null(yoke_get_loop_report(engine, 1));
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_grid_moves_one_row_each_way_for_each_cut),
        cmocka_unit_test(an_edge_on_the_cut_adds_to_both_sides_and_counts_once),
        cmocka_unit_test(a_mesh_moves_only_the_values_that_the_seam_reads),
        cmocka_unit_test(a_device_that_is_missing_or_too_small_leaves_its_share_to_the_others),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
