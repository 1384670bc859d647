/* What only a real GPU can show. */
#include <float.h>
#include <stdlib.h>

#include "tests/support/examples.h"
#include "tests/support/gpu.h"

static void check_past_32_bits(int axes, const int64_t shape[2], int dim)
{
    yoke_engine *engine = gpu_engine(
        "",
        text(
            "void mark(const long *i, int u[]) { for (int c = 0; c < %d; c++) u[c] = i[0] %% 7; }\n"
            "void add(const int u[], long *sum) { for (int c = 0; c < %d; c++) *sum += u[c]; }",
            dim, dim));
    yoke_step *mark;
    OK(axes ? yoke_add_grid(engine, "g", axes, shape, NULL, NULL, NULL)
            : yoke_add_set(engine, "g", shape[0]));
    add_field(engine, "u", "g", YOKE_INT, dim, NULL);
    add_global(engine, "sum", YOKE_LONG, 1, 0);
    OK(yoke_add_loop(engine, "mark", "g", NULL, "index, write u", &mark));
    if (yoke_prepare(mark) == YOKE_NO_MEMORY) {
        print_message("skipped: %s\n", yoke_message(engine));
        yoke_close(engine);
        skip();
    }
    OK(yoke_run(mark));
    run_loop(engine, "add", "g", "read u, sum sum");
    assert_near(read_number(engine, "sum"), 3.0 * (double)(shape[0] * shape[1] * dim), 0);
    yoke_close(engine);
}

static void offsets_may_pass_32_bits(void **state)
{
    (void)state;
    check_past_32_bits(2, (int64_t[]){70000, 62000}, 1);
    check_past_32_bits(0, (int64_t[]){4340000000, 1}, 1);
    check_past_32_bits(0, (int64_t[]){1400000000, 1}, 3);
}

static void many_threads_merge_into_few_targets(void **state)
{
    (void)state;
    enum {
        SIZE = 3000000
    };
    static int32_t targets[SIZE];
    for (int i = 0; i < SIZE; i++)
        targets[i] = i % 3;
    yoke_engine *engine =
        gpu_engine("", "void hit(const long *i, float *n, long *sum, double *low, int *high)\n"
                       "{ *n = 1; *sum = -*i; *low = -*i; *high = *i; }");
    OK(yoke_add_set(engine, "many", SIZE));
    OK(yoke_add_set(engine, "few", 3));
    OK(yoke_add_map(engine, "to", "many", "few", 1, YOKE_INT, SIZE, targets));
    add_field(engine, "n", "few", YOKE_FLOAT, 1, NULL);
    add_field(engine, "sum", "few", YOKE_LONG, 1, NULL);
    add_field(engine, "low", "few", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "high", "few", YOKE_INT, 1, NULL);
    run_loop(engine, "hit", "many", "index, inc n[to], inc sum[to], min low[to], max high[to]");
    const double sum = -3 * (1e6 * (1e6 - 1) / 2);
    assert_field("n", ((double[]){1e6, 1e6, 1e6}));
    assert_field("sum", ((double[]){sum, sum - 1e6, sum - 2e6}));
    assert_field("low", ((double[]){3 - SIZE, 2 - SIZE, 1 - SIZE}));
    assert_field("high", ((double[]){SIZE - 3, SIZE - 2, SIZE - 1}));
    yoke_close(engine);
}

static double add_half_the_least_normal(const char *setting)
{
    yoke_engine *engine =
        gpu_engine("", "void halve(const float *x, float *half) { *half = *x / 2; }");
    OK(yoke_configure(engine, setting));
    OK(yoke_add_set(engine, "one", 1));
    OK(yoke_add_map(engine, "self", "one", "one", 1, YOKE_INT, 1, (int32_t[]){0}));
    add_global(engine, "x", YOKE_FLOAT, 1, FLT_MIN);
    add_field(engine, "half", "one", YOKE_FLOAT, 1, NULL);
    run_loop(engine, "halve", "one", "read x, inc half[self]");
    const double half = read_number(engine, "half");
    yoke_close(engine);
    return half;
}

static void denormal_floats_are_flushed_or_kept(void **state)
{
    (void)state;
    assert_near(add_half_the_least_normal("denormals=flush"), 0, 0);
    assert_near(add_half_the_least_normal("denormals=keep"), 0x1p-127, 0);
}

static void euler_converges(void **state)
{
    (void)state;
    check_example(RUN_YOKE("run", EXAMPLES "/euler/case.cfg", "--set", gpu_setting("")), "euler",
                  "case");
}

static void the_examples_are_right_with_graphs_and_without(void **state)
{
    (void)state;
    static const char *const examples[][2] = {
        {"airfoil", "case"}, {"wave", "double"}, {"cg", "case"}};
    for (int i = 0; i < 2 * LENGTH(examples); i++)
        check_example(RUN_YOKE("run", text(EXAMPLES "/%s/case.cfg", examples[i / 2][0]), "--set",
                               gpu_setting(i % 2 ? "graphs = true;" : "graphs = false;")),
                      examples[i / 2][0], examples[i / 2][1]);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(offsets_may_pass_32_bits),
        cmocka_unit_test(many_threads_merge_into_few_targets),
        cmocka_unit_test(denormal_floats_are_flushed_or_kept),
        SCRATCH_TEST(euler_converges),
        SCRATCH_TEST(the_examples_are_right_with_graphs_and_without),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
