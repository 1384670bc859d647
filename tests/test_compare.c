/* `yoke compare`, `yoke plan` and `--trace`, on one loop whose modelled times are round numbers. */
#include <jansson.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/launcher.h"

#define COMPARE(...) RUN_YOKE("compare", "case.cfg", "node.cfg", "--rounds", "1", __VA_ARGS__)
#define HEADING "variant,round,seconds,clock,moved_bytes,bound_seconds,time_over_bound,results"

/* A launch reads and writes 4 doubles, 64 bytes: 1 s on the cpu, and 0.25 s on the gpu. Printing
 * them from the gpu takes 1 s. So ten passes take 10 s or 3.5 s, and both devices together could
 * launch five a second, which makes the bound 2 s. The tests share a folder, and so one kernel. */
static int write_case(void **state)
{
    const int status = scratch_enter(state);
    write_text("kernels.c", "#include <math.h>\n"
                            "void grow(double *u) { *u = *u < 0 ? NAN : *u + 1; }");
    write_text(
        "case.cfg",
        "source = \"kernels.c\"; sets = { s = { shape = [2, 2]; }; };\n"
        "globals = { x = [100.0, 0.0]; residual = 1e-13; n = 1000000000000L; };\n"
        "fields = { u = { on = \"s\"; value = 1.0; }; };\n"
        "loops = { grow = { over = \"s\"; args = [\"update u\"]; }; };\n"
        "program = ({ repeat = 10; do = \"grow\"; }, { print = [\"x\", \"residual\", \"n\"]; },\n"
        "           { print = \"u\"; });");
    write_text("node.cfg",
               "devices = { cpu = { plugin = \"sim\"; host_memory = true; bandwidth = 64; };\n"
               "            gpu = { plugin = \"sim\"; bandwidth = 256; link = 32; }; };");
    write_text("hand.cfg", "schedule = { rules = ( { loops = \"*\"; on = \"gpu\"; } ); };");
    return status;
}

static void assert_file_has(const char *path, const char *part)
{
    char *content = read_text(path);
    assert_contains(content, part);
    free(content);
}

static void assert_ends(struct outcome outcome, int status, const char *message)
{
    assert_contains(outcome.err, message);
    assert_int_equal(outcome.status, status);
}

static void the_figures_are_those_of_the_model(void **state)
{
    (void)state;
    assert_prints(
        COMPARE("--variants", "cpu,gpu", "--rounds", "2"),
        "variant   time  clock      spread     moved  bound  time/bound  results  use\n"
        "cpu       10 s  simulated    0.0%   0 bytes    2 s       5.00x  agree    cpu 100%, gpu "
        "0%\n"
        "gpu      3.5 s  simulated    0.0%  32 bytes    2 s       1.75x  agree    cpu 0%, gpu "
        "71%\n\n"
        "Times are medians of 2 interleaved rounds. The spread is their range, over the median.\n"
        "Printed values were checked against the first run's, with a tolerance of 1e-08.\n");
    char *csv = read_text("compare.csv");
    assert_string_equal(csv, HEADING ",\"use_cpu\",\"use_gpu\"\r\n"
                                     "\"cpu\",1,10,simulated,0,2,5,agree,1,0\r\n"
                                     "\"cpu\",2,10,simulated,0,2,5,agree,1,0\r\n"
                                     "\"gpu\",1,3.5,simulated,32,2,1.75,agree,0,0.714286\r\n"
                                     "\"gpu\",2,3.5,simulated,32,2,1.75,agree,0,0.714286\r\n");
    free(csv);
    /* The whole runs are drawn at 100 units a second, and the zoom holds three passes of the cpu.
     */
    assert_file_has(
        "compare.html",
        "x=\"225.0\" width=\"25.0\" height=\"20\"><title>grow: 250 ms, from 2.25 s, 64 bytes<");
    assert_file_has(
        "compare.html",
        "x=\"250.0\" width=\"100.0\" height=\"20\"><title>download: 1 s, from 2.5 s, 32 bytes<");
    assert_file_has("compare.html",
                    "x=\"333.3\" width=\"333.3\" height=\"20\"><title>grow: 1 s, from 7 s");
}

