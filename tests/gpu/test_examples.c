/* The examples on a GPU alone, and shared with the CPU. */
#include "tests/support/examples.h"
#include "tests/support/gpu.h"

static void run_example(const char *name, const char *answer, const char *one, const char *other)
{
    const struct outcome outcome = RUN_YOKE("run", text(EXAMPLES "/%s/case.cfg", name), "--set",
                                            gpu_setting(""), "--set", one, "--set", other);
    assert_contains(outcome.err, " gpu ");
    check_example(outcome, name, answer);
}

static void the_examples_are_right_on_the_gpu_alone(void **state)
{
    (void)state;
    const char *alone = "schedule.policy=auto";
    run_example("heat", "case", alone, alone);
    run_example("wave", "double", alone, alone);
    run_example("wave", "float", alone, "types.real=float");
    run_example("cg", "case", alone, alone);
}

static void the_examples_are_right_when_shared_with_the_cpu(void **state)
{
    (void)state;
    const char *cpu = "devices.cpu.plugin=cpu";
    run_example("airfoil", "case", cpu,
                "schedule.rules=({ loops = [\"wall\", \"farfield\"]; on = \"cpu\"; },"
                "{ loops = \"*\"; on = \"gpu\"; })");
    run_example("cg", "case", cpu, "schedule.policy=random");
    run_example("wave", "double", cpu, "schedule.policy=round_robin");
}

/* Its kernels use only +, -, *, / and sqrt. */
static void airfoil_prints_the_cpus_bytes_in_a_reproducible_run(void **state)
{
    (void)state;
    const char *path = EXAMPLES "/airfoil/case.cfg", *mode = "reproducible=true";
    const char *steps = "constants={ steps = 40; shown = 10; }";
    const struct outcome on_cpu =
        RUN_YOKE("run", path, "--set", mode, "--set", steps, "--set", "devices.cpu.threads=2");
    assert_contains(on_cpu.out, "step=40 rms=");
    assert_prints(RUN_YOKE("run", path, "--set", mode, "--set", steps, "--set", gpu_setting("")),
                  on_cpu.out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_examples_are_right_on_the_gpu_alone),
        SCRATCH_TEST(the_examples_are_right_when_shared_with_the_cpu),
        SCRATCH_TEST(airfoil_prints_the_cpus_bytes_in_a_reproducible_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
