/* The real NVRTC or hipRTC compiles every kind of kernel, with no device. */
#include "tests/support/examples.h"
#include "tests/support/fused.h"
#include "tests/support/gpu.h"

static bool is_cuda(void)
{
    return strcmp(gpu_plugin(), "cuda") == 0;
}

static const char source[] =
    "#include <math.h>\n"
    "void once(const double *a, float *b, int c[40], long *d) { *b += *a; c[3] = 1; *d = 2; }\n"
    "void totals(const long *i, double *a, float *b, int c[40], long *d) { *a = *b = *d = *i; c[*i "
    "% 40] = 1; }\n"
    "void direct(const double u[3], float *v, int w[2], long *x) { *v += u[1]; w[1] = *x = 1; }\n"
    "void mapped(const long *i, const double u[2][3], float v[2], int w[2][2], long x[2])\n"
    "{ v[0] = u[1][2]; w[1][1] = x[0] = *i; }\n"
    "void spread(const float *v, double u[3]) { u[1] = *v; }\n"
    "void set(double u[3], float *v) { u[0] = u[1] = u[2] = *v = 1; }\n"
    "void line(const long *i, const float *v, float *w) { *w = v[AT(1)] + *i; }\n"
    "void plane(const double *u, float *v) { *v = u[AT(1, -1) + COMP(2)]; }\n"
    "void cube(const long i[3], const int *w, long *x) { *x = w[AT(2, 0, 0)] + i[2]; }\n";

static const char *const loops[][3] = {
    {"once", NULL, "read a, update b, write c, inc d"},
    {"totals", "s[some]", "index, sum a, min b, inc c, max d"},
    {"direct", "s", "read u, update v, write w, min x"},
    {"mapped", "s", "index, read u[pair], inc v[pair], inc w[pair], inc x[pair]"},
    {"mapped", "s", "index, read u[pair], min v[pair], max w[pair], min x[pair]"},
    {"spread", "s", "read v[pair:1], max u[pair:0]"},
    {"set", "s", "write u[pair:0], update v[pair:1]"},
    {"spread", "points", "read v2, inc u2"},
    {"line", "g1[::2]", "index, read v1[star 1], write w1"},
    {"plane", "g2", "read u2[box 1], inc v2"},
    {"cube", "g3", "index, read w3[star 2], sum d"},
};

static yoke_engine *engine_with_every_kind(const char *keys)
{
    yoke_engine *engine = gpu_engine(keys, source);
    OK(yoke_add_set(engine, "s", 2));
    OK(yoke_add_marker(engine, "some", "s", 1, (int64_t[]){1}));
    OK(yoke_add_map(engine, "pair", "s", "s", 2, YOKE_INT, 4, (int32_t[]){0, 1, 1, 0}));
    OK(yoke_add_grid(engine, "g1", 1, (int64_t[]){9}, NULL, NULL, NULL));
    OK(yoke_add_grid(engine, "g2", 2, (int64_t[]){9, 9}, NULL, NULL, NULL));
    OK(yoke_add_grid(engine, "g3", 3, (int64_t[]){2000, 2000, 2000}, NULL, NULL, NULL));
    OK(yoke_add_points(engine, "points", "g2", 1, (double[]){1.5, 2.5}));
    static const struct {
        const char *name, *on;
        yoke_type type;
        int dim;
    } fields[] = {
        {"a", NULL, YOKE_DOUBLE, 1}, {"b", NULL, YOKE_FLOAT, 1},   {"c", NULL, YOKE_INT, 40},
        {"d", NULL, YOKE_LONG, 1},   {"u", "s", YOKE_DOUBLE, 3},   {"v", "s", YOKE_FLOAT, 1},
        {"w", "s", YOKE_INT, 2},     {"x", "s", YOKE_LONG, 1},     {"v1", "g1", YOKE_FLOAT, 1},
        {"w1", "g1", YOKE_FLOAT, 1}, {"u2", "g2", YOKE_DOUBLE, 3}, {"v2", "g2", YOKE_FLOAT, 1},
        {"w3", "g3", YOKE_INT, 1}};
    for (int i = 0; i < LENGTH(fields); i++)
        OK(fields[i].on
               ? yoke_add_field(engine, fields[i].name, fields[i].on, fields[i].type, fields[i].dim,
                                NULL)
               : yoke_add_global(engine, fields[i].name, fields[i].type, fields[i].dim, NULL));
    for (int i = 0; i < LENGTH(loops); i++)
        OK(yoke_add_loop(engine, text("loop%d", i), loops[i][1], loops[i][0], loops[i][2], NULL));
    return engine;
}

