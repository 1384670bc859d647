/* C that OpenCL C reads otherwise, and C that it can't express. */
#include "tests/opencl/support.h"

static const char names[] =
    "#define count 2\n#ifndef min\n#define min(a, b) ((a) < (b) ? (a) : (b))\n#endif\n"
    "typedef struct { float x, local; } float4;\n"
    "static const double half = 0.5, M_E = 3;\n"
    "static double dot(double global, double private) { return global - private; }\n"
    "double length(double constant) { return constant + step; }\n"
    "static int cross(int max, int mix) { return max * mix; }\n"
    "static double get_global_id(double uint, double norm) { return uint / norm; }\n"
    "void kernel(double *generic) { const float4 barrier = {1, 20};\n"
    "    *generic = dot(barrier.local, barrier.x) + length(half) + cross(count, min(3, 4)) +\n"
    "               get_global_id(M_E, 4); }\n";

static const char library[] =
    "#include <float.h>\n#include <math.h>\n#include <stdbool.h>\n#include <stdint.h>\n"
    "#include <stdlib.h>\n#define SINGLE(name) name##f\n"
    "void library(double *result) { float two = 2 + *result; int nine = 9 + *result, power;\n"
    "    register long long wide = 1LL << 40; const bool yes = true;\n"
    "    const bool holds[] = {sqrt(nine) == 3, sqrt(two) == 1.4142135623730951,\n"
    "        sqrtf(2.0) == 1.41421354f, SINGLE(sqrt)(nine) == 3, fmax(two, 2.1) == 2.1,\n"
    "        sizeof pow(two, 2) == 8, abs(nine - 10) - 2 < 0, sizeof wide == 8, sizeof 1ULL == 8,\n"
    "        lround(-2.5 * two) == -5, frexp(nine, &power) == 0.5625 && power == 4,\n"
    "        fpclassify(two) == FP_NORMAL, isless(two, 2.5), isnan(NAN), (int8_t)(nine + 246) < "
    "0,\n"
    "        UINT32_MAX + 1 == 0, 1 + DBL_EPSILON > 1, M_PI == 3.141592653589793, yes};\n"
    "    for (unsigned i = 0; i < sizeof holds / sizeof *holds; i++)\n"
    "        *result += holds[i] ? 0 : 1 << i; }\n";

static const char tables[] =
    "#include <stdio.h>\n#include <string.h>\n#include \"table.h\"\n"
    "static const struct pair { int a, b; } pairs[] = {{1, 2}, {3, 4 * 1}}, lone = {5, 6};\n"
    "static const double *const rows[] = {w, w + 1}, *const last = &w[2 * 1];\n"
    "static double second(const double v[2]) { return v[1]; }\n"
    "void tables(double *result) { static const int own[2][2] = {{1, 2}, {3, 4}};\n"
    "    const int one = 1 + *result; double copied[2]; memcpy(copied, w, sizeof copied);\n"
    "    *result = pairs[one].b + lone.a + rows[one][one] + *last + own[one][0] + second(copied) "
    "+\n"
    "              select[one]; }\n"
    "void plane(const double *u, double *v) { static const long far[] = {AT(0, 1)}; *v = u[*far]; "
    "}\n"
    "void line(const double *u, double *v) { static const long near[] = {AT(-1), AT(1)};\n"
    "    *v = u[near[1]] - u[near[0]]; }\n";

