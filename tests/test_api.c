/* Declarations that are refused, and what an engine allows after its first run. */
#include <pthread.h>

#include "tests/support/engine.h"

static yoke_engine *small_model(const char *source)
{
    yoke_engine *engine = engine_with(2, source);
    OK(yoke_add_set(engine, "nodes", 4));
    OK(yoke_add_set(engine, "edges", 3));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 6,
                    (int32_t[]){2, 0, 0, 3, 3, 1}));
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){5}, NULL, NULL, NULL));
    OK(yoke_add_points(engine, "ears", "line", 1, (double[]){1.5}));
    add_field(engine, "degree", "nodes", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "weight", "edges", YOKE_DOUBLE, 1, (double[]){1, 2, 4});
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, (double[]){1, 2, 3, 4, 5});
    add_field(engine, "v", "line", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "tag", "line", YOKE_INT, 1, NULL);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    return engine;
}

static void wrong_loops_are_refused_with_the_reason(void **state)
{
    (void)state;
    static const char *const cases[][3] = {
        {"edgse", "", "unknown set 'edgse'; did you mean 'edges'?"},
        {"edges", "read wieght", "did you mean 'weight'?"},
        {"edges", "weight", "unknown mode 'weight'"},
        {"edges", "read weight,", "expected a name at the end"},
        {"edges", "read weight extra", "expected nothing more at \"extra\""},
        {"edges", "read degree", "'degree' is on 'nodes', but the loop is over 'edges'"},
        {"edges", "read weight[ends]", "map 'ends' leads to 'nodes'"},
        {"nodes", "read degree[ends]", "map 'ends' leads from 'edges'"},
        {"edges", "read degree[ends:2]", "no slot 2"},
        {"edges", "read degree[ends", "expected ']'"},
        {"edges", "sum weight", "sum is for globals"},
        {"edges", "write total", "would race"},
        {"edges", "read total, inc total", "'total' is changed and appears twice"},
        {"edges", "min degree[ends:0], max degree[ends:1]",
         "'degree' is changed and appears twice"},
        {"edges", "update degree[ends]", "reaches element 0 of 'nodes' twice, from rows 0 and 1"},
        {"edges", "read weight[star 1]", "a stencil needs a loop over the grid"},
        {"line", "read u[star 1], write u", "appears twice"},
        {"line", "write u[box 1]", "can only be read"},
        {"line", "read u[box]", "a stencil needs a radius, as in [box 1]"},
        {"line", "read u[star 2000]", "radius is from 0 to 1024"},
        {"line[::0]", "", "step cannot be 0"},
        {"line[1, 2]", "", "too many indices"},
        {"line[99999999999999999999]", "", "64 bits"},
        {"ears", "write u", "can only read or inc"},
        {"ears", "read tag", "cannot be interpolated"},
        {NULL, "read u", "takes only globals"},
        {NULL, "index", "has no index"},
    };
    yoke_engine *engine = small_model(NULL);
    for (int i = 0; i < LENGTH(cases); i++) {
        REFUSED(yoke_add_loop(engine, "bad", cases[i][0], NULL, cases[i][1], NULL), cases[i][2]);
        assert_contains(yoke_message(engine), "loop 'bad': ");
    }
    OK(yoke_add_loop(engine, "bad", " edges ", NULL, "READ\tweight , Inc degree [ ends : 1 ]",
                     NULL));
    yoke_close(engine);
}

static void wrong_data_is_refused_and_changes_nothing(void **state)
{
    (void)state;
    yoke_engine *engine = small_model(NULL);
    yoke_field *tag;
    OK(yoke_find_field(engine, "tag", &tag));
    REFUSED(yoke_add_set(engine, "nodes", 1), "already a set named 'nodes'");
    REFUSED(yoke_add_set(engine, "a b", 1), "cannot name a set");
    REFUSED(yoke_add_set(engine, "s", -1), "not -1");
    REFUSED(yoke_add_set(engine, NULL, 1), "yoke_add_set: a NULL argument");
    REFUSED(yoke_add_grid(engine, "g", 3, (int64_t[]){1 << 30, 1 << 30, 1 << 30}, NULL, NULL, NULL),
            "at most 2^46");
    REFUSED(yoke_add_grid(engine, "g", 1, (int64_t[]){3}, NULL, (double[]){0}, NULL),
            "positive spacing");
    REFUSED(yoke_add_map(engine, "m", "edges", "nodes", 1, YOKE_INT, 3, (int32_t[]){0, -1, 0}),
            "entry -1 in row 1");
    REFUSED(
        yoke_add_map(engine, "m", "edges", "nodes", 1, YOKE_LONG, 3, (int64_t[]){0, 0, 1L << 32}),
        "4294967296");
    REFUSED(yoke_add_map(engine, "m", "edges", "nodes", 1, YOKE_INT, 2, (int32_t[]){0, 0}),
            "has 3 entries");
    REFUSED(yoke_add_field(engine, "f", "nodes", YOKE_INT, 0, NULL), "a dim is from 1");
    REFUSED(yoke_add_field(engine, "f", "nodes", (yoke_type)9, 1, NULL), "not a yoke_type");
    REFUSED(yoke_write(tag, YOKE_DOUBLE, 4, (double[4]){0}), "has 5 values");
    REFUSED(yoke_write(tag, YOKE_DOUBLE, 5, (double[]){1, 2, 3, 4, 5.5}),
            "5.5 does not fit the type int");
    assert_field("tag", (double[5]){0});
    OK(yoke_add_map(engine, "m", "edges", "nodes", 1, YOKE_INT, 3, (int32_t[]){0, 1, 0}));
    assert_int_equal(yoke_run(NULL), YOKE_INVALID);
    yoke_close(engine);
}

