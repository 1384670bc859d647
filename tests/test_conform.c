/* `yoke conform` on plugins that are broken on purpose, and on bad input. */
#include <dirent.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/conform/faults.h"
#include "tests/support/command.h"
#include "tests/table/borrowed.h"
#include "yoke_loader.h"

#define BROKEN BUILD_FOLDER "/fixtures/conform/broken.so"

/* So that no slow machine is taken for a hang. */
#define PATIENT "--time-limit", "10m"

/* The sanitizers would report the faults before the suite could, and they have seen most of its
 * code after a few rules. */
static void skip_if_sanitized(void)
{
#ifdef __SANITIZE_ADDRESS__
    printf("skipped: broken plugins are tried without the sanitizers\n");
    skip();
#endif
}

static struct outcome conform_with(const char *fault, const char *rules)
{
    setenv("BROKEN_FAULT", fault, 1);
    return RUN_YOKE("conform", BROKEN, "--rules", rules, PATIENT);
}

static const char *line_of(const char *rule, const char *verdict)
{
    return text("%-20s %s", rule, verdict);
}

static int count_entries(const char *folder)
{
    struct dirent **entries;
    const int count = scandir(folder, &entries, NULL, NULL);
    for (int i = 0; i < count; i++)
        free(entries[i]);
    free(entries);
    return count - 2;
}

/* The rules that it needs are tried too, and must hold. */
static bool is_caught(const struct fault *fault)
{
    /* Faults in chains are given to the CPU plugin, which is slow to optimise. */
    const bool is_cpus = strstr(fault->rule, "chain.");
    setenv("BROKEN_FAULT", fault->name, 1);
    const struct outcome outcome = RUN_YOKE("conform", BROKEN, "--rules", fault->rule, PATIENT,
                                            "--set", is_cpus ? "flags=-O0" : "index=0");
    const char *failure = strstr(outcome.out, line_of(fault->rule, "FAILED\n    rule "));
    if (outcome.status == 1 && failure && strstr(failure, "\n    expected ") &&
        strstr(failure, "\n    came ") && strstr(failure, fault->evidence ? fault->evidence : "") &&
        strstr(outcome.err, text("it breaks %s\n", fault->rule)))
        return true;
    print_error("'%s' should break %s alone:\n%s%s\n", fault->name, fault->rule, outcome.out,
                outcome.err);
    return false;
}

static void each_fault_is_caught_by_its_rule(void **state)
{
    (void)state;
    int missed = 0;
    skip_if_sanitized();
    const struct outcome sound = conform_with("none", "*");
    assert_contains(sound.out, " 0 failed, 0 declined, 4 left to the core, 0 not tried\n");
    assert_int_equal(sound.status, 0);
    for (const struct fault *fault = faults; fault->name; fault++)
        missed += !is_caught(fault);
    assert_int_equal(missed, 0);
}

static void each_rule_has_a_fault(void **state)
{
    (void)state;
    struct outcome listed = RUN_YOKE("conform", "--list");
    int count = 0;
    for (char *line = strtok(listed.out, "\n"); line; line = strtok(NULL, "\n"), count++) {
        const struct fault *fault = faults;
        assert_int_equal(line[strlen(line) - 1], '.');
        line[strcspn(line, " ")] = '\0';
        while (fault->name && strcmp(fault->rule, line) != 0)
            fault++;
        if (!fault->name)
            assert_string_equal(line, "table.exports");
    }
    assert_true(count > 100);
    const struct outcome outcome =
        RUN_YOKE("conform", BUILD_FOLDER "/fixtures/conform/exporting.so", "--rules", "table");
    assert_contains(outcome.out, line_of("table.exports", "FAILED"));
    assert_contains(outcome.out, "the symbol stray\n");
}

static void the_suite_goes_on_after_a_crash(void **state)
{
    (void)state;
    skip_if_sanitized();
    const struct outcome outcome = conform_with("pack crashes", "pack.strides,unpack.runs");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, line_of("pack.runs", "FAILED"));
    assert_contains(outcome.out, line_of("pack.strides", "not tried: it needs pack.runs\n"));
    assert_contains(outcome.out, line_of("unpack.runs", "passed\n"));
}

