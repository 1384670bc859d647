/* Yoke's own plugins conform. Those for GPUs are tried by tests/gpu/run. */
#include "tests/support/command.h"
#include "tests/table/borrowed.h"

/* So that no slow machine is taken for a hang. */
#define CONFORM(...) RUN_YOKE("conform", "--time-limit", "10m", __VA_ARGS__)

/* Compiling takes most of the time, and the sanitizers learn nothing from more of it. */
#ifdef __SANITIZE_ADDRESS__
#define RULES "--rules", "device,pack,unpack,copy,fill,memory.halo,order.launches,slot.lifetime"
#define VERDICT " breaks none of the chosen rules"
#else
#define RULES "--rules", "*"
#define VERDICT " conforms"
#endif

static void check_conforms(struct outcome outcome, int declined)
{
    if (outcome.status != 0)
        fail_msg("%s%s", outcome.out, outcome.err);
    assert_contains(outcome.out, text(" 0 failed, %d declined, ", declined));
    assert_contains(outcome.out, " 0 not tried\n");
    assert_contains(outcome.out, VERDICT);
}

static void the_cpu_conforms(void **state)
{
    (void)state;
    check_conforms(CONFORM("cpu", RULES, "--set", "threads=3"), 0);
}

/* Its kernels are the CPU's, so they get other settings here, which also compile faster. */
static void the_simulator_conforms(void **state)
{
    (void)state;
    check_conforms(CONFORM("sim", RULES, "--set", "batch_bits=0", "--set", "flags=-O1"), 0);
}

static void the_example_conforms(void **state)
{
    (void)state;
    check_conforms(CONFORM(TOY, RULES), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_cpu_conforms),
        SCRATCH_TEST(the_simulator_conforms),
        SCRATCH_TEST(the_example_conforms),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
