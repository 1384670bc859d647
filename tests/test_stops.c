/* Signals and --time-limit. A kernel raises each signal, so it comes at a known step. */
#include <jansson.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/duration.h"
#include "tests/support/launcher.h"

#define FOUR_LINES "i=1 total=6\ni=2 total=18\ni=3 total=36\ni=4 total=60\n"

/* The rank that has the grid's last node gets the signal, in the second pass. */
static void write_case(const char *checkpoint)
{
    write_text("kernels.c", "#include <signal.h>\n#include <threads.h>\n"
                            "void work(const long at[1], const long *i, const long *number, const "
                            "long *times, long *total)\n"
                            "{\n    *total = *i;\n"
                            "    for (long n = 0; n < *times && *at == 5 && *i == 2; n++) {\n"
                            "        if (n > 0) thrd_sleep(&(struct timespec){0, 100000000}, 0);\n"
                            "        raise(*number);\n    }\n}\n");
    write_text("case.cfg",
               text("source = \"kernels.c\"; globals = { number = 0; times = 1; total = 0; };\n"
                    "sets = { line = { shape = [6]; }; }; devices = { cpu = { threads = 1; }; };\n"
                    "loops = { work = { over = \"line\";\n"
                    "  args = [\"index\", \"read i\", \"read number\", \"read times\", \"inc "
                    "total\"]; }; };\n"
                    "program = ({ repeat = 4; counter = \"i\"; do = (\"work\", { print = [\"i\", "
                    "\"total\"]; } %s); });",
                    checkpoint));
}

#define CHECKPOINT ", { every = 100; checkpoint = \"it's {i}.h5\"; }"

static void each_signal_stops_with_a_checkpoint_and_a_report(void **state)
{
    (void)state;
    write_case(CHECKPOINT);
    const int signals[] = {SIGUSR1, SIGTERM, SIGINT};
    for (int i = 0; i < LENGTH(signals); i++) {
        const struct outcome outcome =
            RUN_YOKE("run", "case.cfg", "--set", text("globals.number=%d", signals[i]), "--report",
                     "report.json");
        assert_contains(outcome.err,
                        "yoke: stopped on request in pass 2 of 4\n"
                        "yoke: to go on, run the case again with --restart 'it'\\''s 2.h5'\n");
        assert_int_equal(outcome.status, 3);
        assert_string_equal(outcome.out, "i=1 total=6\n");
        json_t *report = json_load_file("report.json", 0, NULL);
        int calls, has_stopped;
        assert_int_equal(
            json_unpack(report, "{sb s[{si}]}", "stopped", &has_stopped, "loops", "calls", &calls),
            0);
        assert_true(has_stopped && calls == 2);
        json_decref(report);
        assert_prints(RUN_YOKE("run", "case.cfg", "--restart", "it's 2.h5"),
                      strstr(FOUR_LINES, "i=2"));
        assert_true(unlink("report.json") == 0 && unlink("it's 2.h5") == 0);
    }
}

static void one_ranks_signal_stops_all(void **state)
{
    (void)state;
    write_case(", { every = 100; checkpoint = \"run.h5\"; }");
    const struct outcome first =
        RUN_YOKE_ON(3, "run", "case.cfg", "--set", text("globals.number=%d", SIGUSR1));
    assert_contains(first.err, "stopped on request in pass ");
    assert_int_equal(first.status, 3);
    const struct outcome second = RUN_YOKE("run", "case.cfg", "--restart", "run.h5");
    assert_string_equal(text("%s%s", first.out, second.out), FOUR_LINES);
}

static void only_a_second_interrupt_ends_the_run_at_once(void **state)
{
    (void)state;
    write_case("");
    struct outcome outcome = RUN_YOKE("run", "case.cfg", "--set", "globals.times=2", "--set",
                                      text("globals.number=%d", SIGINT));
    assert_int_equal(outcome.status, 128 + SIGINT);
    assert_contains(outcome.err, "a second Ctrl-C ends the run at once");
    outcome = RUN_YOKE("run", "case.cfg", "--set", "globals.times=2", "--set",
                       text("globals.number=%d", SIGTERM));
    assert_int_equal(outcome.status, 3);
    assert_contains(outcome.err, "this run has written no checkpoint");
}

static void an_interrupt_that_ends_the_reader_of_the_messages_costs_no_checkpoint(void **state)
{
    (void)state;
    write_case(", { every = 100; checkpoint = \"run.h5\"; }");
    /* Standard error is a pipe whose only reader has gone. */
    assert_int_equal(mkfifo("log", 0600), 0);
    const struct outcome outcome =
        run_program(WORDS("sh", "-c", "exec \"$0\" run case.cfg --set \"$1\" 3<>log 2>log 3<&-",
                          YOKE, text("globals.number=%d", SIGINT)));
    assert_int_equal(outcome.status, 3);
    assert_prints(RUN_YOKE("run", "case.cfg", "--restart", "run.h5"), strstr(FOUR_LINES, "i=2"));
}