/* On a slow machine another call may run into so short a limit first, and stand in the way. */
static void the_suite_goes_on_after_a_hang(void **state)
{
    (void)state;
    skip_if_sanitized();
    setenv("BROKEN_FAULT", "pack hangs", 1);
    const struct outcome outcome = RUN_YOKE("conform", BROKEN, "--time-limit", "1", "--rules",
                                            "pack.runs,order.moves,device.close");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, " hung for ");
    assert_contains(outcome.out, "\ndevice.close ");
    if (strstr(outcome.err, "breaks pack.runs, order.moves\n"))
        assert_contains(outcome.out, line_of("device.close", "not tried: `pack` keeps hanging\n"));
}

static void printing_is_told_once_and_hides_nothing(void **state)
{
    (void)state;
    const struct outcome outcome = conform_with("open prints", "device.options,move.whole");
    assert_contains(outcome.out, line_of("device.options", "passed\n"));
    assert_contains(outcome.out, line_of("move.whole", "passed\n"));
    assert_contains(outcome.err, "it breaks device.open\n");
    assert_int_equal(conform_with("Clang counts its errors aloud", "compile.error").status, 0);
}

static void what_is_declined_or_left_out_has_not_passed(void **state)
{
    (void)state;
    struct outcome outcome = conform_with("declines stencils", "stencil.2d");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, line_of("stencil.2d", "declined: that is beyond this device\n"));
    assert_contains(outcome.out,
                    "6 passed, 0 failed, 1 declined, 0 left to the core, 0 not tried\n");
    assert_contains(outcome.out, "but declines some loops\n");
    outcome = RUN_YOKE("conform", TOY, "--rules", "copy.strides", PATIENT);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, line_of("copy.strides", "left to the core: there is no `copy`\n"));
    assert_contains(outcome.out,
                    "3 passed, 0 failed, 0 declined, 3 left to the core, 0 not tried\n");
}

static void keys_reach_the_device(void **state)
{
    (void)state;
    static const char *const spellings[] = {"threads=3", "devices.cpu.threads=3"};
    for (int i = 0; i < LENGTH(spellings); i++)
        assert_contains(
            RUN_YOKE("conform", "cpu", "--rules", "device.open", "--set", spellings[i], PATIENT)
                .out,
            ", 3 threads\n");
}

static void a_missing_device_is_no_fault_of_the_plugin(void **state)
{
    (void)state;
    struct outcome outcome = RUN_YOKE("conform", "cpu", "--set", "index=1", PATIENT);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "cpu has no device to test: there is no CPU with index 1");
    assert_null(strstr(outcome.out, "FAILED"));
    outcome = RUN_YOKE("conform", TOY, "--set", "index=1", PATIENT);
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "has only device 0");
}

static void a_long_report_ends_with_its_first_failure(void **state)
{
    (void)state;
    assert_contains(conform_with("no launch", "*").out, "\nMend table.slots first:\n    rule ");
    assert_null(strstr(conform_with("no launch", "table").out, "Mend"));
}

static void the_engine_explains_a_broken_plugin_too(void **state)
{
    (void)state;
    static const struct {
        const char *fault;
        int status;
        const char *message;
    } cases[] = {{"no head", 2, "broken.so does not start with YOKE_PLUGIN_HEAD"},
                 {"a later revision", 2, "broken.so was built for a later release"},
                 {"rows are aligned oddly", 2, "has a row_alignment of 24"},
                 {"open fails in silence", 1, "devices.one: its plugin gives no reason"},
                 {"declines in silence", 2, "declines it: its plugin gives no reason"},
                 {"no description", 0, "set   one "},
                 {"open crashes", 128 + SIGABRT, "/broken.so crashed (SIGABRT"}};
    skip_if_sanitized();
    setrlimit(RLIMIT_CORE, &(struct rlimit){0});
    write_text("k.c", "void set(double *u) { *u = 1; }\n");
    write_text("case.cfg", "source = \"k.c\"; sets = { s = { size = 3; }; };\n"
                           "fields = { u = { on = \"s\"; }; }; program = (\"set\");\n"
                           "loops = { set = { over = \"s\"; args = [\"write u\"]; }; };\n");
    for (int i = 0; i < LENGTH(cases); i++) {
        setenv("BROKEN_FAULT", cases[i].fault, 1);
        const struct outcome outcome =
            RUN_YOKE("run", "case.cfg", "--set", "devices.one.plugin=" BROKEN);
        assert_contains(outcome.err, cases[i].message);
        assert_int_equal(outcome.status, cases[i].status);
    }
}

