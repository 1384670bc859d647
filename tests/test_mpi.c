/* What takes a launch of its own: MPI's life cycle, and the command on several ranks. */
#include <jansson.h>
#include <sched.h>
#include <stdlib.h>

#include "core/devices/node.h"
#include "tests/support/launcher.h"

#define HOST(...) WORDS(BUILD_FOLDER "/fixtures/host", __VA_ARGS__)

static int count_in(const char *whole, const char *part)
{
    int count = 0;
    for (; (whole = strstr(whole, part)); whole++)
        count++;
    return count;
}

static void without_a_launcher_mpi_starts_only_when_told_to(void **state)
{
    (void)state;
    assert_prints(run_program(HOST("open", "join", "start", "close", "open", "mpi.initialize=Auto",
                                   "join", "close", "open", "world", "close")),
                  "1 ranks\n1 ranks\n"
                  "status 2: a communicator needs MPI to be running; call MPI_Init first\nend\n");
    /* Or Open MPI starts a daemon, and looks for ssh. */
    setenv("OMPI_MCA_ess_singleton_isolated", "1", true);
    assert_prints(run_program(HOST("open", "mpi.initialize=true", "mpi.thread_level=single", "join",
                                   "close")),
                  "init single\n1 ranks\nend\nfinalize, 0 left\n");
    unsetenv("OMPI_MCA_ess_singleton_isolated");
}

static void a_senseless_setting_is_named(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"mpi.initialize=maybe", "mpi.initialize: expected true, false or \"auto\", not \"maybe\""},
        {"mpi.initialize=1", "mpi.initialize: expected true, false or \"auto\""},
        {"mpi.thread_level=many", "\"serialized\" or \"multiple\", not \"many\""},
        {"mpi.thread_level=2", "mpi.thread_level: expected"},
        {"mpi.finalize=later", "mpi.finalize: expected true or false"},
        {"mpi.weight=0", "a weight is above 0, not 0"},
        {"mpi.initialise=true", "initialize"},
        {"mpi=true", "expected a group"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine = engine_with(1, NULL);
        OK(yoke_configure(engine, cases[i][0]));
        REFUSED(yoke_rank(engine, NULL, NULL), cases[i][1]);
        REFUSED(yoke_start_devices(engine), cases[i][1]);
        yoke_close(engine);
    }
    yoke_engine *engine = engine_with(1, NULL);
    OK(yoke_add_set(engine, "cells", 3));
    OK(yoke_configure(engine, "mpi.initialize=true"));
    REFUSED(yoke_start_devices(engine), "it changed after the ranks had joined");
    yoke_close(engine);
}

static void yoke_ends_what_it_started_once_and_at_exit(void **state)
{
    (void)state;
    assert_prints(run_on_ranks(2, HOST("open", "join", "close", "open", "mpi.initialize=true",
                                       "mpi.finalize=true", "join")),
                  "init funneled\n2 ranks\n2 ranks\nend\nfinalize, 0 left\n");
    assert_prints(
        run_on_ranks(2, HOST("open", "mpi.thread_level=serialized", "join", "finalize", "close")),
        "init serialized\n2 ranks\nfinalize, 0 left\nend\n");
    const struct outcome kept =
        run_on_ranks(1, HOST("open", "mpi.finalize=false", "join", "close"));
    assert_int_equal(strncmp(kept.out, "init funneled\n1 ranks\nend\n", 26), 0);
    assert_null(strstr(kept.out, "finalize, "));
}

static void yoke_leaves_mpi_to_a_host_that_started_it(void **state)
{
    (void)state;
    const struct outcome outcome = run_on_ranks(1, HOST("init", "open", "join", "close"));
    assert_int_equal(strncmp(outcome.out, "init single\n1 ranks\nend\n", 24), 0);
    assert_null(strstr(outcome.out, "finalize, "));
}