/* The limit has passed before the program begins, so each job does one step. */
static void a_series_of_jobs_with_a_time_limit_comes_to_the_end(void **state)
{
    (void)state;
    write_case(", { every = 100; checkpoint = \"run.h5\"; }");
    struct outcome outcome = RUN_YOKE("run", "case.cfg", "--time-limit", "0");
    char printed[sizeof outcome.out] = "";
    int jobs = 1;
    for (; outcome.status == 3 && jobs < 20; jobs++) {
        assert_contains(outcome.err, "stopped at the time limit");
        outcome = RUN_YOKE("run", "case.cfg", "--time-limit", "0:00", "--restart", "run.h5");
        snprintf(printed, sizeof printed, "%s", text("%s%s", printed, outcome.out));
    }
    assert_int_equal(jobs, 8);
    assert_string_equal(printed, FOUR_LINES);
    assert_prints(RUN_YOKE("run", "case.cfg", "--time-limit", "2h"), FOUR_LINES);
    outcome = RUN_YOKE("run", "case.cfg", "--time-limit", "soon");
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, "takes a time such as");
}

/* The case file is a pipe, so the command is in its set-up for as long as that stays open. */
static struct outcome signal_in_set_up(const char *last_words)
{
    assert_int_equal(mkfifo("late.cfg", 0600), 0);
    const pid_t child = start_program(WORDS(YOKE, "run", "early.cfg", "late.cfg"), "run");
    FILE *pipe = fopen("late.cfg", "we");
    assert_int_equal(kill(child, SIGTERM), 0);
    if (last_words) {
        fputs(last_words, pipe);
        fclose(pipe);
    }
    const struct outcome outcome = finish_program(child, "run");
    if (!last_words)
        fclose(pipe);
    unlink("late.cfg");
    return outcome;
}

static void a_signal_during_set_up_stops_before_the_first_step(void **state)
{
    (void)state;
    write_text("early.cfg", "globals = { a = 1; };\n"
                            "program = ({ print = \"a\"; }, { checkpoint = \"run.h5\"; });");
    struct outcome outcome = signal_in_set_up(NULL);
    assert_int_equal(outcome.status, 3);
    assert_contains(outcome.err, "stopped on request during set-up");
    assert_int_equal(access("run.h5", F_OK), -1);
    outcome = signal_in_set_up("globals = { a = 2; };");
    assert_int_equal(outcome.status, 3);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, "before any step had run");
    /* Unless the machine was so slow that the command gave up waiting. */
    if (!strstr(outcome.err, "during set-up"))
        assert_prints(RUN_YOKE("run", "early.cfg", "--restart", "run.h5"), "a=2\n");
}

static void a_signal_ends_a_compiler_that_hangs(void **state)
{
    (void)state;
    write_case("");
    write_text("stuck", "#!/bin/sh\necho $$ >compiler\nkill -TERM $PPID\nexec sleep 600\n");
    assert_int_equal(chmod("stuck", 0700), 0);
    assert_int_equal(mkdir("tmp", 0700), 0);
    const struct outcome outcome =
        run_program(WORDS("env", "CC=./stuck", "TMPDIR=tmp", YOKE, "run", "case.cfg"));
    assert_contains(outcome.err, "stopped on request during set-up");
    assert_int_equal(outcome.status, 3);
    /* Unless the machine was so slow that the command did not wait to tidy up. */
    if (!strstr(outcome.err, "no checkpoint"))
        return;
    char *compiler = read_text("compiler");
    assert_int_equal(kill((pid_t)strtol(compiler, NULL, 10), 0), -1);
    free(compiler);
    assert_int_equal(rmdir("tmp"), 0);
}

static void times_are_read_as_people_type_them(void **state)
{
    (void)state;
    static const struct {
        const char *text;
        double seconds;
    } times[] = {{"90", 90},     {"0.5", 0.5},      {"1e3", 1000},        {"30s", 30},
                 {"500ms", 0.5}, {"10m", 600},      {"10 min", 600},      {"2H", 7200},
                 {"1.5h", 5400}, {"1h30m", 5400},   {"1h 2m 3s", 3723},   {"2d", 172800},
                 {"5:30", 330},  {"1:30:00", 5400}, {"48:00:00", 172800}, {"1-02:00:05", 93605}};
    for (int i = 0; i < LENGTH(times); i++) {
        double seconds;
        assert_true(duration_parse(times[i].text, &seconds));
        assert_near(seconds, times[i].seconds, 0);
    }
    for (const char *const *wrong =
             WORDS("", "-1", "h", "1x", "1h30", "30m1h", "1:", ":30", "1:60", "1:2:3:4", "1-2:30",
                   "inf", "nan", "1e999", "0x1d", ".", "5 ", "1,5h");
         *wrong; wrong++)
        if (duration_parse(*wrong, &(double){0}))
            fail_msg("'%s' is taken for a time", *wrong);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_signal_stops_with_a_checkpoint_and_a_report),
        SCRATCH_TEST(one_ranks_signal_stops_all),
        SCRATCH_TEST(only_a_second_interrupt_ends_the_run_at_once),
        SCRATCH_TEST(an_interrupt_that_ends_the_reader_of_the_messages_costs_no_checkpoint),
        SCRATCH_TEST(a_series_of_jobs_with_a_time_limit_comes_to_the_end),
        SCRATCH_TEST(a_signal_during_set_up_stops_before_the_first_step),
        SCRATCH_TEST(a_signal_ends_a_compiler_that_hangs),
        cmocka_unit_test(times_are_read_as_people_type_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
