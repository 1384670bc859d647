/* Reductions to globals, and the arithmetic that kernels run under. */
#include <fenv.h>
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "tests/support/engine.h"

static const char tally[] = "void tally(const long *i, T *added, T *total, T *low, T *high) {\n"
                            "    *added += 2; *total = *i; *low = *high = *i - 500; }";

static yoke_engine *run_tally(yoke_type type, int64_t size, int threads)
{
    yoke_engine *engine = engine_with(threads, tally);
    OK(yoke_add_type(engine, "T", type));
    OK(yoke_add_set(engine, "all", size));
    for (int i = 0; i < 4; i++)
        add_global(engine, (const char *[]){"added", "total", "low", "high"}[i], type, 1, 7);
    run_loop(engine, "tally", "all", "index, inc added, sum total, min low, max high");
    return engine;
}

static void every_type_reduces_for_any_size_and_threads(void **state)
{
    (void)state;
    static const int sizes[] = {1, 15, 16, 33, 1000, 4099};
    for (yoke_type type = YOKE_DOUBLE; type <= YOKE_LONG; type++)
        for (int i = 0; i < LENGTH(sizes); i++) {
            const double size = sizes[i];
            yoke_engine *engine = run_tally(type, sizes[i], 1 + i);
            assert_near(read_number(engine, "added"), 7 + 2 * size, 0);
            assert_near(read_number(engine, "total"), size * (size - 1) / 2, 0);
            assert_near(read_number(engine, "low"), -500, 0);
            assert_near(read_number(engine, "high"), size - 501, 0);
            yoke_close(engine);
        }
}

static void no_elements_give_the_identity(void **state)
{
    (void)state;
    static const double greatest[] = {INFINITY, INFINITY, INT32_MAX, 0x1p63};
    static const double least[] = {-INFINITY, -INFINITY, INT32_MIN, -0x1p63};
    for (yoke_type type = YOKE_DOUBLE; type <= YOKE_LONG; type++) {
        yoke_engine *engine = run_tally(type, 0, 2);
        assert_near(read_number(engine, "added"), 7, 0);
        assert_near(read_number(engine, "total"), 0, 0);
        assert_false(signbit(read_number(engine, "total")));
        assert_near(read_number(engine, "low"), greatest[type], 0);
        assert_near(read_number(engine, "high"), least[type], 0);
        yoke_close(engine);
    }
}

static void a_nan_anywhere_survives(void **state)
{
    (void)state;
    yoke_engine *engine =
        engine_with(3, "void spoil(const long *i, const long *bad, double *low, float *high) {\n"
                       "    *low = *high = *i == *bad ? NAN : *i; }");
    yoke_field *bad;
    yoke_step *spoil;
    OK(yoke_add_set(engine, "all", 201));
    OK(yoke_add_global(engine, "bad", YOKE_LONG, 1, &bad));
    add_global(engine, "low", YOKE_DOUBLE, 1, 0);
    add_global(engine, "high", YOKE_FLOAT, 1, 0);
    OK(yoke_add_loop(engine, "spoil", "all", NULL, "index, read bad, min low, max high", &spoil));
    for (int64_t place = 0; place <= 201; place++) {
        OK(yoke_write(bad, YOKE_LONG, 1, &place));
        OK(yoke_run(spoil));
        assert_field("low", ((double[]){place < 201 ? NAN : 0}));
        assert_field("high", ((double[]){place < 201 ? NAN : 200}));
    }
    yoke_close(engine);
}

static void a_histogram_and_a_global_named_twice_add_up(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(3, "void bin(const long *i, int bins[100], long *a, long *b) "
                                         "{ bins[*i % 100]++; *a = 1; *b = 2; }");
    double expected[100];
    for (int bin = 0; bin < 100; bin++)
        expected[bin] = bin < 34 ? 13 : 12;
    OK(yoke_add_set(engine, "all", 1234));
    add_global(engine, "bins", YOKE_INT, 100, 5);
    add_global(engine, "count", YOKE_LONG, 1, 5);
    run_loop(engine, "bin", "all", "index, sum bins, sum count, sum count");
    assert_field("bins", expected);
    assert_near(read_number(engine, "count"), 3 * 1234, 0);
    yoke_close(engine);
}

