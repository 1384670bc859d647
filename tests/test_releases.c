/* What was built against an earlier release's headers still runs. If a test here fails, mend the
 * library: a release's folder never changes. */
#include <dlfcn.h>
#include <glob.h>
#include <stdlib.h>

#include "tests/support/command.h"

#define SOURCES SOURCE_FOLDER "/tests/releases/"
#define BUILT BUILD_FOLDER "/releases/"

static void for_each_release(void (*check)(const char *release))
{
    glob_t folders;
    assert_int_equal(glob(SOURCES "[0-9]*", GLOB_ONLYDIR, NULL, &folders), 0);
    for (size_t i = 0; i < folders.gl_pathc; i++)
        check(folders.gl_pathv[i] + strlen(SOURCES));
    globfree(&folders);
}

static void assert_prints_file(struct outcome outcome, const char *release, const char *file)
{
    char *expected = read_text(text(SOURCES "%s/%s", release, file));
    assert_prints(outcome, expected);
    free(expected);
}

static void check_functions(const char *release)
{
    const char *list = "sed -n 's/^YOKE_API[^(]*\\(yoke_[a-z0-9_]*\\)(.*/\\1/p' \"$0\"/api/*.h";
    struct outcome names = run_program(WORDS("sh", "-c", list, text(SOURCES "%s", release)));
    assert_contains(names.out, "\nyoke_open\n");
    void *library = dlopen(BUILD_FOLDER "/lib/libyoke.so.0", RTLD_NOW);
    assert_non_null(library);
    for (char *rest = names.out, *name; (name = strtok_r(rest, "\n", &rest));)
        if (!strstr(name, "_entry") && !dlsym(library, name))
            fail_msg("release %s has %s, and the library does not", release, name);
    dlclose(library);
}

static void every_function_is_still_there(void **state)
{
    (void)state;
    for_each_release(check_functions);
}

static void check_case(const char *release)
{
    const char *file = text(SOURCES "%s/case.cfg", release);
    assert_prints_file(RUN_YOKE("run", file, "--set", "devices.cpu.plugin=cpu"), release,
                       "case.expect");
}

static void the_case_gives_its_answer(void **state)
{
    (void)state;
    for_each_release(check_case);
}

static void check_plugin(const char *release)
{
    const char *file = text(SOURCES "%s/case.cfg", release);
    const char *device = text("devices.old.plugin=" BUILT "%s/plugin.so", release);
    const struct outcome outcome = RUN_YOKE("run", file, "--set", device);
    assert_prints_file(outcome, release, "case.expect");
    assert_contains(outcome.err, "\ngather  old ");
}

static void the_plugin_gives_that_answer_too(void **state)
{
    (void)state;
    for_each_release(check_plugin);
}

static void check_program(const char *release)
{
    const struct outcome outcome =
        run_program(WORDS(text(BUILT "%s/program", release), text(BUILT "%s/plugin.so", release),
                          text(BUILT "%s/policy.so", release)));
    assert_prints_file(outcome, release, "program.expect");
}

static void the_program_runs_with_the_plugin_and_the_policy(void **state)
{
    (void)state;
    for_each_release(check_program);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(every_function_is_still_there),
        SCRATCH_TEST(the_case_gives_its_answer),
        SCRATCH_TEST(the_plugin_gives_that_answer_too),
        SCRATCH_TEST(the_program_runs_with_the_plugin_and_the_policy),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
