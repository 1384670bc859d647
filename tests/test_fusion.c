#include <math.h>

#include "tests/support/machine.h"

enum {
    SIZE = 37
};

static const char source[] =
    "#include <math.h>\n"
    "void number(const long *i, double *a, int *n) { *a = *i, *n = 2147483647; }\n"
    "void raise_(double *a, int *n, double *sum) { *a = 2, *n = 1, *sum = 1; }\n"
    "void cap(const long *i, double *a) { *a = *i == 3 ? NAN : 10; }\n"
    "void twice(const double *a, double *b) { *b += 2 * *a; }\n"
    "void give(const double *a, double b[2]) { b[0] = *a, b[1] = 1; }\n"
    "void left(const double *a, double *b) { *b = a[AT(-1)]; }\n"
    "void total(const double *a, double *sum) { *sum = *a; }\n"
    "void less(const double *sum, double *a) { *a -= *sum; }\n";

static yoke_engine *open_engine(const char *fusion, const char *more_source)
{
    yoke_engine *engine = engine_with(2, text("%s%s", source, more_source));
    double counted[SIZE];
    for (int i = 0; i < SIZE; i++)
        counted[i] = i;
    OK(yoke_configure(engine, text("optimise.fusion=%s", fusion)));
    OK(yoke_add_grid(engine, "line", 1, &(int64_t){SIZE}, NULL, NULL, NULL));
    add_field(engine, "a", "line", YOKE_DOUBLE, 1, counted);
    add_field(engine, "b", "line", YOKE_DOUBLE, 1, counted);
    add_field(engine, "n", "line", YOKE_INT, 1, NULL);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    return engine;
}

/* Each is a kernel, its `over` and its args. */
static void run_all(yoke_engine *engine, int count, const char *const loops[][3])
{
    yoke_step *all, *loop;
    OK(yoke_add_sequence(engine, &all));
    for (int i = 0; i < count; i++) {
        OK(yoke_add_loop(engine, text("loop%d", i), loops[i][1], loops[i][0], loops[i][2], &loop));
        OK(yoke_append(all, loop, 1));
    }
    OK(yoke_run(all));
    OK(yoke_wait(engine));
}

static int64_t fused_calls(const yoke_engine *engine, int row)
{
    return yoke_get_loop_report(engine, row)->fused_calls;
}

/* `twice` adds to a value that it only writes, which starts at zero as it does alone. */
static void each_member_sees_its_arguments_as_it_would_alone(void **state)
{
    (void)state;
    static const char *const loops[][3] = {{"number", "line", "index, write a, write n"},
                                           {"raise_", "line", "inc a, inc n, sum sum"},
                                           {"cap", "line", "index, min a"}};
    static const char *const rewrite[][3] = {{"twice", "line", "read b, update a"},
                                             {"twice", "line", "read a, write b"}};
    double a[SIZE], n[SIZE];
    yoke_engine *engine = open_engine("always", "");
    run_all(engine, 3, loops);
    for (int i = 0; i < SIZE; i++) {
        a[i] = i == 3 ? NAN : i < 8 ? i + 2 : 10;
        n[i] = INT32_MIN;
    }
    assert_field("a", a);
    assert_field("n", n);
    assert_near(read_number(engine, "sum"), SIZE, 0);
    assert_int_equal(fused_calls(engine, 0) + fused_calls(engine, 1) + fused_calls(engine, 2), 3);
    yoke_close(engine);

    engine = open_engine("always", "");
    run_all(engine, 2, rewrite);
    for (int i = 0; i < SIZE; i++)
        a[i] = 6 * i;
    assert_field("b", a);
    assert_int_equal(fused_calls(engine, 1), 1);
    yoke_close(engine);
}

static void loops_that_meet_in_other_elements_or_a_total_stay_apart(void **state)
{
    (void)state;
    static const char *const loops[][3] = {{"twice", "line", "read b, update a"},
                                           {"left", "line", "read a[star 1], write b"},
                                           {"twice", "line[1:]", "read b, update a"},
                                           {"total", "line", "read b, sum sum"},
                                           {"less", "line", "read sum, update a"}};
    yoke_engine *engine = open_engine("always", "");
    double a[SIZE];
    run_all(engine, LENGTH(loops), loops);
    for (int i = 0; i < SIZE; i++)
        a[i] = (i ? 3 * i + 6 * (i - 1) : 0) - 3.0 * (SIZE - 1) * (SIZE - 2) / 2;
    assert_field("a", a);
    for (int row = 0; row < LENGTH(loops); row++)
        assert_int_equal(fused_calls(engine, row), 0);
    yoke_close(engine);
}

