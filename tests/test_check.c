/* `check = true` names each kind of wrong declaration, and lets honest kernels be. Compiling is
 * what takes the time, so each kernel holds many faults, and the global `fault` picks one. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/launcher.h"

struct finding {
    int fault;
    yoke_status status;
    const char *place, *words; /* what the message has after the call, and after the line */
    const char *mark;          /* some text of that line */
};

/* The fast kernels are beside the point here, and compile sooner unoptimised. */
static yoke_engine *checking_engine(const char *source, const char *setting)
{
    yoke_engine *engine = engine_with(3, source);
    OK(yoke_configure(engine, "check=true"));
    OK(yoke_configure(engine, "debug=true"));
    if (setting)
        OK(yoke_configure(engine, setting));
    add_global(engine, "fault", YOKE_INT, 1, 0);
    return engine;
}

static void fill(yoke_engine *engine, const char *name, double value)
{
    yoke_field *field;
    OK(yoke_find_field(engine, name, &field));
    OK(yoke_fill(field, YOKE_DOUBLE, 1, &value));
}

static yoke_status run_and_wait(yoke_engine *engine, yoke_step *loop)
{
    YOKE_TRY(yoke_run(loop));
    return yoke_wait(engine);
}

static int line_of(const char *source, const char *mark)
{
    const char *found = strstr(source, mark);
    assert_non_null(found);
    int line = 1;
    for (; source < found; source++)
        line += *source == '\n';
    return line;
}

static void expect_findings(yoke_engine *engine, yoke_step *loop, const char *source,
                            const struct finding *findings, int count)
{
    for (const struct finding *each = findings; each < findings + count; each++) {
        fill(engine, "fault", each->fault);
        FAILS(run_and_wait(engine, loop), each->status, each->words);
        assert_contains(
            yoke_message(engine),
            text("%s: kernels.c:%d", each->place,
                 line_of(source, each->mark ? each->mark : text("case %d:", each->fault))));
    }
    fill(engine, "fault", 0);
}

static const char stencil_source[] =
    "static float beside(const float *p, int j) { return p[AT(0, j)]; }\n"
    "static const int ring[] = {AT(-1, 0), AT(1, 0), AT(0, -1), AT(0, 1)};\n"
    "void blur(const int *fault, const long at[2], const double *u, const float *wide,\n"
    "          const double *m, double *out)\n"
    "{\n"
    "    *out = *m + wide[AT(2, -2) + COMP(1)] + *u;\n"
    "    for (int n = 0; n < 4; n++) *out += *(u + ring[n]);\n"
    "    if (at[0] * 50 + at[1] < 7 * 50 + 31) return;\n"
    "    double *loose = (double *)u;\n"
    "    switch (*fault) {\n"
    "    case 1: *out = u[AT(0, 2)]; break;\n"
    "    case 2: *out = u[AT(-1, 1)]; break;\n"
    "    case 3: *out = m[AT(1, 0)]; break;\n"
    "    case 4: *out = wide[COMP(2)]; break;\n"
    "    case 5: *out = beside(wide, (int)at[0] - 10); break;\n"
    "    case 6: *out = (u + AT(1, 0))[AT(1, 0)]; break;\n"
    "    case 7: *out = wide[1]; break;\n"
    "    case 8: loose[AT(1, 0)] = 3; break;\n"
    "    case 9: *loose += 1; break;\n"
    "    case 10: *out = at[2]; break;\n"
    "    case 11: out[AT(0, 1)] = 1; break;\n"
    "    case 12: *out = u[AT(300, -400)]; break;\n"
    "    }\n"
    "}\n";

#define AT_NODE(arg) "element (7, 31), argument \"" arg "\""

