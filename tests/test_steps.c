/* Swaps, repeats and output. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/engine.h"

static void a_swap_rotates_its_fields(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    yoke_step *swap;
    OK(yoke_add_set(engine, "one", 1));
    for (int i = 0; i < 3; i++)
        add_field(engine, text("%c", 'a' + i), "one", YOKE_INT, 1, (double[]){i + 1});
    add_field(engine, "wide", "one", YOKE_INT, 2, NULL);
    OK(yoke_add_swap(engine, "a, b, c", &swap));
    OK(yoke_run(swap));
    assert_near(100 * read_number(engine, "a") + 10 * read_number(engine, "b") +
                    read_number(engine, "c"),
                231, 0);
    REFUSED(yoke_add_swap(engine, "a", &swap), "at least two");
    REFUSED(yoke_add_swap(engine, "a, b, a", &swap), "'a' is listed twice");
    REFUSED(yoke_add_swap(engine, "a, wide", &swap), "must agree in type and dim");
    yoke_close(engine);
}

static void keep_text(const char *given, void *kept)
{
    snprintf(kept, 256, "%s", given);
}

static void check_rising(double done, void *last)
{
    assert_true(done >= *(double *)last - 1e-12);
    *(double *)last = done;
}

static void every_counts_the_passes_of_the_nearest_repeat(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    yoke_step *outer, *inner, *group, *print;
    char printed[256] = "";
    double progress = 0;
    FILE *out = fmemopen(printed, sizeof printed, "w");
    OK(yoke_add_repeat(engine, 5, "i", NULL, &outer));
    OK(yoke_add_repeat(engine, 3, "j", NULL, &inner));
    OK(yoke_add_sequence(engine, &group));
    OK(yoke_add_print(engine, "i, j", out, &print));
    OK(yoke_append(group, print, 3));
    OK(yoke_append(inner, group, 1));
    OK(yoke_append(outer, inner, 2));
    REFUSED(yoke_append(group, outer, 1), "cannot hold itself");
    REFUSED(yoke_run(group), "'every' needs a repeat");
    yoke_on_progress(engine, check_rising, &progress);
    OK(yoke_run(outer));
    assert_string_equal(printed, "i=2 j=3\ni=4 j=3\n");
    assert_near(read_number(engine, "i"), 5, 0);
    assert_near(progress, 0.8, 1e-12);
    fclose(out);
    yoke_close(engine);
}

/* x goes 3, 2, 1, 0, -1 and then NaN. */
static yoke_status count_down(yoke_engine *engine, int64_t passes, const char *until)
{
    yoke_step *repeat, *loop;
    yoke_field *x;
    OK(yoke_find_field(engine, "x", &x));
    OK(yoke_fill(x, YOKE_INT, 1, &(int32_t){4}));
    OK(yoke_find_loop(engine, "down", &loop));
    YOKE_TRY(yoke_add_repeat(engine, passes, "pass", until, &repeat));
    OK(yoke_append(repeat, loop, 1));
    return yoke_run(repeat);
}

static void until_is_tested_after_each_pass(void **state)
{
    (void)state;
    static const struct {
        const char *until;
        int passes;
    } cases[] = {{"x < 1", 4}, {"x<=one", 3}, {"x > -5e0", 1}, {"pass >= x", 2}, {"0.5 > x", 4}};
    yoke_engine *engine = engine_with(1, "void down(double *x) { *x = *x < 0 ? NAN : *x - 1; }");
    char warning[256] = "";
    yoke_on_warning(engine, keep_text, warning);
    OK(yoke_add_constant(engine, "one", YOKE_INT, YOKE_SCALAR, &(int32_t){1}));
    add_global(engine, "x", YOKE_DOUBLE, 1, 0);
    OK(yoke_add_loop(engine, "down", NULL, NULL, "update x", NULL));
    for (int i = 0; i < LENGTH(cases); i++) {
        OK(count_down(engine, 4, cases[i].until));
        assert_near(read_number(engine, "pass"), cases[i].passes, 0);
    }
    assert_string_equal(warning, "");
    OK(count_down(engine, 2, "x < 0"));
    assert_contains(warning, "all 2 passes ran and \"x < 0\" never held: x is 2");
    FAILS(count_down(engine, 99, "x > 9"), YOKE_FAILED, "after pass 6: 'x' is NaN");
    REFUSED(count_down(engine, 1, "x == 1"), "expected <, <=, > or >=");
    yoke_close(engine);
}