static void too_little_memory_is_told_before_anything_is_allocated(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, "void set(double *u) { *u = 1; }");
    yoke_step *loop;
    OK(yoke_add_grid(engine, "huge", 3, (int64_t[]){30000, 30000, 30000}, NULL, NULL, NULL));
    add_field(engine, "u", "huge", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "set", "huge", NULL, "write u", &loop));
    FAILS(yoke_run(loop), YOKE_NO_MEMORY, "the largest field is 'u' on 'huge', with 216");
    yoke_close(engine);
}

static void later_loops_lay_the_data_out_again(void **state)
{
    (void)state;
    yoke_engine *engine =
        small_model("void twice(double *w) { *w *= 2; }\n"
                    "void spread(const double *w, double ends[2]) { ends[0] = ends[1] = *w; }\n"
                    "void near(const double *u, double *v) { *v = u[AT(1)]; }\n"
                    "void far(const double *u, double *v) { *v = 10 * u[AT(-3)]; }\n"
                    "void hear(const double *v, double *total) { *total = *v; }");
    yoke_step *twice, *near, *hear;
    OK(yoke_add_loop(engine, "twice", "edges", NULL, "update weight", &twice));
    OK(yoke_add_loop(engine, "near", "line", NULL, "read u[star 1], inc v", &near));
    OK(yoke_add_loop(engine, "hear", "ears", NULL, "read v, inc total", &hear));
    for (int round = 0; round < 2; round++) {
        OK(yoke_run(twice));
        OK(yoke_run(near));
        OK(yoke_run(hear));
        if (round == 0) {
            run_loop(engine, "spread", "edges", "read weight, inc degree[ends]");
            run_loop(engine, "far", "line", "read u[star 3], inc v");
        }
    }
    assert_field("weight", ((double[]){4, 8, 16}));
    assert_field("degree", ((double[]){6, 8, 2, 12}));
    assert_field("v", ((double[]){4, 6, 8, 20, 20}));
    assert_near(read_number(engine, "total"), 3.5 + 7, 0);
    REFUSED(yoke_configure(engine, "denormals=keep"), "before the first run");
    yoke_close(engine);
}

static void the_report_counts_each_value_once(void **state)
{
    (void)state;
    yoke_engine *engine =
        small_model("void spread(const double *w, double *a, double *b) { *a = *b = *w; }\n"
                    "void near(const double *u, double *v) { *v = u[AT(1)]; }");
    run_loop(engine, "spread", "edges", "read weight, inc degree[ends:0], inc degree[ends:1]");
    run_loop(engine, "near", "line[:2]", "read u[star 1], write v");
    OK(yoke_wait(engine));
    const yoke_loop_report *spread = yoke_get_loop_report(engine, 0);
    assert_string_equal(spread->name, "spread");
    assert_string_equal(spread->device, "cpu");
    assert_int_equal(spread->calls, 1);
    assert_near(spread->bytes, 3 * 8 + 6 * 4 + 2 * 4 * 8, 0);
    assert_near(yoke_get_loop_report(engine, 1)->bytes, 3 * 8 + 2 * 8, 0);
    assert_null(yoke_get_loop_report(engine, 2));
    yoke_close(engine);
}

static void *run_and_wait(void *step)
{
    return yoke_run(step) == YOKE_OK ? step : NULL;
}

static void two_engines_run_side_by_side(void **state)
{
    (void)state;
    yoke_engine *engines[2];
    pthread_t threads[2];
    for (int i = 0; i < 2; i++) {
        yoke_engine *engine = engines[i] =
            engine_with(2, text("void add(long *n) { *n = %d; }", i + 1));
        yoke_step *repeat, *loop;
        OK(yoke_add_set(engine, "all", 100));
        add_global(engine, "n", YOKE_LONG, 1, 0);
        OK(yoke_add_loop(engine, "add", "all", NULL, "inc n", &loop));
        OK(yoke_add_repeat(engine, 1000, NULL, NULL, &repeat));
        OK(yoke_append(repeat, loop, 1));
        assert_int_equal(pthread_create(&threads[i], NULL, run_and_wait, repeat), 0);
    }
    for (int i = 0; i < 2; i++) {
        void *result;
        pthread_join(threads[i], &result);
        assert_non_null(result);
        assert_near(read_number(engines[i], "n"), 100000 * (i + 1), 0);
        yoke_close(engines[i]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(wrong_loops_are_refused_with_the_reason),
        cmocka_unit_test(wrong_data_is_refused_and_changes_nothing),
        cmocka_unit_test(too_little_memory_is_told_before_anything_is_allocated),
        cmocka_unit_test(later_loops_lay_the_data_out_again),
        cmocka_unit_test(the_report_counts_each_value_once),
        cmocka_unit_test(two_engines_run_side_by_side),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