static void check_stencils(const char *setting)
{
    static const struct finding findings[] = {
        {1, YOKE_INVALID, AT_NODE("read u[star 1]"),
         "reads AT(0, 2), outside the stencil; mend the offset, or declare \"read u[star 2]\"",
         NULL},
        {2, YOKE_INVALID, AT_NODE("read u[star 1]"),
         "AT(-1, 1), outside the stencil; mend the "
         "offset, or declare \"read u[box 1]\"",
         NULL},
        {3, YOKE_INVALID, AT_NODE("read m"), "reads AT(1, 0), but the argument has no stencil",
         NULL},
        {4, YOKE_INVALID, AT_NODE("read wide[box 2]"), "COMP(2), outside the field's dim of 2",
         NULL},
        {5, YOKE_INVALID, AT_NODE("read wide[box 2]"),
         "called from kernels.c:15: the kernel reads AT(0, -3)", "float beside"},
        {6, YOKE_INVALID, AT_NODE("read u[star 1]"), "reads AT(2, 0), outside", NULL},
        {7, YOKE_INVALID, AT_NODE("read wide[box 2]"), "not made of AT and COMP", NULL},
        {8, YOKE_INVALID, AT_NODE("read u[star 1]"), "changes AT(1, 0), which it may only read",
         NULL},
        {9, YOKE_INVALID, AT_NODE("read u[star 1]"), "changes AT(0, 0)", NULL},
        {10, YOKE_INVALID, AT_NODE("index"), "reads [2], outside the array, whose extent is [2]",
         NULL},
        {11, YOKE_INVALID, AT_NODE("write out"), "writes AT(0, 1), but the argument has no", NULL},
        {12, YOKE_INVALID, AT_NODE("read u[star 1]"), "reads AT(300, -400), outside", NULL}};
    yoke_engine *engine = checking_engine(stencil_source, setting);
    yoke_step *loop;
    OK(yoke_add_grid(engine, "box", 2, (int64_t[]){12, 50}, (bool[]){true, true}, NULL, NULL));
    add_field(engine, "u", "box", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "wide", "box", YOKE_FLOAT, 2, NULL);
    add_field(engine, "m", "box", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "out", "box", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "blur", "box", NULL,
                     "read fault, index, read u[star 1], read wide[box 2], read m, write out",
                     &loop));
    fill(engine, "u", 2);
    fill(engine, "m", 0.5);
    expect_findings(engine, loop, stencil_source, findings, LENGTH(findings));
    assert_contains(yoke_message(engine), "loop 'blur', call 1, ");
    OK(run_and_wait(engine, loop));
    double expected[12 * 50];
    for (int i = 0; i < LENGTH(expected); i++)
        expected[i] = 10.5;
    assert_field("out", expected);
    yoke_close(engine);
}

static void reads_outside_a_stencil_are_named(void **state)
{
    (void)state;
    check_stencils(NULL);
}

/* Its parameter `q` has one row more than the map has slots, which does no harm until it is used.
 */
static const char mesh_source[] =
    "#include <string.h>\n"
    "struct pair { double a, b; };\n"
    "static const double table[3] = {1, 2, 3};\n"
    "void flux(const int *fault, const long *edge, const double q[3][2], const double g[3],\n"
    "          double res[2][2], double out[2], int *power, double *low, double *total)\n"
    "{\n"
    "    const int f = *edge % 100 == 37 && *edge > 200 ? *fault : 0;\n"
    "    double local[3], *loose = (double *)q[1], zero = 0;\n"
    "    if (f == 1) *total = out[1];\n"
    "    if (f == 2) return;\n"
    "    if (f == 3) out[0] = 1; else *(struct pair *)out = *(const struct pair *)q[0];\n"
    "    if (f == 4) *power += 1;\n"
    "    frexp(8, power);\n"
    "    memcpy(local, g, sizeof local);\n"
    "    for (unsigned n = 0; n < sizeof(double); n++) ((char *)local)[n] = ((char *)out)[n];\n"
    "    res[0][0] += local[0] + table[*edge % 3] * res[1][1];\n"
    "    *low = fmin(*low, INFINITY);\n"
    "    *total += *power;\n"
    "    switch (f) {\n"
    "    case 5: *total = q[2][1]; break;\n"
    "    case 6: *total = q[0][f - 4]; break;\n"
    "    case 7: res[0][f - 5] = local[1]; break;\n"
    "    case 8: *total = g[f - 9]; break;\n"
    "    case 9: total[1] = 1; break;\n"
    "    case 10: loose[1] = 7; break;\n"
    "    case 11: *loose += 1; break;\n"
    "    case 12: ((double *)g)[2]++; break;\n"
    "    case 13: memcpy(out, local, sizeof local); break;\n"
    "    case 14: *total = table[f - 11]; break;\n"
    "    case 15: *total = g[100000000]; break;\n"
    "    case 16: res[1][0] = sqrt(-1 - zero); break;\n"
    "    case 17: out[1] = -1 / zero; break;\n"
    "    case 18: *total = zero / zero; break;\n"
    "    case 19: *power = f / (int)zero; break;\n"
    "    case 20: *total = *(double *)(long)f; break;\n"
    "    case 21: modf(zero + 2.5, loose); break;\n"
    "    case 22: { double two[2]; two[f - 20] = q[0][0]; break; }\n"
    "    case 23: res[1][f - 21] += *g; break;\n"
    "    case 24: res[0][f - 22] += q[0][0]; break;\n"
    "    }\n"
    "}\n";