static void check_every_kind(const char *arch, const char *denormals, const char *keys)
{
    yoke_engine *engine = engine_with_every_kind(keys);
    OK(yoke_configure(engine, denormals));
    OK(yoke_compile(engine, NULL, gpu_plugin(), arch, 0));
    const yoke_report *report = yoke_get_report(engine);
    assert_int_equal(report->kernels_compiled + report->kernels_cached, LENGTH(loops));
    yoke_close(engine);
}

static void every_kind_of_loop_compiles(void **state)
{
    (void)state;
    check_every_kind(is_cuda() ? "sm_80" : "gfx90a", "denormals=keep", "group_atomics = false;");
    check_every_kind(is_cuda() ? "sm_90" : "gfx90a:xnack-", "denormals=flush", "");
}

/* Four reductions of reals go through maps. Each takes a loop more, and the points' takes two. */
static void every_kind_of_loop_compiles_for_a_reproducible_run(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with_every_kind("");
    OK(yoke_configure(engine, "reproducible=true"));
    OK(yoke_compile(engine, NULL, gpu_plugin(), is_cuda() ? "sm_90" : "gfx90a", 0));
    const yoke_report *report = yoke_get_report(engine);
    assert_int_equal(report->kernels_compiled + report->kernels_cached, LENGTH(loops) + 5);
    yoke_close(engine);
}

/* Each pair has three kernels. Reassociation comes along, since its options must be known too. */
static void fused_loops_compile(void **state)
{
    (void)state;
    yoke_engine *engine = gpu_engine("", NULL);
    yoke_step *all;
    OK(yoke_configure(engine, "reassociate=true"));
    fused_declare(engine);
    OK(yoke_add_sequence(engine, &all));
    for (int kind = 0; kind < FUSED_KINDS; kind++)
        OK(yoke_append(all, fused_pair(engine, kind), 1));
    OK(yoke_compile(engine, all, gpu_plugin(), is_cuda() ? "sm_90" : "gfx90a", 0));
    const yoke_report *report = yoke_get_report(engine);
    assert_int_equal(report->kernels_compiled + report->kernels_cached, 3 * FUSED_KINDS);
    yoke_close(engine);
}

static void an_unknown_architecture_is_refused_not_aborted_on(void **state)
{
    (void)state;
    const struct outcome outcome = RUN_YOKE("compile", EXAMPLES "/heat/case.cfg", "--plugin",
                                            gpu_plugin(), "--arch", "gfx9999");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "does not know the architecture 'gfx9999'; it knows ");
}

static struct outcome compile_strictly(const char *example, const char *loop, const char *arch,
                                       const char *flags)
{
    const char *keys = text(
        "flags = \"--ptxas-options=--warn-on-spills --ptxas-options=--warn-on-local-memory-usage "
        "--ptxas-options=--warning-as-error %s\";",
        flags);
    return RUN_YOKE("compile", text(EXAMPLES "/%s/case.cfg", example), "--plugin", "cuda", "--arch",
                    arch, "--loop", loop, "--set", gpu_setting(keys));
}

static void the_hot_kernels_use_no_stack_and_spill_nothing(void **state)
{
    (void)state;
    static const char *const hot[][2] = {
        {"airfoil", "keep"},      {"airfoil", "radius"}, {"airfoil", "flux"},
        {"airfoil", "advance"},   {"heat", "diffuse"},   {"wave", "propagate"},
        {"cg", "apply"},          {"cg", "descend"},     {"cg", "turn"},
        {"euler", "flux"},        {"euler", "limit"},    {"euler", "bounds"},
        {"euler", "differences"}, {"euler", "advance"}};
    if (!is_cuda()) {
        print_message("skipped: only ptxas reports spills\n");
        skip();
    }
    for (int i = 0; i < 2 * LENGTH(hot); i++)
        assert_prints(compile_strictly(hot[i / 2][0], hot[i / 2][1], i % 2 ? "sm_90" : "sm_80", ""),
                      "");
    /* The check does see a spill. */
    assert_contains(compile_strictly("airfoil", "flux", "sm_90", "--maxrregcount=24").err, "spill");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_loop_compiles),
        cmocka_unit_test(every_kind_of_loop_compiles_for_a_reproducible_run),
        cmocka_unit_test(fused_loops_compile),
        SCRATCH_TEST(an_unknown_architecture_is_refused_not_aborted_on),
        SCRATCH_TEST(the_hot_kernels_use_no_stack_and_spill_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