static void the_host_may_finalize_first(void **state)
{
    (void)state;
    assert_prints(
        run_on_ranks(2, HOST("init", "open", "mpi.initialize=false", "world", "join", "finalize",
                             "start", "close", "open", "join", "close", "open",
                             "mpi.initialize=false", "join", "start", "close")),
        "init single\n2 ranks\nfinalize, 0 left\n"
        "status 2: MPI has been finalized, so this engine can only be closed\n"
        "status 2: MPI has been finalized, and cannot start again; with mpi.initialize = false an "
        "engine runs alone\n1 ranks\nend\n");
}

static void a_thread_level_is_checked_against_what_mpi_grants(void **state)
{
    (void)state;
    assert_prints(run_on_ranks(2, HOST("open", "mpi.thread_level=multiple", "join", "close", "open",
                                       "mpi.thread_level=funneled", "join", "close")),
                  "init multiple\nstatus 2: --set mpi.thread_level: \"multiple\" is asked for, but "
                  "MPI grants only \"serialized\"\n2 ranks\nend\nfinalize, 0 left\n");
}

static void processes_that_run_alone_under_a_launcher_say_so(void **state)
{
    (void)state;
    const struct outcome outcome =
        run_on_ranks(2, HOST("open", "mpi.initialize=false", "join", "close"));
    assert_int_equal(outcome.status, 0);
    assert_int_equal(count_in(outcome.out, "runs the whole case alone"), 2);
    assert_int_equal(count_in(outcome.out, "1 ranks\n"), 2);
    assert_null(strstr(outcome.out, "init "));
}

static int warnings_under_srun(const char *tasks, const char *setting)
{
    setenv("SLURM_STEP_NUM_TASKS", tasks, true);
    const struct outcome outcome = run_program(HOST("open", setting, "join", "start", "close"));
    unsetenv("SLURM_STEP_NUM_TASKS");
    assert_int_equal(outcome.status, 0);
    return count_in(outcome.out, "tasks without MPI");
}

static void tasks_that_srun_started_without_mpi_say_so(void **state)
{
    (void)state;
    assert_int_equal(warnings_under_srun("4", "mpi.initialize=auto"), 1);
    assert_int_equal(warnings_under_srun("1", "mpi.initialize=auto"), 0);
    assert_int_equal(warnings_under_srun("4", "mpi.initialize=false"), 0);
}

static void a_forked_child_leaves_mpi_alone_as_it_exits(void **state)
{
    (void)state;
    assert_prints(run_on_ranks(2, HOST("open", "join", "fork", "start", "close")),
                  "init funneled\n2 ranks\nend\nfinalize, 0 left\n");
}

static void a_rank_that_exits_or_loses_mpi_ends_the_others(void **state)
{
    (void)state;
    assert_prints(run_on_ranks(2, HOST("open", "join", "exit-1", "start", "close")),
                  "init funneled\n2 ranks\n"
                  "status 1: rank 1: it closed its engine while other ranks went on\n"
                  "end\nfinalize, 0 left\n");
    const struct outcome outcome =
        run_on_ranks(2, HOST("open", "join", "break-1", "start", "close"));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.out, "status 1: MPI_Iallreduce failed: ");
}

/* The command */

static void write_case(void)
{
    write_text("kernels.c", "void start(const long *i, double *u) { *u = i[0]; }\n"
                            "void raise(double *u) { *u += 1; }\n"
                            "void look(const double *u, double *v) { *v = u[AT(1)]; }\n"
                            "void add(const double *v, double *sum) { *sum = *v; }\n");
    write_text("case.cfg",
               "source = \"kernels.c\"; constants = { n = 1L; }; globals = { sum = 0.0; };\n"
               "sets = { line = { shape = [3000]; }; };\n"
               "fields = { u = { on = \"line\"; }; v = { on = \"line\"; }; };\n"
               "loops = { start = { over = \"line\"; args = [\"index\", \"write u\"]; };\n"
               "  raise = { over = \"line\"; args = [\"update u\"]; };\n"
               "  look = { over = \"line\"; args = [\"read u[star 1]\", \"write v\"]; };\n"
               "  add = { over = \"line\"; args = [\"read v\", \"sum sum\"]; }; };\n"
               "program = (\"start\", { repeat = \"n\"; do = (\"raise\", \"look\"); }, \"add\",\n"
               "  { print = [\"sum\"]; });\n"
               "devices = { cpu = { threads = 1; }; };\n");
}