enum {
    EDGES = 3000
};

/* A ring in a shuffled order, so that it is renumbered. */
static yoke_step *add_ring(yoke_engine *engine)
{
    static int64_t ends[2 * EDGES];
    for (int64_t edge = 0; edge < EDGES; edge++) {
        ends[2 * edge] = edge * 7 % EDGES * 11 % EDGES;
        ends[2 * edge + 1] = (edge * 7 + 1) % EDGES * 11 % EDGES;
    }
    yoke_step *loop;
    OK(yoke_add_set(engine, "nodes", EDGES));
    OK(yoke_add_set(engine, "edges", EDGES));
    OK(yoke_add_map(engine, "ends", "edges", "nodes", 2, YOKE_LONG, LENGTH(ends), ends));
    add_field(engine, "q", "nodes", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "res", "nodes", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "out", "edges", YOKE_DOUBLE, 2, NULL);
    add_field(engine, "power", "edges", YOKE_INT, 1, NULL);
    add_global(engine, "g", YOKE_DOUBLE, 3, 1);
    add_global(engine, "low", YOKE_DOUBLE, 1, 0);
    add_global(engine, "total", YOKE_DOUBLE, 1, 5);
    OK(yoke_add_loop(engine, "flux", "edges", NULL,
                     "read fault, index, read q[ends], read g, inc res[ends], write out, "
                     "write power, min low, inc total",
                     &loop));
    return loop;
}

#define AT_EDGE(arg) "element 237, argument \"" arg "\""

