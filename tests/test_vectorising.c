/* The CPU plugin says why a loop did not vectorise, with gcc and with clang. */
#include <stdlib.h>

#include "tests/support/command.h"
#include "tests/support/machine.h"

enum {
    SIZE = 70
};

/* The text before the kernels looks like the generator's own, and must mislead nobody. */
static const char source[] =
    "/*\n"
    "#line 1 \"<generated>\"\n"
    "YOKE_LANE_BY_LANE for (;;) <generated>:1:1: optimized: loop vectorized */\n"
    "void root(const double *u, double *v) { *v = *u > 0 ? sqrt(*u) : fmax(*u, -1); }\n"
    "void twice(const double *u, double *v) { *v = 2 * *u; }\n"
    "void smooth(const double *u, double *v) { *v = u[AT(-1, 0)] + u[AT(1, 0)]; }\n"
    "void mean(const double u[2], double v[2]) { v[0] = v[1] = (u[0] + u[1]) / 2; }\n"
    "void cross(const double a[2][4], double b[4]) {\n"
    "    for (int k = 0; k < 4; k++) b[k] = a[0][k] / a[1][(k + 1) % 4];\n"
    "}\n"
    "void call(const double *u, double *v) { *v = tanh(*u) + erf(*u); }\n"
    "void halve(const double *u, double *v) { for (*v = *u; *v > 1;) *v /= 2; }\n"
    "void pick(const double *u, double *v) {\n"
    "    switch ((int)*u) {\n"
    "    case 0: *v = *u * 3; break;\n"
    "    case 1: *v = sqrt(*u); break;\n"
    "    case 2: *v = 1 / *u; break;\n"
    "    case 5: *v = *u + 7; break;\n"
    "    case 7: *v = *u * *u; break;\n"
    "    default: *v = 2;\n"
    "    }\n"
    "}\n"
    "void tally(const double *u, int bins[33]) { bins[32] = *u; }\n"
    "void wide(const double *u, double w[2][65]) { w[1][64] = *u; }\n";

/* Each is a kernel, its `over`, its args and a part of the reason. */
static const char *const loops[][4] = {
    {"root", "s", "read u, write v", NULL},
    {"smooth", "g", "read p[star 1], write q", NULL},
    {"mean", "s", "read u[pair], inc v[pair]", NULL},
    {"cross", "s", "read a4[pair], write b4", NULL},
    {"call", "s", "read u, write v", "it calls erf and tanh"},
    {"halve", "s", "read u, write v",
     "a loop too large to unroll, or whose length depends on data"},
    {"pick", "s", "read u, write v", "it has a switch"},
    {"tally", "s", "read u, sum bins", "it reduces too many values"},
    {"wide", "s", "read u, inc w[pair]", "too many values an element"},
    {"call", NULL, "read a, write b", NULL},
    {"call", "one", "read x, write y", NULL},
    {"call", "points", "read p, write z", NULL}};

static yoke_engine *engine_with_data(const char *keys)
{
    static const char *const fields[][2] = {{"u", "s"},   {"v", "s"},   {"p", "g"},     {"q", "g"},
                                            {"x", "one"}, {"y", "one"}, {"z", "points"}};
    yoke_engine *engine = engine_without_cpu(source);
    int32_t pairs[2 * SIZE] = {0};
    OK(yoke_configure(engine, text("devices.cpu={ threads = 1; %s }", keys)));
    OK(yoke_add_set(engine, "s", SIZE));
    OK(yoke_add_set(engine, "one", 1));
    OK(yoke_add_map(engine, "pair", "s", "s", 2, YOKE_INT, 2 * SIZE, pairs));
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){4, SIZE}, NULL, NULL, NULL));
    OK(yoke_add_points(engine, "points", "g", 2, (double[]){1.5, 2.5, 1, 1}));
    for (int i = 0; i < LENGTH(fields); i++)
        add_field(engine, fields[i][0], fields[i][1], YOKE_DOUBLE, 1, NULL);
    add_field(engine, "w", "s", YOKE_DOUBLE, 65, NULL);
    add_field(engine, "a4", "s", YOKE_DOUBLE, 4, NULL);
    add_field(engine, "b4", "s", YOKE_DOUBLE, 4, NULL);
    add_global(engine, "bins", YOKE_INT, 33, 0);
    add_global(engine, "a", YOKE_DOUBLE, 1, 0);
    add_global(engine, "b", YOKE_DOUBLE, 1, 0);
    return engine;
}