static void a_variant_wins_over_files_and_set(void **state)
{
    (void)state;
    write_text("fast+.cfg", "devices = { gpu = { bandwidth = 576; }; spare = { plugin = \"sim\"; "
                            "bandwidth = 640; }; };");
    const struct outcome outcome =
        COMPARE("--set", "schedule.policy=round_robin", "--set", "devices.gpu.bandwidth=128",
                "--variants", "hand.cfg,cpu+fast+.cfg", "--csv", "other.csv");
    assert_int_equal(outcome.status, 0);
    /* Each machine has its own bound: 10 launches at 3 a second, and at 20. */
    assert_file_has("other.csv", "\"hand.cfg\",1,6,simulated,32,3.333,1.8,agree,0,0.833333,\r\n");
    assert_file_has("other.csv", "\"cpu+fast+.cfg\",1,10,simulated,0,0.5,20,agree,1,0,0\r\n");
}

static struct outcome compare_with(const char *settings, const char *option)
{
    write_text("other.cfg", settings);
    return COMPARE("--variants", "cpu,other.cfg", option);
}

static void rounding_is_no_difference(void **state)
{
    (void)state;
    struct outcome outcome =
        compare_with("globals = { x = [100.0000009, 9e-7]; residual = 5e-11; };", NULL);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "Of those, 1 agrees only by being near zero, to within 1e-10.");
    outcome = compare_with(
        "globals = { x = [100.02, 0.0]; f = { type = \"float\"; value = 0.0; }; };", NULL);
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "a tolerance of 0.0003.");
    assert_int_equal(compare_with("globals = { x = [101.0, 0.0]; };", "--tolerance=0.011").status,
                     0);
    assert_int_equal(
        COMPARE("--variants", "cpu,gpu", "--set", "fields.u.value=-1.0", "--tolerance=0").status,
        0);
}

static void a_difference_is_named_after_the_results_are_written(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"globals = { x = [100.0, 1.1e-6]; };", "line 1 has x[1]=1.1e-06, not 0"},
        {"globals = { residual = 2e-10; };", "line 1 has residual=2e-10, not 1e-13"},
        {"globals = { n = 1000000000001L; };", "line 1 has n=1000000000001, not 1000000000000"},
        {"fields = { u = { value = -1.0; }; };", "line 2 has u[0]=nan, not 11"},
        {"program = ({ print = \"n\"; });", "line 1 has n in place of x"},
        {"program = ({ print = \"x\"; });", "line 1 has fewer values after x="},
        {"program = ({ print = [\"x\", \"residual\", \"n\"]; });", "line 2 is missing"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        unlink("compare.csv");
        const struct outcome outcome = compare_with(cases[i][0], NULL);
        assert_ends(outcome, 1, text("variant 'other.cfg' in round 1: %s\n", cases[i][1]));
        assert_contains(outcome.out, "DIFFER");
        assert_file_has("compare.csv", ",differ,");
        assert_file_has("compare.html", cases[i][1]);
    }
}