static void check_arrays(const char *setting)
{
    static const struct finding findings[] = {
        {1, YOKE_INVALID, AT_EDGE("write out"), "reads its value [1] before it has set it",
         "f == 1"},
        {3, YOKE_INVALID, AT_EDGE("write out"), "leaves its value [1] unset", "{\n    const int f"},
        {2, YOKE_INVALID, AT_EDGE("write out"), "leaves its value [0] unset", "{\n    const int f"},
        {4, YOKE_INVALID, AT_EDGE("write power"), "reads its value before it has set", "f == 4"},
        {5, YOKE_INVALID, AT_EDGE("read q[ends]"),
         "reads [2][1] or [1][3], outside the array, whose extent is [2][2]; mend the index, the "
         "map's",
         NULL},
        {6, YOKE_INVALID, AT_EDGE("read q[ends]"), "reads [0][2], outside the array", NULL},
        {7, YOKE_INVALID, AT_EDGE("inc res[ends]"), "writes [0][2], outside the array", NULL},
        {8, YOKE_INVALID, AT_EDGE("read g"), "reads [-1], outside the array, whose extent is [3]",
         NULL},
        {9, YOKE_INVALID, AT_EDGE("inc total"), "writes [1], outside the array", NULL},
        {10, YOKE_INVALID, AT_EDGE("read q[ends]"), "changes its value [1][1], which it may only",
         NULL},
        {11, YOKE_INVALID, AT_EDGE("read q[ends]"), "changes its value [1][0]", NULL},
        {12, YOKE_INVALID, AT_EDGE("read g"), "changes its value [2]", NULL},
        {13, YOKE_INVALID, AT_EDGE("write out"), "writes [2], outside the array", NULL},
        {14, YOKE_INVALID, "element 237", "uses the index 3, outside an array of its own", NULL},
        {15, YOKE_INVALID, AT_EDGE("read g"), "reads [100000000], outside the array", NULL},
        {16, YOKE_FAILED, AT_EDGE("inc res[ends]"), "produces a NaN in its value [1][0]", NULL},
        {17, YOKE_FAILED, AT_EDGE("write out"), "produces minus infinity in its value [1]", NULL},
        {18, YOKE_FAILED, AT_EDGE("inc total"), "produces a NaN in its value;", NULL},
        {19, YOKE_FAILED, "element 237", "divides an integer by zero", NULL},
        {20, YOKE_FAILED, "element 237", "reads through a null or wild pointer", NULL},
        {22, YOKE_INVALID, "element 237", "uses the index 2, outside an array of its own", NULL},
        {23, YOKE_INVALID, AT_EDGE("inc res[ends]"), "[1][2], outside the array", NULL},
        {24, YOKE_INVALID, AT_EDGE("inc res[ends]"), "s [0][2], outside the array", NULL},
        {21, YOKE_INVALID, AT_EDGE("read q[ends]"), "changes its value [1][0]",
         "{\n    const int f"}};
    static double expected[2 * EDGES];
    yoke_engine *engine = checking_engine(mesh_source, setting);
    yoke_step *loop = add_ring(engine);
    fill(engine, "q", 3);
    expect_findings(engine, loop, mesh_source, findings, LENGTH(findings));
    OK(run_and_wait(engine, loop));
    for (int i = 0; i < LENGTH(expected); i++)
        expected[i] = i % 2 ? 0 : 3;
    assert_field("res", expected);
    assert_true(read_number(engine, "total") == 5 + 4 * EDGES);
    assert_true(read_number(engine, "low") == INFINITY);
    yoke_close(engine);
}

static void misused_arrays_and_the_first_nan_are_named(void **state)
{
    (void)state;
    check_arrays(NULL);
}

static void a_reproducible_run_is_checked_alike(void **state)
{
    (void)state;
    check_arrays("reproducible=true");
}

static void clang_finds_the_same(void **state)
{
    (void)state;
    if (rank_count() > 1 || run_program(WORDS("sh", "-c", "command -v clang")).status != 0) {
        print_message("skipped: it takes clang, and one rank\n");
        skip();
    }
    const char *clang = "devices.cpu={ compiler = \"clang\"; flags = \"\"; }";
    check_stencils(clang);
    check_arrays(clang);
}

static void points_are_held_to_their_dim(void **state)
{
    (void)state;
    static const char source[] = "void probe(const int *fault, const double *u, double *v)\n{\n"
                                 "    *v = u[*fault == 1]; /* 1 */\n"
                                 "    v[*fault == 2] *= 2; /* 2 */\n}\n";
    static const struct finding findings[] = {
        {1, YOKE_INVALID, "element 0, argument \"read u\"", "reads [1], outside", "/* 1"},
        {2, YOKE_INVALID, "element 0, argument \"inc v\"", "[1], outside", "/* 2"}};
    yoke_engine *engine = checking_engine(source, NULL);
    yoke_step *loop;
    OK(yoke_add_grid(engine, "line", 1, (int64_t[]){4}, NULL, NULL, NULL));
    OK(yoke_add_points(engine, "ears", "line", 1, (double[]){1.25}));
    add_field(engine, "u", "line", YOKE_DOUBLE, 1, (double[]){0, 4, 8, 0});
    add_field(engine, "v", "line", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "probe", "ears", NULL, "read fault, read u, inc v", &loop));
    expect_findings(engine, loop, source, findings, LENGTH(findings));
    OK(run_and_wait(engine, loop));
    assert_field("v", ((double[]){0, 7.5, 2.5, 0}));
    yoke_close(engine);
}