/* Of three ranks, only the middle one has the last word. */
static struct outcome run_with_odd_rank(const char *common, const char *odd)
{
    return run_on_ranks(1, WORDS(YOKE, "run", "case.cfg", common, ":", "-n", "1", YOKE, "run",
                                 "case.cfg", common, odd, ":", "-n", "1", YOKE, "run", "case.cfg",
                                 common));
}

static void check_failure(struct outcome outcome, int status, const char *rank, const char *cause)
{
    assert_contains(outcome.err, cause);
    assert_contains(outcome.err, rank);
    assert_int_equal(count_in(outcome.err, "yoke: "), 1);
    assert_int_equal(outcome.status, status);
    assert_null(strstr(outcome.out, "sum="));
}

#define ONCE "--set=constants.n=1"
#define FOR_EVER "--set=constants.n=1000000000000L"
#define BREAKING "--set=devices.cpu.plugin=" BUILD_FOLDER "/fixtures/failing.so"

static void a_failure_on_one_rank_ends_all_with_its_message(void **state)
{
    (void)state;
    write_case();
    write_text("bad.c", "void start(const long *i, double *u) { *u = undeclared; }");
    check_failure(run_with_odd_rank(ONCE, "--nonsense"), 2, "yoke: rank 1: ", "unknown option");
    check_failure(run_with_odd_rank(ONCE, "--set=source=no.c"), 2,
                  "yoke: rank 1: ", "cannot read no.c");
    check_failure(run_with_odd_rank(ONCE, "--set=source=bad.c"), 2, "yoke: rank 1: ", "undeclared");
    check_failure(run_with_odd_rank(ONCE, "--set=devices.cpu.memory=100"), 1,
                  "yoke: rank 1: ", "bytes");
    check_failure(run_with_odd_rank("--report=no/folder.json", ONCE), 1,
                  "yoke: rank 0: ", "cannot write the report");
}

static void a_device_that_breaks_ends_ranks_that_wait_and_ranks_that_compute(void **state)
{
    (void)state;
    write_case();
    check_failure(run_with_odd_rank(FOR_EVER, BREAKING), 1, "yoke: rank 1: ", "off the bus");
    check_failure(run_with_odd_rank(
                      "--set=program=({ repeat = 1000000000000L; do = (\"raise\"); })", BREAKING),
                  1, "yoke: rank 1: ", "off the bus");
}

static void a_failure_on_all_ranks_names_none(void **state)
{
    (void)state;
    write_case();
    write_text("kernels.c", "void start(const long *i, double *u) { *u = undeclared; }");
    check_failure(RUN_YOKE_ON(3, "run", "case.cfg"), 2, "yoke: loop 'start'", "undeclared");
}

static void ranks_with_different_programs_are_told(void **state)
{
    (void)state;
    write_case();
    check_failure(run_with_odd_rank(ONCE, "--set=constants.n=2"), 2, "yoke: ", "different cases");
}

static double number_at(const json_t *object, const char *group, const char *key)
{
    const json_t *number = json_object_get(group ? json_object_get(object, group) : object, key);
    assert_true(json_is_number(number));
    return json_number_value(number);
}

static void rank_0_reports_for_all_and_each_kernel_is_compiled_once(void **state)
{
    (void)state;
    write_case();
    const struct outcome outcome = run_on_ranks(3, WORDS("env", "YOKE_CACHE_DIR=cache", YOKE, "run",
                                                         "case.cfg", "--report", "report.json"));
    assert_prints(outcome, "sum=4501499\n"); /* 2 + 3 + ... + 3000 */

    assert_int_equal(count_in(outcome.err, "(4 compiled, 8 cached)"), 1);
    assert_int_equal(count_in(outcome.err, "imbalance"), 1);
    assert_contains(outcome.err, "4 messages, 32 bytes in all");
    json_t *report = json_load_file("report.json", 0, NULL);
    const json_t *rows = json_object_get(report, "by_rank");
    assert_near(number_at(report, NULL, "ranks"), 3, 0);
    assert_near(number_at(report, "kernels", "compiled"), 4, 0);
    assert_int_equal(json_array_size(rows), 3);
    for (int rank = 0; rank < 3; rank++) {
        const json_t *row = json_array_get(rows, rank);
        assert_near(number_at(row, NULL, "weight"), 1.0 / 3, 1e-12);
        assert_near(number_at(row, "halos", "messages"), rank == 1 ? 2 : 1, 0);
        assert_near(number_at(row, "kernels", "compiled") + number_at(row, "kernels", "cached"), 4,
                    0);
    }
    json_decref(report);
}

