/* The C that kernels may be written in, and what a fault in it gets. */
#include <math.h>
#include <stdlib.h>

#include "tests/support/machine.h"

/* A plugin that is to compile the kernels too, although it has no device to run them on. */
static const char *other_compiler(void)
{
    return getenv("YOKE_TEST_COMPILER");
}

static void finish(yoke_engine *engine)
{
    if (other_compiler())
        OK(yoke_compile(engine, NULL, other_compiler(), NULL, 0));
    yoke_close(engine);
}

static double run_once(yoke_engine *engine, const char *kernel)
{
    add_global(engine, "result", YOKE_DOUBLE, 1, 0);
    run_loop(engine, kernel, NULL, "write result");
    const double result = read_number(engine, "result");
    finish(engine);
    return result;
}

static void names_that_iso_c_leaves_free_are_free(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(
        1, "#include <math.h>\n#include <float.h>\n#include <stdint.h>\n"
           "static const double M_E = 0;\n#define loop(i) i\n"
           "double sincos(double x) { return sin(x) * cos(x); }\n"
           "#define lane 1\n#define count 2\n"
           "static const double twice = 2 * gamma;\nstatic const double table[] = {gamma, twice};\n"
           "inline double y1(double new) { return new + lane; }\n"
           "double norm(double class) { return class * count; }\n"
           "static void link(double *restrict this) { *this = sincos(*this + M_E) + "
           "norm(y1(table[1])) + cos(M_PI) + (DBL_MAX < INFINITY); }");
    OK(yoke_add_constant(engine, "gamma", YOKE_DOUBLE, YOKE_SCALAR, &(double){1.5}));
    assert_near(run_once(engine, "link"), 8, 0);
}

static void names_that_gpu_compilers_have_are_free(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(
        1,
        "#include <math.h>\n"
        "#define x 3\n#define y 4\n#define unroll 0\n"
        "typedef struct { double re, im; } double2;\n"
        "typedef enum { false, true } bool;\n"
        "static const int warpSize = 5, threadIdx = 6;\n"
        "static double rsqrt(double not) { return not + 1; }\n"
        "static double max(double and, double xor) { return and - xor; }\n"
        "void delete(double *template) { register double2 z = {x, y + unroll}; bool try = true;\n"
        "    *template = max(rsqrt(z.re * z.im), warpSize) + threadIdx + try; }");
    assert_near(run_once(engine, "delete"), 15, 0);
}

/* In C++ each of these would pick an overload for floats, or find two. */
static void arguments_convert_as_in_c(void **state)
{
    (void)state;
    write_text("guarded.h", "#ifdef __cplusplus\nextern \"C\" {\n#endif\n"
                            "static inline double norm(double v) { return v; }\n"
                            "#ifdef __cplusplus\n}\n#endif\n");
    yoke_engine *engine = engine_with(
        1,
        "#include <math.h>\n#include <stdint.h>\n#include <stdbool.h>\n#include "
        "<limits.h>\n#include "
        "<float.h>\n#include \"guarded.h\"\n"
        "static const double bounds[] = {INFINITY, DBL_EPSILON};\n"
        "void convert(double *result) { float two = 2 + *result; int nine = INT_MAX % 10 + 2; bool "
        "yes = true;\n"
        "    const float narrowed[] = {*result, nine}; const uint64_t bits = UINT64_C(1) << 40;\n"
        "    *result = (fabs(sqrt(two) * sqrt(two) - 2) < 4 * bounds[1]) + sqrt(nine) + fmax(two, "
        "2.5) + yes +\n"
        "        (sizeof pow(two, 2) == 8) + (isinf(bounds[nine - 9]) != 0) + norm(narrowed[1]) + "
        "(bits >> 39) + !isnan(two); }");
    assert_near(run_once(engine, "convert"), 1 + 3 + 2.5 + 1 + 1 + 1 + 9 + 2 + 1, 0);
}

