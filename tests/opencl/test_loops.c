/* Loops at OpenCL's limits. Most run with PoCL disguised as a GPU, and so in groups of 128. */
#include <stdlib.h>

#include "tests/opencl/support.h"
#include "tests/support/examples.h"

enum {
    SIDE = 7,
    NODES = SIDE * SIDE * SIDE,
    DIM = 3
};

/* Weighs each point of a star and of a box differently, so that no two may share a place. */
static const char stencils[] =
    "void use(const double *u, const double *b, double *v) {\n"
    "    for (int c = 0; c < 3; c++) for (int d = -reach; d <= reach; d++)\n"
    "        *v += (c + 1) * (d + 50) * (u[d * AT(1, 0, 0) + COMP(c)] + 2 * u[AT(0, d, 0) + "
    "COMP(c)]\n"
    "                                    + 3 * u[AT(0, 0, d) + COMP(c)]);\n"
    "    for (int n = 0; n < 27; n++) *v += n * b[AT(n / 9 - 1, n / 3 % 3 - 1, n % 3 - 1)]; }";

static double at(const double *values, int dim, int i, int j, int k, int c)
{
    const bool is_inside = i >= 0 && i < SIDE && j >= 0 && j < SIDE && k >= 0 && k < SIDE;
    return is_inside ? values[((i * SIDE + j) * SIDE + k) * dim + c] : 0;
}

static double stencils_at(const double *u, const double *b, int reach, int i, int j, int k)
{
    double sum = 0;
    for (int c = 0; c < DIM; c++)
        for (int d = -reach; d <= reach; d++)
            sum += (c + 1) * (d + 50) *
                   (at(u, DIM, i + d, j, k, c) + 2 * at(u, DIM, i, j + d, k, c) +
                    3 * at(u, DIM, i, j, k + d, c));
    for (int n = 0; n < 27; n++)
        sum += n * at(b, 1, i + n / 9 - 1, j + n / 3 % 3 - 1, k + n % 3 - 1, 0);
    return sum;
}

static yoke_engine *stencil_engine(const char *disguise, int reach, const double *u,
                                   const double *b)
{
    yoke_engine *engine = opencl_engine(disguise, "", stencils);
    OK(yoke_add_constant(engine, "reach", YOKE_INT, YOKE_SCALAR, &(int32_t){reach}));
    OK(yoke_add_grid(engine, "g", 3, (int64_t[]){SIDE, SIDE, SIDE}, NULL, NULL, NULL));
    add_field(engine, "u", "g", YOKE_DOUBLE, DIM, u);
    add_field(engine, "b", "g", YOKE_DOUBLE, 1, b);
    add_field(engine, "v", "g", YOKE_DOUBLE, 1, NULL);
    return engine;
}

static void check_stencils(const char *disguise, int reach)
{
    double *u = random_values(&(uint64_t){1}, NODES * DIM),
           *b = random_values(&(uint64_t){2}, NODES);
    double expected[NODES];
    for (int n = 0; n < NODES; n++)
        expected[n] = stencils_at(u, b, reach, n / SIDE / SIDE, n / SIDE % SIDE, n % SIDE);
    yoke_engine *engine = stencil_engine(disguise, reach, u, b);
    run_loop(engine, "use", "g", text("read u[star %d], read b[box 1], update v", reach));
    assert_field("v", expected);
    yoke_close(engine);
    free(u);
    free(b);
}

static void a_wide_star_and_a_box_share_their_windows_strides(void **state)
{
    (void)state;
    check_stencils("gpu 1.2", 6);
}

static void a_huge_stencil_is_read_in_place_or_declined(void **state)
{
    (void)state;
    check_stencils("", 30);
    check_declined(stencil_engine("gpu 1.2", 30, NULL, NULL), "g",
                   "read u[star 30], read b[box 1], update v", "no generic address space",
                   "narrow");
}

enum {
    FIELDS = 140
};

/* Each field takes the next one's value, and the last is a total. */
static void more_buffers_than_parameters_hold_are_pooled(void **state)
{
    (void)state;
    char source[FIELDS * 40] = "void use(", args[FIELDS * 16] = "";
    for (int i = 0; i < FIELDS; i++) {
        sprintf(source + strlen(source), "int *f%d, ", i);
        sprintf(args + strlen(args), "update f%d, ", i);
    }
    sprintf(source + strlen(source), "long *sum) { *sum = *f0;");
    for (int i = 0; i < FIELDS; i++)
        sprintf(source + strlen(source), "*f%d = *f%d;%s", i, i + 1 < FIELDS ? i + 1 : i,
                i + 1 < FIELDS ? "" : "}");
    yoke_engine *engine = opencl_engine("", "", source);
    OK(yoke_add_set(engine, "s", 3));
    for (int i = 0; i < FIELDS; i++)
        add_field(engine, text("f%d", i), "s", YOKE_INT, 1, (double[]){i, -i, 1000 + i});
    add_global(engine, "sum", YOKE_LONG, 1, 5);
    run_loop(engine, "use", "s", text("%sinc sum", args));
    for (int i = 1; i < FIELDS; i++)
        assert_field(text("f%d", i - 1), ((double[]){i, -i, 1000 + i}));
    assert_near(read_number(engine, "sum"), 1005, 0);
    yoke_close(engine);
}

static void airfoil_is_split_with_the_cpu_on_two_ranks(void **state)
{
    (void)state;
    disguise_as("gpu");
    setenv("MPIRUN", MPIRUN, false);
    write_text("split.cfg",
               "devices = { cpu = { threads = 1; }; x = { plugin = \"opencl\"; }; };\n"
               "schedule = { rules = ( { loops = \"wall\"; on = \"cpu\"; },\n"
               "                       { loops = \"flux\"; split = { x = 0.6; cpu = 0.4; }; },\n"
               "                       { loops = \"*\"; on = \"x\"; } ); };\n");
    check_example(run_program(WORDS(SOURCE_FOLDER "/tests/launch", "600", "-n", "2", YOKE, "run",
                                    EXAMPLES "/airfoil/case.cfg", "split.cfg")),
                  "airfoil", "case");
}

static void what_a_device_cannot_compute_is_declined(void **state)
{
    (void)state;
    yoke_engine *engine = opencl_engine("gpu no-long-atomics", "", "void use(double *v) {}");
    OK(yoke_add_set(engine, "s", 2));
    OK(yoke_add_map(engine, "m", "s", "s", 1, YOKE_INT, 2, (int32_t[]){0, 0}));
    add_field(engine, "v", "s", YOKE_DOUBLE, 1, NULL);
    check_declined(engine, "s", "inc v[m]", "no atomics of 64 bits", "argument 1");
    static const char *const wishes[][2] = {{"reproducible=true", "a reproducible run needs"},
                                            {"denormals=\"keep\"", "can't keep denormals"}};
    for (int i = 0; i < LENGTH(wishes); i++) {
        engine = opencl_engine("gpu inexact", "", "void use(double *v) {}");
        OK(yoke_configure(engine, wishes[i][0]));
        add_global(engine, "v", YOKE_DOUBLE, 1, 0);
        check_declined(engine, NULL, "write v", wishes[i][1], "OpenCL");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wide_star_and_a_box_share_their_windows_strides),
        cmocka_unit_test(a_huge_stencil_is_read_in_place_or_declined),
        cmocka_unit_test(more_buffers_than_parameters_hold_are_pooled),
        SCRATCH_TEST(airfoil_is_split_with_the_cpu_on_two_ranks),
        cmocka_unit_test(what_a_device_cannot_compute_is_declined),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