static void one_process_can_compile_for_many_ranks(void **state)
{
    (void)state;
    write_case();
    assert_int_equal(run_program(WORDS("env", "YOKE_CACHE_DIR=cache", YOKE, "compile", "case.cfg",
                                       "--plugin", "cpu", "--ranks", "3"))
                         .status,
                     0);
    const struct outcome outcome =
        run_on_ranks(3, WORDS("env", "YOKE_CACHE_DIR=cache", YOKE, "run", "case.cfg"));
    assert_prints(outcome, "sum=4501499\n");
    assert_contains(outcome.err, "(0 compiled, 12 cached)");
}

static void source_and_warnings_are_printed_once(void **state)
{
    (void)state;
    write_case();
    const char *const *words =
        WORDS(YOKE, "emit", "case.cfg", "--plugin=cpu", "--loop=raise",
              "--set=loops.idle={ over = \"line\"; args = [\"update u\"]; }");
    const struct outcome outcome = run_on_ranks(2, words);
    assert_int_equal(outcome.status, 0);
    assert_int_equal(count_in(outcome.out, "void raise(double *u) {"), 1);
    assert_int_equal(count_in(outcome.err, "yoke: warning: --set loops.idle"), 1);
    assert_int_equal(count_in(outcome.err, "yoke: "), 1);
}

static void a_rank_that_is_bound_to_one_core_says_so(void **state)
{
    (void)state;
    const struct tenant tenant = tenant_describe(NULL);
    const int own = sched_getcpu();
    if (count_cores(&tenant.processors) < 2) {
        print_message("skipped: binding: there is only one core\n");
        skip();
    }
    const struct outcome outcome = run_on_ranks(
        2, WORDS("taskset", "-c", text("%d", own), BUILD_FOLDER "/fixtures/host", "open", "start"));
    assert_int_equal(count_in(outcome.out, "warning: the launcher has bound this rank"), 1);
    assert_contains(outcome.out, "--bind-to none");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(without_a_launcher_mpi_starts_only_when_told_to),
        SCRATCH_TEST(a_senseless_setting_is_named),
        SCRATCH_TEST(yoke_ends_what_it_started_once_and_at_exit),
        SCRATCH_TEST(yoke_leaves_mpi_to_a_host_that_started_it),
        SCRATCH_TEST(the_host_may_finalize_first),
        SCRATCH_TEST(a_thread_level_is_checked_against_what_mpi_grants),
        SCRATCH_TEST(processes_that_run_alone_under_a_launcher_say_so),
        SCRATCH_TEST(tasks_that_srun_started_without_mpi_say_so),
        SCRATCH_TEST(a_forked_child_leaves_mpi_alone_as_it_exits),
        SCRATCH_TEST(a_rank_that_exits_or_loses_mpi_ends_the_others),
        SCRATCH_TEST(a_failure_on_one_rank_ends_all_with_its_message),
        SCRATCH_TEST(a_device_that_breaks_ends_ranks_that_wait_and_ranks_that_compute),
        SCRATCH_TEST(a_failure_on_all_ranks_names_none),
        SCRATCH_TEST(ranks_with_different_programs_are_told),
        SCRATCH_TEST(rank_0_reports_for_all_and_each_kernel_is_compiled_once),
        SCRATCH_TEST(one_process_can_compile_for_many_ranks),
        SCRATCH_TEST(source_and_warnings_are_printed_once),
        SCRATCH_TEST(a_rank_that_is_bound_to_one_core_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