static void one_constant_may_stand_in_another_anywhere(void **state)
{
    (void)state;
    write_text("one.h", "\xEF\xBB\xBF#pragma once\r\n#include \"two.h\"\r\n"
                        "static const double /* m/s */ b = 2 * a; const double c = b + 1;\r\n");
    write_text(
        "two.h",
        "#ifndef TWO\n#define TWO\n#include \"one.h\"\nstatic double const a = 1.5;\n#endif");
    yoke_engine *engine = engine_with(
        1, "#include <assert.h>\n#include <math.h>\n#include \"one.h\"\n#include \"one.h\"\n/* "
           "\n#include \"two.h\"\n */\n"
           "#ifndef __cplusplus\n#include <stdbool.h>\n#endif\n#define global 1\n"
           "struct pair { double x, y; };\nstatic const double table[2 * 1] = {c, c * b};\n"
           "static const double *const last = table + 1;\n"
           "void use(double result[restrict]) { static const double d = c / 2; const double e = "
           "*result + d;\n"
           "    const struct pair p = {.x = e, .y = *last}; bool is_normal = isnormal(p.x); "
           "assert(is_normal);\n"
           "    *result = p.x + p.y + global; }");
    assert_near(run_once(engine, "use"), 2 + 12 + 1, 0);
}

static void constants_are_exact_identifiers(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(1, "static int twice(int n) { return 2 * n; }\n"
                                         "void check(double *result) {\n"
                                         "    static const int sized[n] = {1, 2, 3};\n"
                                         "    *result = (third == 1.0 / 3) + (tenth == 0.1f) + "
                                         "(sizeof tenth == 4) + (least == INT64_MIN) +\n"
                                         "              (sizeof w == 24) + (w[0] == 2) + (w[1] == "
                                         "-INFINITY) + (w[2] != w[2]) + twice(sized[2]); }");
    OK(yoke_add_constant(engine, "n", YOKE_INT, YOKE_SCALAR, &(int32_t){3}));
    OK(yoke_add_constant(engine, "third", YOKE_DOUBLE, YOKE_SCALAR, &(double){1.0 / 3}));
    OK(yoke_add_constant(engine, "tenth", YOKE_FLOAT, YOKE_SCALAR, &(float){0.1F}));
    OK(yoke_add_constant(engine, "least", YOKE_LONG, YOKE_SCALAR, &(int64_t){INT64_MIN}));
    OK(yoke_add_constant(engine, "w", YOKE_DOUBLE, 3, (double[]){2, -INFINITY, NAN}));
    REFUSED(yoke_add_constant(engine, "a-b", YOKE_INT, YOKE_SCALAR, &(int32_t){3}), "identifier");
    REFUSED(yoke_add_constant(engine, "for", YOKE_INT, YOKE_SCALAR, &(int32_t){3}), "reserved");
    REFUSED(yoke_add_type(engine, "n", YOKE_INT), "already a constant named 'n'");
    assert_near(run_once(engine, "check"), 14, 0);
}

static void each_source_finds_the_headers_beside_it(void **state)
{
    (void)state;
    write_text("a b/value.h", "enum { first = 1 };\n");
    write_text("a b/kernels.c", "\xEF\xBB\xBF#include \"value.h\"\r\n// no newline \\");
    write_text("$<é>/value.h", "#include \"deep/more.h\"\n");
    write_text("$<é>/deep/more.h", "enum { second = 20 };\n");
    write_text("$<é>/kernels.c", " #  include \"value.h\"\n");
    write_text("\"it's\"/own.h", "enum { third = 300 };\n");
    write_text("\"it's\"/kernels.c",
               "#include \"own.h\"\nvoid add(double *sum) { *sum = first + second + third; }");
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_add_source(engine, "a b/kernels.c"));
    OK(yoke_add_source(engine, "$<é>/kernels.c"));
    OK(yoke_add_source(engine, "\"it's\"/kernels.c"));
    assert_near(run_once(engine, "add"), 321, 0);
}