static void wrong_input_is_refused_before_any_run(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"--variants=gready",
         "variant 'gready': 'gready' is no .cfg or .so file, no policy (auto, greedy, "
         "rules, round_robin, random) and no device (cpu, gpu)"},
        {"--variants=auto,", "variant '': a name is missing"},
        {"--variants=cpu+gpu", "variant 'cpu+gpu': only one of its parts"},
        {"--variants=rules", "variant 'rules': no file gives schedule.rules"},
        {"--variants=absent.cfg+auto", "variant 'absent.cfg+auto': cannot"},
        {"--variants=absent.so", "variant 'absent.so': "},
        {"--variants=bad.cfg", "variant 'bad.cfg': bad.cfg:1: fields.u.on"},
        {"--rounds=0", "--rounds takes a number from 1 to 1000, not '0'"},
        {"--tolerance=nan", "--tolerance takes a number"},
        {"--html=node.cfg", "--html takes the name of an HTML file"},
        {"--csv=compare.html", "--csv and --html both name compare.html"}};
    write_text("bad.cfg", "fields = { u = { on = 3; }; };");
    write_text("saves.cfg", "program = (\"grow\", { save = \"u\"; to = \"early.h5\"; });");
    for (int i = 0; i < LENGTH(cases); i++)
        assert_ends(COMPARE("saves.cfg", "--with-files", "--variants=cpu", cases[i][0]), 2,
                    cases[i][1]);
    assert_ends(COMPARE("saves.cfg", "--with-files", "--variants=cpu", "--csv=absent/a.csv"), 1,
                "cannot write the table absent/a.csv");
    assert_int_not_equal(access("early.h5", F_OK), 0);
    assert_ends(RUN_YOKE("compare", "case.cfg"), 2, "needs --variants");
}

static void the_case_writes_files_only_if_asked(void **state)
{
    (void)state;
    write_text("saves.cfg", "program = (\"grow\", { save = \"u\"; to = \"u.h5\"; }, { plot = "
                            "\"u\"; to = \"u.png\"; });");
    const struct outcome outcome = COMPARE("saves.cfg", "--variants", "gpu");
    assert_ends(outcome, 0, "warning: the case prints nothing, so no result was checked");
    assert_contains(outcome.out, "checkpoint steps were left out");
    assert_file_has("compare.csv", "\"gpu\",1,0.25,simulated,0,0.2,1.25,unchecked,");
    assert_true(access("u.h5", F_OK) != 0 && access("u.png", F_OK) != 0);
    assert_int_equal(COMPARE("saves.cfg", "--variants", "gpu", "--with-files").status, 0);
    assert_true(access("u.h5", F_OK) == 0 && access("u.png", F_OK) == 0);
}

static void names_stay_text(void **state)
{
    (void)state;
    write_text("=<b>\"&.cfg", "");
    assert_int_equal(COMPARE("--variants", "=<b>\"&.cfg").status, 0);
    assert_file_has("compare.csv", "\r\n\"'=<b>\"\"&.cfg\",1,");
    char *page = read_text("compare.html");
    assert_contains(page, ">=&#60;b&#62;&#34;&#38;.cfg<");
    assert_null(strstr(page, "=<b>"));
    free(page);
}

static void a_long_run_has_a_short_page(void **state)
{
    (void)state;
    write_text("long.cfg", "program = ({ repeat = 20000; do = \"grow\"; });");
    assert_int_equal(COMPARE("long.cfg", "--variants", "gpu").status, 0);
    char *page = read_text("compare.html");
    assert_contains(page, "<title>grow: 20000 in this view, 5000 s, 1.28 MB</title>");
    assert_in_range(strlen(page), 1, 20000);
    free(page);
}

static void each_time_names_its_clock(void **state)
{
    (void)state;
    write_text("real.cfg", "devices = { cpu = { plugin = \"cpu\"; }; gpu = { plugin = \"sim\"; "
                           "bandwidth = 256; link = 32; }; };");
    const struct outcome outcome =
        RUN_YOKE("compare", "case.cfg", "real.cfg", "--rounds=1", "--variants=cpu,gpu,round_robin");
    assert_int_equal(outcome.status, 0);
    assert_file_has("compare.csv", ",wall,0,");
    assert_file_has("compare.csv", "\"gpu\",1,3.5,simulated,32,");
    assert_file_has("compare.csv", ",mixed,");
    assert_contains(outcome.out, "A mixed time is a rough one");
    assert_file_has("compare.html", ">gpu (simulated)<");
}