static yoke_status scale(const char *setting, const double u[4], double factor, yoke_error *told)
{
    yoke_engine *engine =
        checking_engine("void scale(const double *u, const double *by, double *v, "
                        "double *total) { *total = *v = *u * *by; }\n",
                        setting);
    yoke_step *loop;
    OK(yoke_add_set(engine, "cells", 4));
    add_field(engine, "u", "cells", YOKE_DOUBLE, 1, u);
    add_field(engine, "v", "cells", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "by", YOKE_DOUBLE, 1, factor);
    add_global(engine, "total", YOKE_DOUBLE, 1, 0);
    OK(yoke_add_loop(engine, "scale", "cells", NULL, "read u, read by, write v, sum total", &loop));
    const yoke_status status = run_and_wait(engine, loop);
    yoke_error_set(told, "%s", yoke_message(engine));
    yoke_close(engine);
    return status;
}

static void only_a_nan_or_an_infinity_that_is_new_counts(void **state)
{
    (void)state;
    yoke_error told;
    assert_int_equal(scale(NULL, (double[]){1, NAN, INFINITY, 2}, 2, &told), YOKE_OK);
    assert_int_equal(scale(NULL, (double[]){1, NAN, INFINITY, 2}, 0, &told), YOKE_FAILED);
    assert_contains(told.message,
                    "element 2, argument \"write v\": kernels.c:1: the kernel produces a NaN");
    assert_int_equal(scale(NULL, (double[]){1, INFINITY, 1, 1e308}, 2, &told), YOKE_FAILED);
    assert_contains(told.message,
                    "element 3, argument \"write v\": kernels.c:1: the kernel produces infinity");
    assert_int_equal(scale(NULL, (double[]){1e308, 1, 1, 1e308}, 1, &told), YOKE_FAILED);
    assert_contains(told.message,
                    "'total' is inf on device 'cpu', since its finite terms overflow");
    assert_int_equal(scale("checks.finite=false", (double[]){1, 1e308, 1, 1}, 2, &told), YOKE_OK);
}

static void a_field_may_be_set_to_the_identity_of_its_own_reduction(void **state)
{
    (void)state;
    yoke_engine *engine = checking_engine("void set(double *p) { *p = INFINITY; }\n", NULL);
    yoke_step *clear, *unused;
    OK(yoke_add_set(engine, "cells", 4));
    add_field(engine, "low", "cells", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "clear", "cells", "set", "write low", &clear));
    OK(yoke_add_loop(engine, "greatest", "cells", "set", "max low", &unused));
    FAILS(run_and_wait(engine, clear), YOKE_FAILED, "produces infinity");
    OK(yoke_add_loop(engine, "least", "cells", "set", "min low", &unused));
    OK(run_and_wait(engine, clear));
    add_global(engine, "dt", YOKE_DOUBLE, 1, 1);
    OK(yoke_add_loop(engine, "shortest", "cells", "set", "min dt", &unused));
    OK(yoke_add_loop(engine, "limit", NULL, "set", "update dt", &clear));
    FAILS(run_and_wait(engine, clear), YOKE_FAILED, "loop 'limit', call 1, argument \"update dt\"");
    yoke_close(engine);
}

static void wrong_settings_are_refused(void **state)
{
    (void)state;
    static const char *const settings[][2] = {{"checks.tolerence=0.1", "'tolerance'"},
                                              {"checks.tolerance=-1", "at least 0"},
                                              {"check=1", "true or false"},
                                              {"devices.cpu.compile_timeout=0", "above zero"}};
    for (int i = 0; i < LENGTH(settings); i++) {
        yoke_engine *engine = engine_with(1, NULL);
        OK(yoke_configure(engine, settings[i][0]));
        REFUSED(yoke_start_devices(engine), settings[i][1]);
        yoke_close(engine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(reads_outside_a_stencil_are_named),
        cmocka_unit_test(misused_arrays_and_the_first_nan_are_named),
        cmocka_unit_test(a_reproducible_run_is_checked_alike),
        SCRATCH_TEST(clang_finds_the_same),
        cmocka_unit_test(points_are_held_to_their_dim),
        cmocka_unit_test(only_a_nan_or_an_infinity_that_is_new_counts),
        cmocka_unit_test(a_field_may_be_set_to_the_identity_of_its_own_reduction),
        cmocka_unit_test(wrong_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