static void check_refused(const char *source, const char *args, const char *part)
{
    yoke_engine *engine = engine_with(1, source);
    yoke_step *loop;
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){1, 1}, NULL, NULL, NULL));
    OK(yoke_add_map(engine, "pair", "g", "g", 2, YOKE_INT, 2, (int32_t[]){0, 0}));
    add_field(engine, "q", "g", YOKE_DOUBLE, 4, NULL);
    add_field(engine, "v", "g", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "flux", "g", "listen", args, &loop));
    REFUSED(other_compiler() ? yoke_compile(engine, loop, other_compiler(), NULL, 0)
                             : yoke_run(loop),
            part);
    yoke_close(engine);
}

static void a_signature_that_does_not_fit_is_reported_at_its_line(void **state)
{
    (void)state;
    static const char *const parameters[] = {
        "const double q[2][4]",
        "const float q[2][4], double *v",
        "double q[2][4], double *v",
        "const double q[2][3], double *v",
        "const double q[2][4], const double *v",
    };
    for (int i = 0; i < LENGTH(parameters); i++)
        check_refused(text("\n\nvoid listen(%s) {}", parameters[i]), "read q[pair], write v",
                      "kernels.c:3:");
    check_refused("void listen(void) {}", "read q[pair], write v",
                  "args call for: void listen(const double (*)[4], double *)");
}

static void an_extent_that_is_constant_only_to_cpp_is_checked_too(void **state)
{
    (void)state;
    const char *source =
        "static const int width = %d;\n"
        "void listen(const double new[2][width], double *restrict v) { *v = new[1][0]; }";
    yoke_engine *engine = engine_with(1, text(source, 4));
    OK(yoke_add_set(engine, "one", 1));
    OK(yoke_add_map(engine, "pair", "one", "one", 2, YOKE_INT, 2, (int32_t[]){0, 0}));
    add_field(engine, "q", "one", YOKE_DOUBLE, 4, (double[]){5, 6, 7, 8});
    add_field(engine, "v", "one", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "listen", "one", "read q[pair], write v");
    assert_near(read_number(engine, "v"), 5, 0);
    finish(engine);
    check_refused(text(source, 3), "read q[pair], write v", "kernels.c:2:");
}

