/* The command's --check and --debug, kernels that crash, and compilers that hang. */
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/examples.h"
#include "tests/support/launcher.h"

/* Only the last element misbehaves, in the way that the global `how` picks, and from pass 3 on. */
static void write_case(void)
{
    write_text(
        "kernels.c",
        "#include <stdlib.h>\n"
        "static int dive(int n) { volatile char room[900]; room[0] = n; return n < 0 ? 0 : "
        "dive(n + 1) + room[0]; }\n"
        "void calm(double *u) { *u += 1.5; }\n"
        "void flux(const long *how, const long *pass, const long *i, const double *u, double *v)\n"
        "{\n"
        "    *v = *u;\n"
        "    const long now = *i == n - 1 && *pass >= 3 ? *how : 0;\n"
        "    if (now == 1) *v = *(volatile double *)(now * 8);\n"
        "    if (now == 2) abort();\n"
        "    if (now == 3) *v = dive(0);\n"
        "    if (now == 4) __builtin_trap();\n"
        "    if (now == 5) *v = (double)(*pass / (*how - 5));\n"
        "    if (now == 6) *v = u[1];\n"
        "    if (now == 7) exit(0);\n"
        "}\n");
    write_text("case.cfg",
               "source = \"kernels.c\"; constants = { n = 40000; }; globals = { how = 0; };\n"
               "sets = { cells = { size = \"n\"; }; };\n"
               "fields = { u = { on = \"cells\"; }; v = { on = \"cells\"; }; };\n"
               "loops = { calm = { over = \"cells\"; args = [\"update u\"]; };\n"
               "  flux = { over = \"cells\";\n"
               "           args = [\"read how\", \"read pass\", \"index\", \"read u\", \"write "
               "v\"]; }; };\n"
               "program = ( { repeat = 4; counter = \"pass\"; do = (\"calm\", \"flux\"); },\n"
               "            { save = [\"v\"]; to = \"out.h5\"; } );\n"
               "devices = { cpu = { threads = 2; }; };\n"
               "optimise = { fusion = false; tiling = false; };\n");
}

static void assert_fails(struct outcome outcome, int status, const char *part)
{
    assert_contains(outcome.err, part);
    assert_int_equal(outcome.status, status);
}

static void a_crash_names_its_loop_and_spares_the_old_output(void **state)
{
    (void)state;
    write_case();
    write_text("out.h5", "the old output");
    static const char *const causes[] = {"(SIGSEGV", "(SIGABRT", "a stack overflow", "trap",
                                         "(SIGFPE"};
#ifdef __x86_64__
    const int kinds = LENGTH(causes);
#else
    const int kinds = LENGTH(causes) - 1; /* on Arm a division by zero gives 0 */
#endif
    for (int how = 1; how <= kinds; how++) {
        const struct outcome outcome =
            RUN_YOKE("run", "case.cfg", "--set", text("globals.how=%d", how));
        assert_fails(outcome, 1, "loop 'flux': the kernel crashed");
        assert_contains(outcome.err, causes[how - 1]);
        assert_contains(outcome.err, "run it with --check");
    }
    assert_fails(RUN_YOKE("run", "case.cfg", "--set", "globals.how=7"), 1,
                 "loop 'flux': the kernel crashed (it called exit");
    char *kept = read_text("out.h5");
    assert_string_equal(kept, "the old output");
    free(kept);
}

static void a_crash_is_named_in_a_fused_kernel_in_tiles_and_on_ranks(void **state)
{
    (void)state;
    write_case();
    assert_fails(
        RUN_YOKE("run", "case.cfg", "--set", "globals.how=1", "--set", "optimise.fusion=always"), 1,
        "loop 'calm+flux': the kernel crashed");
    assert_fails(RUN_YOKE("run", "case.cfg", "--set", "globals.how=3", "--set",
                          "optimise.tiling=always", "--set", "optimise.tile_size=20000"),
                 1, "loop 'flux': the kernel crashed");
    assert_fails(RUN_YOKE_ON(2, "run", "case.cfg", "--set", "globals.how=1"), 1,
                 "rank 1: loop 'flux': the kernel crashed");
}

static void the_library_leaves_signals_alone(void **state)
{
    (void)state;
    struct sigaction before, after;
    sigaction(SIGSEGV, NULL, &before);
    yoke_engine *engine = engine_with(2, "void calm(double *u) { *u += 1.5; }\n");
    OK(yoke_add_set(engine, "cells", 2));
    add_field(engine, "u", "cells", YOKE_DOUBLE, 1, NULL);
    run_loop(engine, "calm", "cells", "update u");
    assert_field("u", ((double[]){1.5, 1.5}));
    sigaction(SIGSEGV, NULL, &after);
    assert_ptr_equal(after.sa_handler, before.sa_handler);
    assert_null(yoke_running_loop(engine));
    yoke_close(engine);
}