static void printed_numbers_read_back_exactly(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    char printed[256] = "";
    FILE *out = fmemopen(printed, sizeof printed, "w");
    yoke_field *big;
    yoke_step *print;
    OK(yoke_add_set(engine, "two", 2));
    add_field(engine, "d", "two", YOKE_DOUBLE, 3,
              (double[]){0.1, 0.1 + 0.2, 1e300, -NAN, -INFINITY, 22});
    add_field(engine, "f", "two", YOKE_FLOAT, 1, (double[]){0.1, 16777216});
    OK(yoke_add_global(engine, "big", YOKE_LONG, 1, &big));
    OK(yoke_write(big, YOKE_LONG, 1, &(int64_t){INT64_MAX}));
    OK(yoke_add_print(engine, "d, f, big", out, &print));
    OK(yoke_run(print));
    assert_string_equal(
        printed,
        "d=0.1,0.30000000000000004,1e+300,nan,-inf,22 f=0.1,16777216 big=9223372036854775807\n");
    fclose(out);
    yoke_close(engine);
}

static void saved_fields_load_again_in_the_users_numbering(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(
        1,
        "void spread(const long *edge, double ends[2][2]) { ends[0][0] = *edge; ends[1][1] = 1; }");
    yoke_step *repeat, *save;
    yoke_field *loaded, *transposed;
    OK(yoke_add_set(engine, "nodes", 4));
    OK(yoke_add_set(engine, "edges", 3));
    OK(yoke_add_set(engine, "two", 2));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_INT, 6,
                    (int32_t[]){2, 0, 0, 3, 3, 1}));
    add_field(engine, "u", "nodes", YOKE_DOUBLE, 2, NULL);
    run_loop(engine, "spread", "edges", "index, inc u[ends]");
    OK(yoke_add_repeat(engine, 12, "step", NULL, &repeat));
    REFUSED(yoke_add_save(engine, "u", "u-{stp}.h5", &save), "did you mean 'step'?");
    OK(yoke_add_save(engine, "u, step", "out/{{u}}-{step:3}.h5", &save));
    OK(yoke_append(repeat, save, 6));
    OK(yoke_run(repeat));
    assert_int_equal(access("out/{u}-006.xdmf", R_OK), 0);
    OK(yoke_add_field(engine, "loaded", "nodes", YOKE_INT, 2, &loaded));
    OK(yoke_load(loaded, "out/{u}-012.h5:u"));
    assert_field("loaded", ((double[]){1, 1, 0, 1, 0, 0, 2, 1}));
    OK(yoke_add_field(engine, "transposed", "two", YOKE_DOUBLE, 4, &transposed));
    REFUSED(yoke_load(transposed, "out/{u}-012.h5:u"),
            "has the shape [4][2], but 'two' calls for [2][4]");
    yoke_close(engine);
}

static void a_plot_needs_two_axes_and_one_component(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, NULL);
    yoke_step *plot;
    char written[256] = "";
    yoke_on_output(engine, keep_text, written);
    OK(yoke_add_grid(engine, "g", 3, (int64_t[]){3, 4, 5}, NULL, NULL, NULL));
    OK(yoke_add_set(engine, "loose", 3));
    add_field(engine, "u", "g", YOKE_INT, 2, NULL);
    add_field(engine, "w", "loose", YOKE_INT, 1, NULL);
    REFUSED(yoke_add_plot(engine, "u:0", "u.png", NULL, NULL, &plot), "take a slice");
    REFUSED(yoke_add_plot(engine, "u[1]:2", "u.png", NULL, NULL, &plot), "a component from 0 to 1");
    REFUSED(yoke_add_plot(engine, "w", "u.png", NULL, NULL, &plot), "a picture needs a grid");
    REFUSED(yoke_add_plot(engine, "u[1]:1", "u.png", NULL, (double[]){1, 0}, &plot),
            "from low to high");
    OK(yoke_add_plot(engine, "u[::-1, 2]:1", "u.png", NULL, NULL, &plot));
    OK(yoke_run(plot));
    assert_string_equal(written, "u.png");
    assert_int_equal(access("u.png", R_OK), 0);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_swap_rotates_its_fields),
        cmocka_unit_test(every_counts_the_passes_of_the_nearest_repeat),
        cmocka_unit_test(until_is_tested_after_each_pass),
        cmocka_unit_test(printed_numbers_read_back_exactly),
        SCRATCH_TEST(saved_fields_load_again_in_the_users_numbering),
        SCRATCH_TEST(a_plot_needs_two_axes_and_one_component),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