static void one_kernel_can_sum_in_one_loop_and_inc_in_another(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, "void count(double *g) { *g = 1; }");
    yoke_step *again;
    OK(yoke_add_set(engine, "all", 10));
    add_global(engine, "a", YOKE_DOUBLE, 1, 100);
    add_global(engine, "b", YOKE_DOUBLE, 1, 100);
    run_loop(engine, "count", "all", "sum a");
    OK(yoke_add_loop(engine, "again", "all", "count", "inc b", &again));
    OK(yoke_run(again));
    assert_near(read_number(engine, "a"), 10, 0);
    assert_near(read_number(engine, "b"), 110, 0);
    yoke_close(engine);
}

/* On several ranks, the use of `old` brings in every pending total. */
static void a_loop_may_reduce_into_one_global_and_use_anothers_total(void **state)
{
    (void)state;
    static const char *const modes[] = {"inc", "sum", "min", "max"};
    static const double totals[] = {100 + 55, 55, 1, 10};
    yoke_engine *engine = engine_with(
        1, "void count(const long *i, double *g) { *g = *i + 1; }\n"
           "void read_old(const long *i, double *g, const double *old) {\n"
           "    *g = (*i + 1) * *old / 10; }\n"
           "void inc_old(const long *i, double *g, double *old) { *g = *i + 1; *old = 2; }");
    OK(yoke_add_set(engine, "all", 10));
    add_global(engine, "old", YOKE_DOUBLE, 1, 0);
    yoke_step *count, *use_old;
    OK(yoke_add_loop(engine, "count", "all", NULL, "index, max old", &count));
    for (int i = 0; i < 2 * LENGTH(modes); i++) {
        const char *use = i % 2 ? "inc" : "read", *name = text("new%d", i);
        const char *args = text("index, %s %s, %s old", modes[i / 2], name, use);
        add_global(engine, name, YOKE_DOUBLE, 1, 100);
        OK(yoke_add_loop(engine, name, "all", text("%s_old", use), args, &use_old));
        OK(yoke_run(count));
        OK(yoke_run(use_old));
        assert_near(read_number(engine, name), totals[i / 2], 0);
        assert_near(read_number(engine, "old"), i % 2 ? 30 : 10, 0);
    }
    yoke_close(engine);
}

/* Summed in floats, this would stick at 2^24. */
static void a_float_sum_keeps_its_small_terms(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(
        1, "void count(const long *i, float *total) { *total = *i < 32 ? 0x1p24f : 1; }");
    OK(yoke_add_set(engine, "all", 32 + 6400));
    add_global(engine, "total", YOKE_FLOAT, 1, 0);
    run_loop(engine, "count", "all", "index, sum total");
    assert_near(read_number(engine, "total"), 0x1p29 + 6400, 0);
    yoke_close(engine);
}

/* No part of the total is rounded to a float, which could not even hold some of them. */
static void a_float_total_is_rounded_once(void **state)
{
    (void)state;
    yoke_engine *engine =
        engine_with(1, "void add(const float *u, float *a, float *b) { *a = *b = *u; }");
    OK(yoke_add_set(engine, "all", 6));
    add_field(engine, "fine", "all", YOKE_FLOAT, 1, (double[]){1e8, 1, 1e8, 1, -2e8, 1});
    add_field(engine, "vast", "all", YOKE_FLOAT, 1, (double[]){3e38, 3e38, 0, 0, -3e38, -3e38});
    add_global(engine, "sum", YOKE_FLOAT, 1, 0);
    add_global(engine, "added", YOKE_FLOAT, 1, 10);
    run_loop(engine, "add", "all", "read fine, sum sum, inc added");
    assert_near(read_number(engine, "sum"), 3, 0);
    assert_near(read_number(engine, "added"), 13, 0);
    yoke_step *vast;
    OK(yoke_add_loop(engine, "vast", "all", "add", "read vast, sum sum, max added", &vast));
    OK(yoke_run(vast));
    assert_near(read_number(engine, "sum"), 0, 0);
    assert_near(read_number(engine, "added"), 3e38F, 0);
    yoke_close(engine);
}