static void bad_input_is_refused(void **state)
{
    (void)state;
    const struct {
        const char *const *words;
        const char *message;
    } cases[] = {
        {WORDS(YOKE, "conform"), "takes one plugin"},
        {WORDS(YOKE, "conform", "cpuu"), "'cpu'"},
        {WORDS(YOKE, "conform", "./absent.so"), "No such file"},
        {WORDS(YOKE, "conform", "./text.so"), "./text.so as a plugin: it is not a shared object"},
        {WORDS(YOKE, "conform", "./"), "it is a folder"},
        {WORDS(YOKE, "conform", "pipe.so"), "it is not a regular file"},
        {WORDS(YOKE, "conform", BUILD_FOLDER "/fixtures/no_entry.so"), "lacks the symbol"},
        {WORDS(YOKE, "conform", "cpu", "--rules", "map,nonsense"), "no rule matches 'nonsense'"},
        {WORDS(YOKE, "conform", "cpu", "--set", "thread=2"), "'threads'"},
        {WORDS(YOKE, "conform", "cpu", "--set", "threads=0"), "threads must be from 1"},
        {WORDS(YOKE, "conform", "cpu", "--set", "threads"), "KEY=VALUE"},
        {WORDS(YOKE, "conform", "cpu", "--set", "index=-1"), "counted from 0"},
        {WORDS(YOKE, "conform", "cpu", "--time-limit", "0"), "above zero"}};
    write_text("text.so", "This is no library.\n");
    assert_int_equal(mkfifo("pipe.so", 0600), 0);
    for (int i = 0; i < LENGTH(cases); i++) {
        const struct outcome outcome = run_program(cases[i].words);
        assert_contains(outcome.err, cases[i].message);
        assert_int_equal(outcome.status, 2);
    }
}

static void an_interrupt_leaves_nothing_behind(void **state)
{
    (void)state;
    assert_int_equal(mkdir("tmp", 0700), 0);
    setenv("BROKEN_FAULT", "probe hangs", 1);
    const pid_t child =
        start_program(WORDS("env", "TMPDIR=tmp", YOKE, "conform", BROKEN, PATIENT), "hung");
    while (count_entries("tmp") == 0)
        usleep(1000);
    kill(child, SIGTERM);
    assert_int_equal(finish_program(child, "hung").status, 128 + SIGTERM);
    assert_int_equal(count_entries("tmp"), 0);
}

static void a_tool_gets_a_table_and_its_options(void **state)
{
    (void)state;
    static const yoke_key keys[] = {
        {"link", YOKE_KEY_RATE, false}, {"block", YOKE_KEY_INTEGER, true}, {0}};
    const yoke_option *const *options;
    const char *path;
    yoke_entry_point *entry;
    yoke_engine *engine;
    assert_int_equal(yoke_open(&engine), YOKE_OK);
    OK(yoke_load_plugin(engine, "sim", &path, &entry));
    assert_string_equal(entry()->name, "sim");
    assert_contains(path, "/sim.so");
    REFUSED(yoke_load_plugin(engine, NULL, &path, &entry), "NULL");
    OK(yoke_configure(engine, "devices.one.link=2 GB/s"));
    OK(yoke_configure(engine, "devices.one.block.flux=64"));
    const yoke_setting *device = yoke_setting_member(yoke_settings(engine), "devices")->first;
    OK(yoke_read_options(engine, device, keys, NULL, &options));
    assert_true(options[0]->real == 2e9 && !options[1]);
    OK(yoke_read_options(engine, device, keys, "flux", &options));
    assert_true(!options[0] && options[1]->integer == 64);
    REFUSED(yoke_read_options(engine, device, NULL, NULL, &options), "link");
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_fault_is_caught_by_its_rule),
        SCRATCH_TEST(each_rule_has_a_fault),
        SCRATCH_TEST(the_suite_goes_on_after_a_crash),
        SCRATCH_TEST(the_suite_goes_on_after_a_hang),
        SCRATCH_TEST(printing_is_told_once_and_hides_nothing),
        SCRATCH_TEST(what_is_declined_or_left_out_has_not_passed),
        SCRATCH_TEST(keys_reach_the_device),
        SCRATCH_TEST(a_missing_device_is_no_fault_of_the_plugin),
        SCRATCH_TEST(a_long_report_ends_with_its_first_failure),
        SCRATCH_TEST(the_engine_explains_a_broken_plugin_too),
        SCRATCH_TEST(bad_input_is_refused),
        SCRATCH_TEST(an_interrupt_leaves_nothing_behind),
        SCRATCH_TEST(a_tool_gets_a_table_and_its_options),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
