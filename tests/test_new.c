/* `yoke new`. The test of an installed tree is tests/install/run. */
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/command.h"

#define assert_refused(call, expected, part)        \
    do {                                            \
        const struct outcome refused = (call);      \
        assert_int_equal(refused.status, expected); \
        assert_contains(refused.err, part);         \
        assert_string_equal(refused.out, "");       \
    } while (0)

static void assert_holds(const char *folder, const char *names)
{
    assert_prints(run_program(WORDS("env", "LC_ALL=C", "ls", "-A", folder)), names);
}

static void the_command_that_it_advises_runs_the_case(void **state)
{
    (void)state;
    const struct outcome started = RUN_YOKE("new", "--", "-it's $mine/a b/");
    assert_int_equal(started.status, 0);
    assert_contains(started.out, "from the heat example. Next:\n");
    const struct outcome ran = run_program(WORDS("sh", "-c", strchr(started.out, '\n')));
    assert_int_equal(ran.status, 0);
    assert_string_equal(ran.out, RUN_YOKE("run", SOURCE_FOLDER "/examples/heat/case.cfg").out);
    assert_holds("./-it's $mine/a b", "case.cfg\ncase.expect\nheat.png\nkernels.c\n");
}

/* The folder is one that the group can write to, and pkg-config knows of no Yoke. */
static void the_command_that_it_advises_builds_a_policy_that_loads(void **state)
{
    (void)state;
    const char *script = "umask 002; unset PKG_CONFIG_PATH MAKEFLAGS CFLAGS LDFLAGS; "
                         "eval \"$(\"$0\" new mine --example policy | tail -n 1)\"";
    assert_int_equal(run_program(WORDS("sh", "-c", script, YOKE)).status, 0);
    const struct outcome planned = RUN_YOKE("plan", SOURCE_FOLDER "/examples/heat/case.cfg",
                                            "--set", "schedule.policy=mine/threshold.so");
    assert_int_equal(planned.status, 0);
    assert_contains(planned.out, "diffuse");
}

static void every_listed_example_is_copied_whole(void **state)
{
    (void)state;
    struct outcome listed = RUN_YOKE("new", "--list");
    assert_contains(listed.out, "\nheat     Heat leaving a cube");
    assert_contains(listed.out, "\npolicy   A scheduling policy");
    assert_null(strstr(listed.out, "machines"));
    int count = 0;
    for (char *rest = listed.out, *line; (line = strtok_r(rest, "\n", &rest)); count++) {
        assert_int_equal(line[strlen(line) - 1], '.');
        const char *name = strtok_r(line, " ", &line);
        const struct outcome started = RUN_YOKE("new", name, "--example", name);
        const bool is_case = access(text("%s/case.cfg", name), R_OK) == 0;
        assert_contains(started.out, is_case ? " run case.cfg" : " make\n");
        const struct outcome differences = run_program(
            WORDS("env", "LC_ALL=C", "diff", "-q", name, text(SOURCE_FOLDER "/examples/%s", name)));
        assert_null(strstr(differences.out, " differ"));
        if (is_case)
            assert_prints(
                run_program(
                    WORDS("sh", "-c", "\"$0\" emit $1/case.cfg --plugin cpu >$1.c", YOKE, name)),
                "");
    }
    assert_in_range(count, 7, 100);
}

static void nothing_is_overwritten(void **state)
{
    (void)state;
    write_text("mine/kernels.c", "precious");
    assert_refused(RUN_YOKE("new", "mine"), 2, "mine exists and is not empty: it holds kernels.c");
    assert_refused(RUN_YOKE("new", "mine/kernels.c"), 2, "exists and is no folder");
    assert_refused(RUN_YOKE("new", "mine/kernels.c/deeper"), 2, "exists and is no folder");
    assert_refused(RUN_YOKE("new", "mine/fresh/.."), 2, "is not empty");
    assert_holds("mine", "kernels.c\n");
    assert_prints(run_program(WORDS("cat", "mine/kernels.c")), "precious");
    write_text("repository/.git/HEAD", "");
    assert_int_equal(RUN_YOKE("new", "repository").status, 0);
    assert_holds("repository", ".git\ncase.cfg\ncase.expect\nkernels.c\n");
}

static void a_failure_leaves_nothing_behind(void **state)
{
    (void)state;
    assert_int_equal(mkdir("empty", 0700), 0);
    /* The mesh is larger than this limit, and the files before it are smaller. */
    const char *limited = "ulimit -f 100; exec \"$0\" new \"$1\" --example euler";
    assert_refused(run_program(WORDS("sh", "-c", limited, YOKE, "empty/a/b")), 1,
                   "cannot write empty/a/b/naca0012.msh: File too large");
    assert_refused(run_program(WORDS("sh", "-c", limited, YOKE, "empty")), 1, "File too large");
    assert_refused(RUN_YOKE("new", "empty/a", "--example", "../examples/heat"), 2,
                   "no example '../examples/heat'; there are airfoil, api, cg, euler, heat");
    assert_refused(RUN_YOKE("new", "empty/a", "--example", "machines"), 2, "no example");
    assert_refused(RUN_YOKE("new", ""), 2, "a folder's name has 1 to");
    assert_refused(RUN_YOKE("new"), 2, "takes one folder");
    assert_refused(RUN_YOKE("new", "empty/a", "euler"), 2, "--example euler");
    assert_holds("empty", "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_command_that_it_advises_runs_the_case),
        SCRATCH_TEST(the_command_that_it_advises_builds_a_policy_that_loads),
        SCRATCH_TEST(every_listed_example_is_copied_whole),
        SCRATCH_TEST(nothing_is_overwritten),
        SCRATCH_TEST(a_failure_leaves_nothing_behind),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