static void check_gives_the_status_that_fits(void **state)
{
    (void)state;
    write_case();
    assert_fails(RUN_YOKE("run", "case.cfg", "--check", "--set", "globals.how=6"), 2,
                 "loop 'flux', call 3, element 39999, argument \"read u\": kernels.c:13: ");
    assert_fails(RUN_YOKE("run", "case.cfg", "--check", "--set", "globals.how=1"), 1,
                 "element 39999: kernels.c:8: the kernel reads through a null or wild pointer");
    assert_fails(RUN_YOKE("run", "case.cfg", "--check", "--set", "globals.how=2"), 1,
                 "loop 'flux': the kernel crashed (SIGABRT");
}

/* `make check-examples` runs them to their ends. */
static void every_example_passes_check(void **state)
{
    (void)state;
    static const char *const shortened[] = {"airfoil", "euler", "heat", "wave"};
    for (int i = 0; i < LENGTH(shortened); i++) {
        const struct outcome outcome =
            RUN_YOKE("run", text(EXAMPLES "/%s/case.cfg", shortened[i]), "--check", "--set",
                     "constants.steps=2", "--set",
                     strcmp(shortened[i], "euler") == 0 ? "constants.shown=1" : "check=true");
        assert_fails(outcome, 0, "program ");
    }
    check_example(RUN_YOKE("run", EXAMPLES "/cg/case.cfg", "--check"), "cg", "case");
}

static void gdb_stops_inside_a_kernel(void **state)
{
    (void)state;
    if (run_program(WORDS("sh", "-c", "gdb -nx -batch -return-child-result -ex run /bin/true"))
            .status != 0) {
        print_message("skipped: gdb is missing, or may not trace a process here\n");
        skip();
    }
    write_case();
    write_text("commands", "set breakpoint pending on\nbreak calm\nbreak kernels.c:7\nrun\n"
                           "print *u\ndelete 1\ncontinue\nlist\nprint *v\ninfo args\nkill\n");
    const struct outcome outcome =
        run_program(WORDS("timeout", "120", "gdb", "-nx", "-batch", "-x", "commands", "--args",
                          YOKE, "run", "case.cfg", "--debug", "--set", "devices.cpu.threads=1"));
    assert_contains(outcome.out, "Breakpoint 1, calm (u=");
    assert_contains(outcome.out, "$1 = 0\n");
    assert_contains(outcome.out, "Breakpoint 2, flux (how=");
    assert_contains(outcome.out, "9\t    if (now == 2) abort();");
    assert_contains(outcome.out, "$2 = 1.5\n");
    assert_contains(outcome.out, "\npass = 0x");
}

/* A stand-in that is quick in the stages before the one that has this word. There it leaves a file
 * and a child, and hangs. */
static void write_compiler(const char *word)
{
    write_text("hangs", text("#!/bin/sh\n"
                             "case \" $* \" in *' %s '*) ;; *) exit 0;; esac\n"
                             "[ '%s' != -shared ] || : > \"$TMPDIR/left\"\n"
                             "sleep 600 & echo $! >> children\nwait\n",
                             word, word));
    assert_int_equal(chmod("hangs", 0700), 0);
}

/* An orphan may not have been reaped yet. */
static bool is_alive(long process)
{
    char state = 'Z';
    FILE *facts = fopen(text("/proc/%ld/stat", process), "re");
    if (facts && fscanf(facts, "%*d (sleep) %c", &state) != 1)
        state = 'Z';
    if (facts)
        fclose(facts);
    return state != 'Z' && state != 'X';
}

static void assert_children_end(void)
{
    char *children = read_text("children"), *at = children;
    for (long child; (child = strtol(at, &at, 10)) > 0;)
        for (int tries = 0; is_alive(child); tries++) {
            assert_true(tries < 3000);
            usleep(10000);
        }
    assert_true(at > children);
    free(children);
    unlink("children");
}

static void a_compiler_that_hangs_is_ended(void **state)
{
    (void)state;
    static const char *const stages[] = {"--version", "-E", "-shared"};
    const char *const *words =
        WORDS("env", "TMPDIR=temporary", YOKE, "run", "case.cfg", "--set",
              "devices.cpu.compiler=./hangs", "--set", "devices.cpu.compile_timeout=1 s");
    write_case();
    for (int run = 0; run <= LENGTH(stages); run++) {
        const bool is_on_ranks = run == LENGTH(stages);
        write_compiler(stages[run - is_on_ranks]);
        assert_int_equal(mkdir("temporary", 0700), 0);
        const struct outcome outcome = is_on_ranks ? run_on_ranks(2, words) : run_program(words);
        assert_fails(outcome, 1, "'./hangs' was ended, since it had not finished after 1 s");
        assert_contains(outcome.err, "loop '");
        assert_children_end();
        assert_int_equal(rmdir("temporary"), 0);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_crash_names_its_loop_and_spares_the_old_output),
        SCRATCH_TEST(a_crash_is_named_in_a_fused_kernel_in_tiles_and_on_ranks),
        cmocka_unit_test(the_library_leaves_signals_alone),
        SCRATCH_TEST(check_gives_the_status_that_fits),
        SCRATCH_TEST(every_example_passes_check),
        SCRATCH_TEST(gdb_stops_inside_a_kernel),
        SCRATCH_TEST(a_compiler_that_hangs_is_ended),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
