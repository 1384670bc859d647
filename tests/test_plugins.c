/* Finding and loading plugins. */
#include <sched.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/command.h"
#include "tests/support/machine.h"

#define FIXTURES BUILD_FOLDER "/fixtures"

static void check_refused(const char *setting, const char *part)
{
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_configure(engine, setting));
    REFUSED(yoke_start_devices(engine), part);
    yoke_close(engine);
}

static void what_is_no_usable_plugin_gets_a_clear_error(void **state)
{
    (void)state;
    write_text("notes.so", "not a library\n");
    assert_int_equal(run_program(WORDS("cp", BUILD_FOLDER "/lib/yoke/cpu.so", "cut.so")).status, 0);
    assert_int_equal(truncate("cut.so", 9000), 0);
    check_refused("devices.cpu.plugin=notes.so", "cannot load notes.so as a plugin");
    check_refused("devices.cpu.plugin=cut.so", "the file is cut short");
    check_refused("devices.cpu.plugin=" FIXTURES "/no_entry.so",
                  "lacks the symbol yoke_plugin_entry");
    check_refused("devices.cpu.plugin=" FIXTURES "/wrong_version.so",
                  "is for ABI version 42, and this engine has version 1");
    check_refused("devices.cpu.plugin=" FIXTURES "/no_slots.so",
                  "lacks the required slot 'allocate'");
    check_refused("devices.cpu.plugin=abacus", "unknown plugin 'abacus'");
    check_refused("devices.cpu.thread=2", "unknown key 'thread'; did you mean 'threads'?");
    check_refused("devices.cpu.threads=0", "devices.cpu: threads must be from 1");
    check_refused("devices.cpu.threads=two", "expected an integer");
    check_refused("device.cpu.threads=2", "did you mean 'devices'?");
}

static void an_optional_device_may_be_missing_and_an_older_table_runs(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with(2, "void count(long *n) { *n = 1; }");
    OK(yoke_configure(engine, "devices.cpu.plugin=" FIXTURES "/older.so"));
    OK(yoke_configure(engine, "devices.gpu={ plugin = \"abacus\"; optional = true; }"));
    OK(yoke_add_set(engine, "all", 77));
    add_global(engine, "n", YOKE_LONG, 1, 0);
    OK(yoke_start_trace(engine));
    run_loop(engine, "count", "all", "sum n");
    assert_near(read_number(engine, "n"), 77, 0);
    int launches = 0;
    for (int64_t row = 0; yoke_get_event(engine, row); row++)
        launches += yoke_get_event(engine, row)->track == YOKE_TRACK_DEVICE;
    assert_int_equal(launches, 1);
    yoke_close(engine);
}

static void the_devices_command_says_why_a_plugin_is_unusable(void **state)
{
    (void)state;
    const struct outcome outcome =
        run_program(WORDS("env", "YOKE_PLUGIN_PATH=/absent::" FIXTURES, YOKE, "devices"));
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "wrong_version unusable: the plugin");
    assert_contains(outcome.out, "\ncpu ");
}

static void the_threads_follow_the_affinity_mask(void **state)
{
    (void)state;
    const char *core = text("%d", sched_getcpu());
    assert_contains(
        run_program(WORDS("env", "-u", "OMP_NUM_THREADS", "taskset", "-c", core, YOKE, "devices"))
            .out,
        ", 1 thread\n");
    assert_contains(run_program(WORDS("env", "OMP_NUM_THREADS=5", YOKE, "devices")).out,
                    ", 5 threads\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(what_is_no_usable_plugin_gets_a_clear_error),
        cmocka_unit_test(an_optional_device_may_be_missing_and_an_older_table_runs),
        SCRATCH_TEST(the_devices_command_says_why_a_plugin_is_unusable),
        SCRATCH_TEST(the_threads_follow_the_affinity_mask),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