static void a_table_of_offsets_may_be_for_another_grid(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(
        1, "static const long plane[] = {AT(0, 1), AT(1, 0)}, row[] = {AT(-1), AT(1)};\n"
           "void step(const double *u, double *v) { *v = u[row[1]] - u[row[0]]; }");
    OK(yoke_add_grid(engine, "g", 1, (int64_t[]){3}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, (double[]){1, 2, 4});
    add_field(engine, "v", "g", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "step", "g", "read u[star 1], write v");
    assert_field("v", ((double[]){2, 3, -2}));
    finish(engine);
}

static void other_faults_name_their_cause(void **state)
{
    (void)state;
    check_refused("void listen(double *v) {\n*v = unknown; }", "write v", "kernels.c:2:");
    check_refused("void listen(double *v) {\n*v = missing(1); }", "write v", "kernels.c:2:");
    char noisy[4000] = "", *end = noisy;
    for (int i = 0; i < 50; i++)
        end += sprintf(end, "static int warned%d(void) { return 1 << 40; }\n", i);
    check_refused(text("%svoid listen(float *v) {}", noisy), "write v", "kernels.c:51:");
    write_text("long.h", "\n\n\n\n");
    check_refused("#include \"long.h\"\n#if 0\n#include \"long.h\"\n#endif\nvoid listen(double *v) "
                  "{ *v = unknown; }",
                  "write v", "kernels.c:5:");
    check_refused("double helper(void);\nvoid listen(double *v) { *v = helper(); }", "write v",
                  "helper");
    check_refused("#include \"absent.h\"", "write v", "absent.h");
    check_refused("void other(double *v) {}", "write v",
                  "loop 'flux': no function named 'listen' is defined in kernels.c");
    check_refused("void listen(const double *q, double *v) { *v = q[AT(1)]; }",
                  "read q[star 1], write v", "one_offset_per_axis");
}

static void another_grids_kernel_does_no_harm_when_nothing_is_optimised(void **state)
{
    (void)state;
    yoke_engine *engine =
        engine_with(1, "void line(const double *u, double *v) { *v = u[AT(1)]; }\n"
                       "static const long plane[] = {AT(1, 0)};\n"
                       "void sheet(const double *u, double *v) { *v = u[AT(0, 1)] + u[*plane]; }");
    OK(yoke_configure(engine, "devices.cpu.flags = \"-O0\""));
    OK(yoke_add_grid(engine, "g", 1, (int64_t[]){3}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, (double[]){1, 2, 3});
    add_field(engine, "v", "g", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "line", "g", "read u[star 1], write v");
    assert_field("v", ((double[]){2, 3, 0}));
    yoke_step *misplaced;
    OK(yoke_add_loop(engine, "sheet", "g", NULL, "read u[star 1], write v", &misplaced));
    REFUSED(yoke_run(misplaced), "one_offset_per_axis");
    yoke_close(engine);
}

static void the_cpu_refuses_a_neighbour_without_a_stencil(void **state)
{
    (void)state;
    if (getenv("EMULATOR")) {
        print_message(
            "skipped: it takes a plain cpu device, which an emulator has no compiler for\n");
        skip();
    }
    yoke_engine *engine = engine_without_cpu(
        "enum { NORTH = AT(0, 1) };\nstatic const long east[] = {AT(1, 0)};\n"
        "void shift(const int *by, const double *u, double *v) { *v = u[AT(0, *by)]; }");
    yoke_step *shift;
    OK(yoke_configure(engine, "devices.cpu.threads=1"));
    OK(yoke_add_grid(engine, "g", 2, (int64_t[]){1, 3}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, 1, (double[]){1, 2, 3});
    add_field(engine, "v", "g", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "none", YOKE_INT, 1, 0);
    add_global(engine, "one", YOKE_INT, 1, 1);
    OK(yoke_add_loop(engine, "stray", "g", "shift", "read one, read u, write v", &shift));
    yoke_status status = yoke_run(shift);
    REFUSED(status ? status : yoke_wait(engine), "its loop has no stencil");
    run_loop(engine, "shift", "g", "read none, read u, write v");
    assert_field("v", ((double[]){1, 2, 3}));
    yoke_close(engine);
}

static void loops_with_one_signature_share_a_kernel(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(
        1, "void count(long *n) { *n = 1; }\n"
           "void unused(const double *u, double *v) { *v = u[AT(1, 2, 3)] + u[AT(1)]; }");
    OK(yoke_add_set(engine, "few", 3));
    OK(yoke_add_set(engine, "many", 300));
    add_global(engine, "a", YOKE_LONG, 1, 0);
    add_global(engine, "b", YOKE_LONG, 1, 0);
    yoke_step *loop;
    run_loop(engine, "count", "few", "sum a");
    OK(yoke_add_loop(engine, "again", "many", "count", "sum b", &loop));
    OK(yoke_run(loop));
    assert_near(read_number(engine, "a"), 3, 0);
    assert_near(read_number(engine, "b"), 300, 0);
    assert_int_equal(
        yoke_get_report(engine)->kernels_compiled + yoke_get_report(engine)->kernels_cached, 1);
    finish(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(names_that_iso_c_leaves_free_are_free),
        cmocka_unit_test(names_that_gpu_compilers_have_are_free),
        SCRATCH_TEST(arguments_convert_as_in_c),
        cmocka_unit_test(constants_are_exact_identifiers),
        SCRATCH_TEST(one_constant_may_stand_in_another_anywhere),
        SCRATCH_TEST(each_source_finds_the_headers_beside_it),
        cmocka_unit_test(a_signature_that_does_not_fit_is_reported_at_its_line),
        cmocka_unit_test(an_extent_that_is_constant_only_to_cpp_is_checked_too),
        cmocka_unit_test(a_table_of_offsets_may_be_for_another_grid),
        SCRATCH_TEST(other_faults_name_their_cause),
        cmocka_unit_test(another_grids_kernel_does_no_harm_when_nothing_is_optimised),
        cmocka_unit_test(the_cpu_refuses_a_neighbour_without_a_stencil),
        cmocka_unit_test(loops_with_one_signature_share_a_kernel),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