static void ranks_compare_together(void **state)
{
    (void)state;
    /* Rank 0 has half of the set. */
    struct outcome outcome =
        RUN_YOKE_ON(2, "compare", "case.cfg", "node.cfg", "--rounds=1", "--variants=cpu,gpu");
    assert_int_equal(outcome.status, 0);
    assert_contains(
        outcome.out,
        "The figures are those of rank 0, of 2 ranks, but a simulated time is the slowest rank's.");
    assert_file_has(
        "compare.csv",
        "\"cpu\",1,5,simulated,0,1,5,agree,1,0\r\n\"gpu\",1,1.75,simulated,16,1,1.75,agree,");
    outcome = RUN_YOKE_ON(1, "compare", "case.cfg", "--variants=auto", ":", "-n", "1", YOKE,
                          "compare", "case.cfg", "--variants=auto,cpu");
    assert_ends(outcome, 2, "all ranks need the same --rounds, and the same number of --variants");
}

static void a_plan_gives_each_share_and_the_total(void **state)
{
    (void)state;
    struct outcome outcome = RUN_YOKE("plan", "case.cfg", "node.cfg", "hand.cfg");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out,
                    "loop  device  calls  a call  in all  time is                 moved  reason\n"
                    "grow  gpu        10  250 ms   2.5 s  estimated, simulated  ");
    assert_contains(outcome.out, "\npredicted total: 3.5 s simulated");
    outcome =
        RUN_YOKE_ON(2, "plan", "case.cfg", "node.cfg", "--set", "sets.s.shape=[4, 2]", "--set",
                    "schedule.rules=({ loops = \"*\"; split = { cpu = 0.5; gpu = 0.5; }; })");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "The plan of rank 0, of 2 ranks.");
    assert_contains(outcome.out, "\ngrow  cpu     50.0%     10  500 ms     5 s  ");
    assert_contains(outcome.out, "\ngrow  gpu     50.0%     10  125 ms  1.25 s  ");
}

static void a_trace_has_every_launch(void **state)
{
    (void)state;
    assert_int_equal(
        RUN_YOKE("run", "case.cfg", "node.cfg", "hand.cfg", "--trace", "trace.json").status, 0);
    json_t *trace = json_load_file("trace.json", 0, NULL), *event;
    size_t index;
    double microseconds = 0;
    json_array_foreach(
        json_object_get(trace, "traceEvents"), index,
        event) if (strcmp(json_string_value(json_object_get(event, "name")), "grow") == 0)
        microseconds += json_number_value(json_object_get(event, "dur"));
    assert_near(microseconds, 2.5e6, 1e-9);
    json_decref(trace);
    const struct outcome outcome = RUN_YOKE("run", "case.cfg", "--trace", "absent/trace.json");
    assert_ends(outcome, 1, "cannot write the trace absent/trace.json");
    assert_string_equal(outcome.out, "");
    assert_ends(RUN_YOKE("run", "case.cfg", "--trace", "node.cfg"), 2,
                "--trace takes the name of a JSON file");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_are_those_of_the_model),
        cmocka_unit_test(a_variant_wins_over_files_and_set),
        cmocka_unit_test(rounding_is_no_difference),
        cmocka_unit_test(a_difference_is_named_after_the_results_are_written),
        cmocka_unit_test(wrong_input_is_refused_before_any_run),
        cmocka_unit_test(the_case_writes_files_only_if_asked),
        cmocka_unit_test(names_stay_text),
        cmocka_unit_test(a_long_run_has_a_short_page),
        cmocka_unit_test(each_time_names_its_clock),
        cmocka_unit_test(ranks_compare_together),
        cmocka_unit_test(a_plan_gives_each_share_and_the_total),
        cmocka_unit_test(a_trace_has_every_launch),
    };
    return cmocka_run_group_tests(tests, write_case, scratch_leave);
}
