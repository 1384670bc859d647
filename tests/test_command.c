/* What the command puts out besides printed lines. */
#include <fcntl.h>
#include <jansson.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/support/command.h"

#define HEAT SOURCE_FOLDER "/examples/heat/case.cfg"

static void the_report_has_the_documented_shape(void **state)
{
    (void)state;
    const struct outcome outcome = RUN_YOKE("run", HEAT, "--report", "report.json");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.err, "\ndiffuse  cpu        37  ");
    assert_contains(outcome.err, "wrote heat.png");
    json_t *report = json_load_file("report.json", 0, NULL), *loops, *why_scalar, *bandwidth;
    int ranks, compiled, cached, calls, is_simulated, fused, tiled;
    double setup, compile, program, seconds, bytes;
    const char *name, *device, *description;
    assert_int_equal(
        json_unpack_ex(report, NULL, JSON_STRICT,
                       "{si s{sf sf sf sn} s{si si} so s[] s[] s[{ss ss so sb}]}", "ranks", &ranks,
                       "seconds", "setup", &setup, "compile", &compile, "program", &program,
                       "simulated", "kernels", "compiled", &compiled, "cached", &cached, "loops",
                       &loops, "transfers", "copies", "devices", "name", &name, "description",
                       &description, "bandwidth", &bandwidth, "simulated", &is_simulated),
        0);
    assert_int_equal(json_unpack(json_array_get(loops, 1), "{ss ss si sf sf sb si si so !}", "name",
                                 &name, "device", &device, "calls", &calls, "seconds", &seconds,
                                 "bytes", &bytes, "simulated", &is_simulated, "fused_calls", &fused,
                                 "tiled_calls", &tiled, "why_scalar", &why_scalar),
                     0);
    assert_int_equal(ranks, 1);
    assert_int_equal(compiled + cached, 3);
    assert_string_equal(name, "diffuse");
    assert_int_equal(calls, 37);
    assert_false(is_simulated);
    assert_near(bytes, 37 * 2 * 8 * 45 * 45 * 45, 0);
    assert_true(seconds > 0 && seconds < program);
    json_decref(report);
}

static void emitted_source_compiles_by_itself(void **state)
{
    (void)state;
    const struct outcome outcome = RUN_YOKE("emit", HEAT, "--plugin", "cpu", "--loop", "diffuse");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "enum { n = 45 };");
    assert_contains(outcome.out, "void diffuse(const double *old, double *new)");
    write_text("emitted.c", outcome.out);
    assert_prints(run_program(WORDS("cc", "-std=c11", "-fsyntax-only", "emitted.c")), "");
}

static void a_failure_of_the_machine_has_status_one(void **state)
{
    (void)state;
    struct outcome outcome = run_program(WORDS("env", "CC=/absent/cc", YOKE, "run", HEAT));
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "kernels need a C compiler: cannot start '/absent/cc'");
    outcome = RUN_YOKE("run", HEAT, "--set", "constants.n=30000");
    assert_int_equal(outcome.status, 1);
    assert_contains(outcome.err, "too little memory on device 'cpu'");
    outcome = RUN_YOKE("run", HEAT, "--report", HEAT "/report.json");
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
    write_text("late.cfg",
               "program = ({ print = \"energy\"; }, { save = \"u\"; to = \"late.cfg/u.h5\"; });");
    outcome = RUN_YOKE("run", HEAT, "late.cfg");
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, "cannot write late.cfg/u.h5");
}

static void a_folder_or_a_source_given_for_a_case_gets_a_hint(void **state)
{
    (void)state;
    write_text("mine/case.cfg", "");
    write_text("mine/kernels.c", "void start(double *u) { *u = 1; }\n");
    static const char *const slips[][2] = {
        {"mine", "Is a directory; did you mean 'mine/case.cfg'?\n"},
        {"mine/", "did you mean 'mine/case.cfg'?\n"},
        {".", "Is a directory\n"},
        {"mine/kernels.c", "mine/kernels.c is no case file; give the one that names it"},
    };
    for (int i = 0; i < LENGTH(slips); i++) {
        const struct outcome outcome = RUN_YOKE("run", slips[i][0]);
        assert_int_equal(outcome.status, 2);
        assert_contains(outcome.err, slips[i][1]);
    }
}

/* Everything that the command writes to a terminal. */
static const char *run_on_terminal(const char *const *words)
{
    static char screen[1 << 18];
    const int terminal = posix_openpt(O_RDWR | O_NOCTTY);
    assert_true(terminal >= 0 && grantpt(terminal) == 0 && unlockpt(terminal) == 0);
    const int device = open(ptsname(terminal), O_RDWR | O_NOCTTY);
    const pid_t child = fork();
    if (child == 0) {
        dup2(device, STDOUT_FILENO);
        dup2(device, STDERR_FILENO);
        execvp(words[0], (char *const *)words);
        _exit(1);
    }
    close(device);
    size_t length = 0;
    for (ssize_t got; (got = read(terminal, screen + length, sizeof screen - 1 - length)) > 0;)
        length += got;
    screen[length] = '\0';
    close(terminal);
    waitpid(child, NULL, 0);
    return screen;
}

static void only_a_terminal_gets_a_bar_and_a_picture(void **state)
{
    (void)state;
    write_text(
        "kernels.c",
        "#include <threads.h>\nvoid nap(void) { thrd_sleep(&(struct timespec){0, 60000000}, 0); }");
    write_text("case.cfg", "source = \"kernels.c\"; sets = { g = { shape = [3, 3]; }; }; fields = "
                           "{ u = { on = \"g\"; }; };\n"
                           "loops = { nap = {}; };\n"
                           "program = ({ repeat = 4; counter = \"i\"; do = \"nap\"; }, { print = "
                           "\"i\"; }, { plot = \"u\"; to = \"u.png\"; });");
    const char *screen =
        run_on_terminal(WORDS("env", "TERM=xterm", YOKE, "run", "case.cfg", "--show"));
    assert_contains(screen, "\r[####");
    assert_contains(screen, "\r\033[Ki=4\r\n");
    assert_contains(screen, "\u2580");
    assert_null(strchr(RUN_YOKE("run", "case.cfg", "--show").err, '\033'));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_report_has_the_documented_shape),
        SCRATCH_TEST(emitted_source_compiles_by_itself),
        SCRATCH_TEST(a_failure_of_the_machine_has_status_one),
        SCRATCH_TEST(a_folder_or_a_source_given_for_a_case_gets_a_hint),
        SCRATCH_TEST(only_a_terminal_gets_a_bar_and_a_picture),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