static void the_dialect_means_what_it_does_in_c(void **state)
{
    (void)state;
    write_text("table.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                          "const double select[] = {0, 7000};\n#ifdef __cplusplus\n}\n#endif\n");
    yoke_engine *engine = opencl_engine("", "", names);
    OK(yoke_add_source_text(engine, "library.c", library));
    OK(yoke_add_source_text(engine, "tables.c", tables));
    OK(yoke_add_constant(engine, "step", YOKE_INT, YOKE_SCALAR, &(int32_t){100}));
    OK(yoke_add_constant(engine, "w", YOKE_DOUBLE, 3, (double[]){10, 20, 300}));
    OK(yoke_add_grid(engine, "g", 1, (int64_t[]){3}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, (double[]){1, 2, 4});
    add_field(engine, "v", "g", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "line", "g", "read u[star 1], write v");
    assert_field("v", ((double[]){2, 3, -2}));
    assert_near(result_of(engine, "kernel"), 19 + 100.5 + 6 + 0.75, 0);
    assert_near(result_of(engine, "library"), 0, 0);
    assert_near(result_of(engine, "tables"), 4 + 5 + 300 + 300 + 3 + 20 + 7000, 0);
    yoke_close(engine);
}

/* An array among a macro's arguments is no parameter. */
static const char arrays[] =
    "typedef double real; struct pair { real a, b; };\n"
    "#define NAMED(name) name\n"
    "#define MAKE(name, local, value) static real name(void) { local = {1, 2, 3}; return value; }\n"
    "static real last(const real[3], unsigned long[1]), corner(const real m[][2]);\n"
    "MAKE(made, real t[3], t[2] * sizeof t)\n"
    "static real last(real const v[sizeof(char[3])], unsigned long int n[1]) { return v[*n]; }\n"
    "static real NAMED(corner)(const real m[2]\n[2]) { return m[1][1]; }\n"
    "static real other(const struct pair p[static 1]) { return p->b; }\n"
    "void all(real result[1]) { const real v[] = {1, 2, 100}, m[2][2] = {{1, 2}, {3, 4000}};\n"
    "    unsigned long n = 2; const struct pair p = {1, 50000};\n"
    "    *result = made() + last(v, &n) + corner(m) + other(&p); }\n";

static void array_parameters_mean_what_they_do_in_c(void **state)
{
    (void)state;
    yoke_engine *engine = opencl_engine("", "", arrays);
    assert_near(result_of(engine, "all"), 3 * 24 + 100 + 4000 + 50000, 0);
    yoke_close(engine);
}

static void check_refused(const char *disguise, const char *source, const char *cause,
                          const char *cure)
{
    yoke_engine *engine = opencl_engine(disguise, "", source);
    add_global(engine, "v", YOKE_FLOAT, 1, 0);
    check_declined(engine, NULL, "write v", cause, cure);
}

static void a_fault_is_told_at_the_users_line_and_by_their_names(void **state)
{
    (void)state;
    check_refused("", "\nvoid use(const float *v) {}", "kernels.c:2:", "void use(float *)");
    check_refused("", "\n\nvoid use(float *v) { *v = local; }", "kernels.c:3:", "'local'");
    check_refused("", "static int n = 0;\nvoid use(float *v) { *v = n++; }",
                  "kernels.c:2:", "in a global");
    write_text("twice.h", "#define TWICE(x) \\\n(2 * (x))\n");
    check_refused("no-lines", "\n#include \"twice.h\"\n\nvoid use(float *v) { *v = TWICE(nil); }",
                  "kernels.c:4:", "'nil'");
    check_refused("", "void other(float *v) {}", "no function named 'use'", "kernels.c");
}

static const char passed_table[] = "static const float w[] = {1, 2};\n"
                                   "static float second(const float *p) { return p[1]; }\n"
                                   "void use(float *v) { *v = second(w); }";

static void what_opencl_lacks_is_named_with_its_cure(void **state)
{
    (void)state;
    check_refused("1.2", passed_table, "kernels.c:3:", "copy it to a local array");
    check_refused("", "#include <time.h>\nvoid use(float *v) {}", "kernels.c:1:", "<time.h>");
    check_refused("", "void use(float *v) {\nlong double x = 1; *v = x; }",
                  "kernels.c:2:", "lacks long double");
    check_refused("", "static float f(void) { return 1; }\nvoid use(float *v) { *v = (&f)(); }",
                  "kernels.c:2:", "no pointers to functions");
    check_refused("",
                  "int g(int n); static int f(int n) { return n < 2 ? 1 : g(n - 1) + g(n - 2); }\n"
                  "int g(int n) { return f(n) + 1; }\n"
                  "void use(float *v) { *v = f(*v + 9); }",
                  "kernels.c:2:", "recursion");
    check_refused("1.2", "void use(float *v) {\nstatic const float t[] = {1}; *v = *t; }",
                  "kernels.c:2:", "leave out `static`");
}

static void a_loop_that_opencl_lacks_runs_elsewhere(void **state)
{
    (void)state;
    yoke_engine *engine = opencl_engine("1.2", "", passed_table);
    OK(yoke_configure(engine, "devices.cpu.threads=1"));
    OK(yoke_configure(engine, "schedule.rules=({ loops = \"*\"; on = [\"x\", \"cpu\"]; })"));
    add_global(engine, "v", YOKE_FLOAT, 1, 0);
    run_loop(engine, "use", NULL, "write v");
    assert_near(read_number(engine, "v"), 2, 0);
    yoke_close(engine);
}

static void without_doubles_floats_run_and_doubles_are_refused(void **state)
{
    (void)state;
    static const char lacking[] = "gpu 1.2 no-doubles no-long-atomics";
    yoke_engine *engine = opencl_engine(
        lacking, "", "void use(const long *i, float *sum) { *sum = sqrtf(*i * *i) * 0.5; }");
    OK(yoke_add_set(engine, "s", 1000));
    add_global(engine, "sum", YOKE_FLOAT, 1, 0);
    run_loop(engine, "use", "s", "index, sum sum");
    assert_near(read_number(engine, "sum"), 999 * 250, 0);
    yoke_close(engine);
    check_refused(lacking, "void use(float *v) {\ndouble x = 1; *v = x; }",
                  "kernels.c:2:", "use float throughout");
    check_refused(lacking, "void use(float *v) {\n*v = sqrt(*v); }", "kernels.c:2:", "sqrtf");
    engine = opencl_engine(lacking, "", "void use(double *v) {}");
    add_global(engine, "v", YOKE_DOUBLE, 1, 0);
    check_declined(engine, NULL, "write v", "has no doubles", "\"float\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_dialect_means_what_it_does_in_c),
        cmocka_unit_test(array_parameters_mean_what_they_do_in_c),
        SCRATCH_TEST(a_fault_is_told_at_the_users_line_and_by_their_names),
        cmocka_unit_test(what_opencl_lacks_is_named_with_its_cure),
        cmocka_unit_test(a_loop_that_opencl_lacks_runs_elsewhere),
        cmocka_unit_test(without_doubles_floats_run_and_doubles_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