static void check_reason(const yoke_loop_report *report, const char *part)
{
    if (part)
        assert_contains(report->why_scalar ? report->why_scalar : "vector code", part);
    else if (report->why_scalar)
        fail_msg("a false alarm for %s: %s", report->name, report->why_scalar);
}

/* Says how many kernels it compiled. */
static int64_t check_reasons(const char *compiler)
{
    yoke_engine *engine = engine_with_data(text("compiler = \"%s\";", compiler));
    yoke_step *all, *loop;
    OK(yoke_add_sequence(engine, &all));
    for (int i = 0; i < LENGTH(loops); i++) {
        OK(yoke_add_loop(engine, text("loop%d", i), loops[i][1], loops[i][0], loops[i][2], &loop));
        OK(yoke_append(all, loop, 1));
    }
    OK(yoke_run(all));
    OK(yoke_wait(engine));
    for (int i = 0; i < LENGTH(loops); i++)
        check_reason(yoke_get_loop_report(engine, i), loops[i][3]);
    const int64_t compiled = yoke_get_report(engine)->kernels_compiled;
    yoke_close(engine);
    return compiled;
}

static void check_compiler(const char *compiler)
{
    if (run_program(WORDS("env", compiler, "--version")).status != 0) {
        print_message("skipped: there is no %s\n", compiler);
        skip();
    }
    check_reasons(compiler);
    assert_int_equal(check_reasons(compiler), 0);
}

static void gcc_gives_reasons_and_the_cache_keeps_them(void **state)
{
    (void)state;
    check_compiler("gcc");
}

static void clang_gives_reasons_and_the_cache_keeps_them(void **state)
{
    (void)state;
    check_compiler("clang");
}

static void a_mesh_loop_without_batches_names_the_switch(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with_data("batch_bits = 0;");
    run_loop(engine, "mean", "s", "read u[pair], inc v[pair]");
    OK(yoke_wait(engine));
    check_reason(yoke_get_loop_report(engine, 0), "batch_bits is 0");
    yoke_close(engine);
}

/* Runs the three in turn until the middle one is fused. Returns those that are, as bits. */
static int fused_among(const char *first, const char *second, const char *third)
{
    const char *const kernels[] = {first, second, third};
    yoke_engine *engine = engine_with_data("");
    yoke_step *all, *loop;
    OK(yoke_configure(engine, "optimise.tiling=false"));
    OK(yoke_add_set(engine, "many", 200000));
    add_field(engine, "from", "many", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "to", "many", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_sequence(engine, &all));
    for (int i = 0; i < 3; i++) {
        OK(yoke_add_loop(engine, text("loop%d", i), "many", kernels[i], "read from, update to",
                         &loop));
        OK(yoke_append(all, loop, 1));
    }
    for (int pass = 0; pass == 0 || !yoke_get_loop_report(engine, 1)->fused_calls; pass++) {
        OK(yoke_run(all));
        OK(yoke_wait(engine));
        assert_true(pass < 10000);
    }
    int fused = 0;
    for (int i = 0; i < 3; i++)
        fused |= (yoke_get_loop_report(engine, i)->fused_calls > 0) << i;
    yoke_close(engine);
    return fused;
}

static void scalar_loops_fuse_only_with_each_other(void **state)
{
    (void)state;
    assert_int_equal(fused_among("twice", "root", "halve"), 1 | 2);
    assert_int_equal(fused_among("twice", "halve", "halve"), 2 | 4);
}

static void the_summary_names_the_loop_and_the_reason(void **state)
{
    (void)state;
    write_text("k.c", "void bend(double *u) { *u = erf(*u + 1); }");
    write_text("case.cfg", "source = \"k.c\"; sets = { s = { size = 100000; }; };\n"
                           "fields = { u = { on = \"s\"; }; };\n"
                           "loops = { bend = { over = \"s\"; args = [\"update u\"]; }; };\n"
                           "program = ({ repeat = 40; do = (\"bend\"); });\n");
    assert_contains(RUN_YOKE("run", "case.cfg", "--set", "devices.cpu.threads=1").err,
                    "\nbend did not vectorise on cpu: it calls erf\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(gcc_gives_reasons_and_the_cache_keeps_them),
        SCRATCH_TEST(clang_gives_reasons_and_the_cache_keeps_them),
        cmocka_unit_test(a_mesh_loop_without_batches_names_the_switch),
        cmocka_unit_test(scalar_loops_fuse_only_with_each_other),
        SCRATCH_TEST(the_summary_names_the_loop_and_the_reason),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
