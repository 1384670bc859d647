/* Yoke's own plugins conform. Those for GPUs are tried by tests/gpu/run. */
#include <stdlib.h>

#include "tests/support/command.h"
#include "tests/table/borrowed.h"

/* So that no slow machine is taken for a hang. */
#define CONFORM(...) RUN_YOKE("conform", "--time-limit", "10m", __VA_ARGS__)

/* Compiling takes most of the time, and the sanitizers learn nothing from more of it. */
#ifdef __SANITIZE_ADDRESS__
#define IS_SANITIZED true
#define RULES "--rules", "device,pack,unpack,copy,fill,memory.halo,order.launches,slot.lifetime"
#define VERDICT " breaks none of the chosen rules"
#else
#define IS_SANITIZED false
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

/* The tests of loops try its code at the usual -O3, which takes twice as long to compile. */
static void the_cpu_conforms(void **state)
{
    (void)state;
    check_conforms(CONFORM("cpu", RULES, "--set", "threads=3", "--set", "flags=-O1"), 0);
}

/* Its kernels are the CPU's, so they get other settings here, which also compile faster. */
static void the_simulator_conforms(void **state)
{
    (void)state;
    check_conforms(CONFORM("sim", RULES, "--set", "batch_bits=0", "--set", "flags=-O0"), 0);
}

static void the_example_conforms(void **state)
{
    (void)state;
    check_conforms(CONFORM(TOY, RULES), 0);
}

/* PoCL can't pass a table to a helper. Its optimiser would add a third to the time, and a block
 * makes it run the code that GPUs do. */
static void opencl_conforms_on_pocl(void **state)
{
    (void)state;
    setenv("POCL_CACHE_DIR", BUILD_FOLDER "/pocl", 0);
    setenv("POCL_WORK_GROUP_SPECIALIZATION", "0", 0); /* or it makes each kernel's code twice */
    if (IS_SANITIZED || !strstr(RUN_YOKE("devices").out, "Portable Computing Language")) {
        printf("skipped: conformance on PoCL %s\n", IS_SANITIZED
                                                        ? "is tried without the sanitizers"
                                                        : "needs it, and the opencl plugin");
        skip();
    }
    const struct outcome outcome =
        CONFORM("opencl", "--set", "flags=-cl-opt-disable", "--set", "block=16");
    check_conforms(outcome, 1);
    assert_contains(outcome.out, "\nkernel.pointers      declined: ");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_cpu_conforms),
        SCRATCH_TEST(the_simulator_conforms),
        SCRATCH_TEST(the_example_conforms),
        SCRATCH_TEST(opencl_conforms_on_pocl),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
