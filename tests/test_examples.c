/* Each example against the answer in its .expect file, which says where that comes from. */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/examples.h"
#include "tests/support/launcher.h"

static void run_example(const char *name, const char *answer, const char *setting,
                        const char *picture)
{
    check_example(RUN_YOKE("run", text(EXAMPLES "/%s/case.cfg", name), "--set", setting), name,
                  answer);
    assert_int_equal(unlink(picture), 0);
}

static void small_examples_are_right_on_one_to_three_threads(void **state)
{
    (void)state;
    static const char *const settings[] = {"devices.cpu.threads=1", "devices.cpu.threads=2",
                                           "devices.cpu.threads=3"};
    for (int i = 0; i < LENGTH(settings); i++) {
        run_example("heat", "case", settings[i], "heat.png");
        run_example("wave", "double", settings[i], "wave.png");
        run_example("cg", "case", settings[i], "cg.png");
        run_example("airfoil", "case", settings[i], "density.png");
    }
    run_example("wave", "float", "types.real=float", "wave.png");
}

static void a_shuffled_airfoil_mesh_gives_the_same_residuals(void **state)
{
    (void)state;
    const pid_t child =
        start_program(WORDS(BUILD_FOLDER "/bin/airfoil-mesh", "20", "30", "7"), "mesh");
    assert_int_equal(link("mesh.out", "shuffled.su2"), 0);
    assert_int_equal(finish_program(child, "mesh").status, 0);
    run_example("airfoil", "case", "mesh.file=shuffled.su2", "density.png");
}

static void euler_converges_and_meshio_reads_what_it_saves(void **state)
{
    (void)state;
    run_example("euler", "case", "devices.cpu.threads=2", "mach.png");
    assert_prints(run_program(WORDS(PYTHON, SOURCE_FOLDER "/tests/fixtures/read_euler.py",
                                    "euler.xdmf", EXAMPLES "/euler/naca0012.msh")),
                  "agrees\n");
}

/* The start is a product of two boxes, and each sine mode shrinks by its own factor a step. */
static void the_c_example_agrees_with_a_sine_series(void **state)
{
    (void)state;
    enum {
        N = 128,
        STEPS = 500
    };
    double modes[2][N + 1] = {{0}}, middle = 0;
    for (int k = 1; k <= N; k++)
        for (int i = 0; i < 2 * 40; i++)
            modes[i / 40][k] += 2.0 / (N + 1) *
                                sin(M_PI * k * ((i < 40 ? 20 : 10) + i + 1) / (N + 1)) *
                                sin(M_PI * k * 65 / (N + 1));
    for (int k = 1; k <= N; k++)
        for (int l = 1; l <= N; l++)
            middle +=
                100 * modes[0][k] * modes[1][l] *
                pow(0.2 + 0.4 * cos(M_PI * k / (N + 1)) + 0.4 * cos(M_PI * l / (N + 1)), STEPS);
    const struct outcome outcome = run_program(WORDS(BUILD_FOLDER "/bin/heat-api"));
    assert_int_equal(outcome.status, 0);
    check_answer(outcome.out, text("# within: 1e-10 0\nmiddle=%.17g\n", middle));
    assert_int_equal(access("plate.png", R_OK), 0);
}

/* A cosine keeps its shape, and shrinks by the cosine of its angle a bead in each step. */
static void the_mpi_example_damps_a_cosine(void **state)
{
    (void)state;
    const double first = pow(cos(2 * M_PI * 5 / 600), 200);
    const struct outcome outcome = run_on_ranks(3, WORDS(BUILD_FOLDER "/bin/ring-api"));
    assert_int_equal(outcome.status, 0);
    check_answer(outcome.out,
                 text("# within: 1e-10 0\nfirst=%.17g norm=%.17g\n", first, first * sqrt(300)));
}

static void a_cpp_program_can_use_the_api(void **state)
{
    (void)state;
    assert_prints(run_program(WORDS(BUILD_FOLDER "/fixtures/from_cpp")), "total=45\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(small_examples_are_right_on_one_to_three_threads),
        SCRATCH_TEST(a_shuffled_airfoil_mesh_gives_the_same_residuals),
        SCRATCH_TEST(euler_converges_and_meshio_reads_what_it_saves),
        SCRATCH_TEST(the_c_example_agrees_with_a_sine_series),
        SCRATCH_TEST(the_mpi_example_damps_a_cosine),
        SCRATCH_TEST(a_cpp_program_can_use_the_api),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
