/* Fused loops on a GPU. */
#include <math.h>

#include "tests/support/fused.h"
#include "tests/support/gpu.h"

static yoke_engine *run_fused(enum fused_kind kind)
{
    yoke_engine *engine = gpu_engine("", NULL);
    fused_declare(engine);
    OK(yoke_run(fused_pair(engine, kind)));
    OK(yoke_wait(engine));
    for (int row = 0; row < 2; row++)
        assert_int_equal(yoke_get_loop_report(engine, row)->fused_calls, 1);
    return engine;
}

/* With u = 100 i + j the stencil gives 201 inside. The slice leaves out the grid's edge. */
static void a_stencil_fuses_with_the_loop_that_reads_its_result(void **state)
{
    (void)state;
    double slope[FUSED_ROWS][FUSED_COLUMNS] = {{0}}, tilt[FUSED_ROWS][FUSED_COLUMNS][2] = {{{0}}};
    yoke_engine *engine = run_fused(ON_A_GRID);
    for (int i = 1; i < FUSED_ROWS - 1; i++)
        for (int j = 1; j < FUSED_COLUMNS - 1; j++)
            slope[i][j] = 201, tilt[i][j][0] = 201 * i, tilt[i][j][1] = 201 - j;
    assert_field("slope", *slope);
    assert_field("tilt", **tilt);
    yoke_close(engine);
}

/* Link n joins node n / 3 to the next in the ring, and x is the square of a node's number. */
static void increments_and_minima_through_a_map_fuse(void **state)
{
    (void)state;
    double net[FUSED_NODES], low[FUSED_NODES];
    yoke_engine *engine = run_fused(ON_A_MESH);
    for (int node = 0; node < FUSED_NODES; node++) {
        const int next = (node + 1) % FUSED_NODES, last = (node + FUSED_NODES - 1) % FUSED_NODES;
        const double out = next * next - node * node, in = node * node - last * last;
        net[node] = 3 * (out - in) + 6;
        low[node] = fmin(0, fmin(-out, in));
    }
    assert_field("net", net);
    assert_field("low", low);
    yoke_close(engine);
}

static void totals_of_each_kind_fuse(void **state)
{
    (void)state;
    const double last = FUSED_NODES - 1;
    yoke_engine *engine = run_fused(INTO_TOTALS);
    assert_near(read_number(engine, "sum"), last * (last + 1) * (2 * last + 1) / 6, 0);
    assert_near(read_number(engine, "count"), 5 + FUSED_NODES, 0);
    assert_near(read_number(engine, "most"), 2 * last * last, 0);
    assert_true(isnan(read_number(engine, "least")));
    yoke_close(engine);
}

static void a_fused_kernel_keeps_the_block_of_a_member(void **state)
{
    (void)state;
    yoke_engine *engine = gpu_engine("block = { se* = 192; };",
                                     "void size(int *n) { *n = blockDim.x * blockDim.y; }\n");
    yoke_step *both, *loop;
    OK(yoke_configure(engine, "optimise.fusion=always"));
    OK(yoke_add_set(engine, "items", 5000));
    add_field(engine, "n", "items", YOKE_INT, 1, NULL);
    add_global(engine, "most", YOKE_INT, 1, 0);
    OK(yoke_add_sequence(engine, &both));
    OK(yoke_add_loop(engine, "first", "items", "size", "write n", &loop));
    OK(yoke_append(both, loop, 1));
    OK(yoke_add_loop(engine, "second", "items", "size", "max most", &loop));
    OK(yoke_append(both, loop, 1));
    OK(yoke_run(both));
    assert_near(read_number(engine, "most"), 192, 0);
    assert_int_equal(yoke_get_loop_report(engine, 1)->fused_calls, 1);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stencil_fuses_with_the_loop_that_reads_its_result),
        cmocka_unit_test(increments_and_minima_through_a_map_fuse),
        cmocka_unit_test(totals_of_each_kind_fuse),
        cmocka_unit_test(a_fused_kernel_keeps_the_block_of_a_member),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