static void a_loop_without_over_runs_once(void **state)
{
    (void)state;
    yoke_engine *engine =
        engine_with(3, "void once(const int *a, double b[2], float *c, long *d) {\n"
                       "    b[0] = *a; b[1] = -*a; *c *= 2; *d += 5; }");
    add_global(engine, "a", YOKE_INT, 1, 3);
    add_global(engine, "b", YOKE_DOUBLE, 2, 0);
    add_global(engine, "c", YOKE_FLOAT, 1, 1.25);
    add_global(engine, "d", YOKE_LONG, 1, 1);
    run_loop(engine, "once", NULL, "read a, write b, update c, inc d");
    assert_field("b", ((double[]){3, -3}));
    assert_near(read_number(engine, "c"), 2.5, 0);
    assert_near(read_number(engine, "d"), 6, 0);
    yoke_close(engine);
}

static double halve_the_least_normal(const char *setting)
{
    yoke_engine *engine =
        engine_with(2, "void halve(const double *x, double *half) { *half = *x / 2; }");
    OK(yoke_configure(engine, setting));
    OK(yoke_add_set(engine, "all", 1000));
    add_global(engine, "x", YOKE_DOUBLE, 1, DBL_MIN);
    add_global(engine, "half", YOKE_DOUBLE, 1, 0);
    run_loop(engine, "halve", "all", "read x, max half");
    const double half = read_number(engine, "half");
    yoke_close(engine);
    return half;
}

static void denormals_are_flushed_or_kept_and_the_caller_is_left_alone(void **state)
{
    (void)state;
    fesetround(FE_UPWARD);
    const double flushed = halve_the_least_normal("denormals=flush");
    const double kept = halve_the_least_normal("denormals=keep");
    const int rounding = fegetround();
    fesetround(FE_TONEAREST);
    volatile double least = DBL_MIN;
    assert_int_equal(rounding, FE_UPWARD);
    assert_true(least / 2 > 0);
    assert_near(kept, 0x1p-1023, 0);
    if (getenv("YOKE_TEST_GPU")) {
        print_message("skipped: a GPU never flushes doubles\n");
        skip();
    }
    assert_near(flushed, 0, 0);
}

static void fmin_and_fmax_pass_over_a_nan(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, "#include <math.h>\n"
                                         "void bound(const double v[2], double out[2]) { out[0] = "
                                         "fmin(v[0], v[1]); out[1] = fmaxf(v[0], v[1]); }");
    OK(yoke_add_set(engine, "all", 5));
    add_field(engine, "v", "all", YOKE_DOUBLE, 2, (double[]){1, 2, NAN, 3, 4, NAN, NAN, NAN, 6, 5});
    add_field(engine, "out", "all", YOKE_DOUBLE, 2, NULL);
    run_loop(engine, "bound", "all", "read v, write out");
    assert_field("out", ((double[]){1, 2, 3, 3, 4, 4, NAN, NAN, 5, 6}));
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_type_reduces_for_any_size_and_threads),
        cmocka_unit_test(no_elements_give_the_identity),
        cmocka_unit_test(a_nan_anywhere_survives),
        cmocka_unit_test(a_histogram_and_a_global_named_twice_add_up),
        cmocka_unit_test(one_kernel_can_sum_in_one_loop_and_inc_in_another),
        cmocka_unit_test(a_loop_may_reduce_into_one_global_and_use_anothers_total),
        cmocka_unit_test(a_float_sum_keeps_its_small_terms),
        cmocka_unit_test(a_float_total_is_rounded_once),
        cmocka_unit_test(a_loop_without_over_runs_once),
        cmocka_unit_test(denormals_are_flushed_or_kept_and_the_caller_is_left_alone),
        cmocka_unit_test(fmin_and_fmax_pass_over_a_nan),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