static void increments_through_a_map_fuse(void **state)
{
    (void)state;
    static const char *const loops[][3] = {{"give", "links", "read w, inc b[ends]"},
                                           {"give", "links", "read w, inc b[ends]"}};
    yoke_engine *engine = open_engine("always", "");
    double b[SIZE];
    OK(yoke_add_set(engine, "links", 3));
    OK(yoke_add_map(engine, "ends", "links", "line", 2, YOKE_INT, 6,
                    (int32_t[]){0, 1, 1, 0, 0, 5}));
    add_field(engine, "w", "links", YOKE_DOUBLE, 1, (double[]){10, 20, 40});
    run_all(engine, 2, loops);
    for (int i = 0; i < SIZE; i++)
        b[i] = i + 2 * (i == 0 ? 51 : i == 1 ? 21 : i == 5);
    assert_field("b", b);
    assert_int_equal(fused_calls(engine, 1), 1);
    yoke_close(engine);
}

/* Two threads are taken to move 10 GB/s, so a call counts as 1.6 ms and the 157th repays it. */
static void separate_runs_are_fused_once_they_have_done_enough_work(void **state)
{
    (void)state;
    yoke_engine *engine = open_engine("true", "");
    yoke_step *first, *second;
    OK(yoke_add_set(engine, "many", 500000));
    add_field(engine, "x", "many", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "y", "many", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "less", "many", NULL, "read sum, update x", &first));
    OK(yoke_add_loop(engine, "twice", "many", NULL, "read x, update y", &second));
    add_global(engine, "found", YOKE_DOUBLE, 1, 0);
    yoke_field *field;
    OK(yoke_find_field(engine, "sum", &field));
    OK(yoke_fill(field, YOKE_DOUBLE, 1, &(double){1}));
    for (int pass = 1; pass <= 250; pass++) {
        OK(yoke_run(first));
        OK(yoke_run(second));
    }
    run_loop(engine, "total", "many", "read y, max found");
    assert_near(read_number(engine, "found"), -250 * 251, 0);
    assert_in_range(fused_calls(engine, 0), 40, 250 - 157);
    assert_true(yoke_get_loop_report(engine, 1)->seconds > 0);
    yoke_close(engine);
}

static void a_group_that_does_not_compile_runs_unfused_with_a_warning(void **state)
{
    (void)state;
    static const char *const loops[][3] = {{"twice", "line", "read a, write b"},
                                           {"total", "line", "read b, sum sum"}};
    char warnings[WARNINGS_SIZE] = "";
    yoke_engine *engine = open_engine("always", "#define yoke_own1 }\n");
    keep_warnings(engine, warnings);
    run_all(engine, 2, loops);
    assert_near(read_number(engine, "sum"), SIZE * (SIZE - 1), 0);
    assert_int_equal(fused_calls(engine, 0), 0);
    assert_contains(warnings, "loops run unfused");
    assert_contains(warnings, "loop0+loop1");
    yoke_close(engine);
}

/* The user's `measure` has the name and the parameters of the kernel behind yoke_sum. */
static void the_engines_own_loops_stay_apart_from_the_users(void **state)
{
    (void)state;
    yoke_engine *engine = open_engine("always", "void measure(const double *a, double *b) {}\n");
    yoke_step *loop;
    yoke_field *b;
    OK(yoke_add_loop(engine, "twice", "line", NULL, "read a, update b", &loop));
    OK(yoke_find_field(engine, "b", &b));
    for (int pass = 1; pass <= 3; pass++) {
        double sum;
        OK(yoke_run(loop));
        OK(yoke_sum(b, YOKE_DOUBLE, 1, &sum));
        assert_near(sum, (1 + 2 * pass) * SIZE * (SIZE - 1) / 2.0, 0);
    }
    yoke_close(engine);
}

static void loops_are_not_fused_across_an_edit_of_a_header(void **state)
{
    (void)state;
    char warnings[WARNINGS_SIZE] = "";
    yoke_step *loops[2];
    write_text("step.h", "#define STEP 1\n");
    yoke_engine *engine = open_engine(
        "always", "#include \"step.h\"\nvoid add(const double *a, double *sum) { *sum = STEP; }\n"
                  "void clear(double *b) { *b = 0; }\n");
    keep_warnings(engine, warnings);
    OK(yoke_add_loop(engine, "clear", "line", NULL, "write b", &loops[0]));
    OK(yoke_add_loop(engine, "add", "line", NULL, "read a, sum sum", &loops[1]));
    OK(yoke_prepare(loops[0]));
    OK(yoke_prepare(loops[1]));
    write_text("step.h", "#define STEP 2\n");
    OK(yoke_run(loops[0]));
    OK(yoke_run(loops[1]));
    assert_near(read_number(engine, "sum"), SIZE, 0);
    assert_contains(warnings, "a header or the compiler has changed since 'clear' was compiled");
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_member_sees_its_arguments_as_it_would_alone),
        cmocka_unit_test(loops_that_meet_in_other_elements_or_a_total_stay_apart),
        cmocka_unit_test(increments_through_a_map_fuse),
        cmocka_unit_test(separate_runs_are_fused_once_they_have_done_enough_work),
        cmocka_unit_test(a_group_that_does_not_compile_runs_unfused_with_a_warning),
        cmocka_unit_test(the_engines_own_loops_stay_apart_from_the_users),
        SCRATCH_TEST(loops_are_not_fused_across_an_edit_of_a_header),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
