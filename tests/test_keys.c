/* A key that stands in the wrong group. */
#include "tests/support/command.h"

static void it_is_told_where_it_belongs(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"fusion=false", "unknown key 'fusion'; did you mean 'optimise.fusion'?"},
        {"cache.seed=1", "cache.seed: unknown key 'seed'; did you mean 'schedule.seed'?"},
        {"optimise.reproducible=true", "'reproducible'; it belongs at the top level"},
        {"steps=3", "unknown key 'steps'; did you mean 'constants.steps'?"},
        {"threads=3", "unknown key 'threads'; did you mean 'devices.cpu.threads'?"},
        {"flags=3", "unknown key 'flags'; did you mean 'globals.flags'?"},
        {"mpi.weigth=1", "unknown key 'weigth'; did you mean 'weight'?"}};
    write_text("case.cfg", "constants = { steps = 1; }; globals = { flags = 0; }; program = ();");
    for (int i = 0; i < LENGTH(cases); i++) {
        const struct outcome outcome = RUN_YOKE("run", "case.cfg", "--set", cases[i][0]);
        assert_contains(outcome.err, cases[i][1]);
        assert_int_equal(outcome.status, 2);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(it_is_told_where_it_belongs)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
