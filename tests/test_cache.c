/* The kernel cache, through the command. */
#include <glob.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/command.h"

#define COMPILED "(1 compiled, 0 cached)"
#define CACHED "(0 compiled, 1 cached)"

static int write_case(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    write_text(
        "case.cfg",
        "source = \"kernels.c\"; constants = { k = 1; }; globals = { x = 0; };\n"
        "loops = { set = { args = [\"write x\"]; }; }; program = (\"set\", { print = \"x\"; });\n");
    write_text("kernels.c",
               "#define NAME \"a/first.h\"\n#include NAME\n#ifndef FLAG\n#define FLAG 0\n#endif\n"
               "void set(long *x) { *x = k + DEEP + FLAG; }\n");
    write_text("a/first.h", "#include \"b/second.h\"\n");
    write_text("a/b/second.h", "#define DEEP 10\n");
    unsetenv("CC"); /* tests/recall must have no part in the keys */
    return setenv("YOKE_CACHE_DIR", "cache", 1);
}

static void check_run(const char *setting, const char *printed, const char *kernels)
{
    const struct outcome outcome =
        RUN_YOKE("run", "case.cfg", "--set", setting ? setting : "denormals=flush");
    assert_prints(outcome, printed);
    assert_contains(outcome.err, kernels);
}

/* A test double: the real compiler behind a script. */
static void write_compiler(const char *first_lines)
{
    write_text("compiler", text("#!/bin/sh\n%s\nexec cc \"$@\"\n", first_lines));
    chmod("compiler", 0700);
}

static size_t count_entries(char *first)
{
    glob_t found = {0};
    glob("cache/kernels/*", 0, NULL, &found);
    const size_t count = found.gl_pathc;
    if (count && first)
        snprintf(first, 256, "%s", found.gl_pathv[0]);
    globfree(&found);
    return count;
}

static void all_that_matters_is_in_the_key(void **state)
{
    (void)state;
    check_run(NULL, "x=11\n", COMPILED);
    check_run(NULL, "x=11\n", CACHED);
    check_run("devices.cpu.threads=3", "x=11\n", CACHED);
    assert_contains(RUN_YOKE("run", "a/../case.cfg").err, CACHED);
    check_run("constants.k=2", "x=12\n", COMPILED);
    check_run("devices.cpu.flags=-DFLAG=100", "x=111\n", COMPILED);
    check_run("denormals=keep", "x=11\n", COMPILED);
    write_text("a/b/second.h", "#define DEEP 20\n");
    check_run(NULL, "x=21\n", COMPILED);
    write_text("kernels.c", "void set(long *x) { *x = 5; }");
    check_run(NULL, "x=5\n", COMPILED);
}

static void the_compiler_and_what_it_makes_of_native_are_in_the_key(void **state)
{
    (void)state;
    const char *setting = "devices.cpu.compiler=./compiler";
    write_compiler("");
    check_run(setting, "x=11\n", COMPILED);
    check_run(setting, "x=11\n", CACHED);
    write_compiler("[ \"$1\" = --version ] && echo newer");
    check_run(setting, "x=11\n", COMPILED);
    write_compiler("set -- \"$@\" -D__ANOTHER_PROCESSOR__");
    check_run(setting, "x=11\n", COMPILED);
}

static void a_damaged_entry_is_compiled_again(void **state)
{
    (void)state;
    char entry[256];
    check_run(NULL, "x=11\n", COMPILED);
    assert_int_equal(count_entries(entry), 1);
    for (int size = 4000; size >= 0; size -= 4000) {
        assert_int_equal(truncate(entry, size), 0);
        check_run(NULL, "x=11\n", COMPILED);
    }
    FILE *file = fopen(entry, "r+");
    fseek(file, 4100, SEEK_SET);
    fputs("damage", file);
    fclose(file);
    check_run(NULL, "x=11\n", COMPILED);
    check_run(NULL, "x=11\n", CACHED);
}

static void sixteen_processes_share_a_cold_cache(void **state)
{
    (void)state;
    pid_t children[16];
    char name[16];
    for (int i = 0; i < 32; i++) {
        snprintf(name, sizeof name, "child%d", i % 16);
        if (i < 16)
            children[i] = start_program(WORDS(YOKE, "run", "case.cfg"), name);
        else
            assert_prints(finish_program(children[i % 16], name), "x=11\n");
    }
    assert_int_equal(count_entries(NULL), 1);
    check_run(NULL, "x=11\n", CACHED);
}

static void a_killed_compile_leaves_no_entry(void **state)
{
    (void)state;
    /* The script writes half an output, then ends itself or the command that started it. */
    static const char *const victims[] = {"$$", "$PPID $$"};
    for (int i = 0; i < 2; i++) {
        write_compiler(text("case \"$*\" in *-shared*) for last; do :; done; echo half > "
                            "\"$last\"; kill -9 %s;; esac",
                            victims[i]));
        const struct outcome outcome =
            run_program(WORDS("env", "TMPDIR=.", YOKE, "run", "case.cfg", "--set",
                              "devices.cpu.compiler=./compiler"));
        assert_int_equal(outcome.status, i ? 128 + SIGKILL : 1);
        assert_contains(outcome.err, i ? "" : "loop 'set': './compiler' was ended by signal 9");
        assert_int_equal(count_entries(NULL), 0);
    }
    write_compiler("");
    check_run("devices.cpu.compiler=./compiler", "x=11\n", COMPILED);
}

static void a_filled_cache_serves_without_writing_anywhere(void **state)
{
    (void)state;
    assert_contains(RUN_YOKE("compile", "case.cfg", "--plugin", "cpu").err, COMPILED);
    chmod("cache/kernels", 0500);
    const struct outcome outcome =
        run_program(WORDS("env", "TMPDIR=/absent", YOKE, "run", "case.cfg"));
    chmod("cache/kernels", 0700);
    assert_prints(outcome, "x=11\n");
    assert_contains(outcome.err, CACHED);
    assert_null(strstr(outcome.err, "warning"));
}

static void an_unwritable_cache_stops_only_the_compile_command(void **state)
{
    (void)state;
    write_text("cache", "a file where the folder should be");
    check_run(NULL, "x=11\n", "warning: kernels cannot be cached");
    assert_int_equal(RUN_YOKE("compile", "case.cfg", "--plugin", "cpu").status, 1);
}

static void the_least_recently_used_entry_goes_first(void **state)
{
    (void)state;
    char entry[256];
    struct stat facts;
    check_run(NULL, "x=11\n", COMPILED);
    count_entries(entry);
    assert_int_equal(stat(entry, &facts), 0);
    check_run("constants.k=2", "x=12\n", COMPILED);
    check_run(NULL, "x=11\n", CACHED);
    write_text("cache/kernels/notes", "not the cache's own");
    const char *limit = text("cache.limit=%ld", (long)facts.st_size * 5 / 2);
    assert_prints(RUN_YOKE("run", "case.cfg", "--set", "constants.k=3", "--set", limit), "x=13\n");
    assert_int_equal(count_entries(NULL), 3);
    check_run(NULL, "x=11\n", CACHED);
    check_run("constants.k=2", "x=12\n", COMPILED);
}

static void a_loop_that_is_compiled_with_a_measure_has_its_headers_in_the_key(void **state)
{
    (void)state;
    for (int deep = 10; deep <= 20; deep += 10) {
        yoke_field *u;
        yoke_step *both, *steps[2];
        write_text("a/b/second.h", text("#define DEEP %d\n", deep));
        yoke_engine *engine =
            engine_with(1, "#include \"a/first.h\"\n"
                           "void look(const double *u, double *x) { *x = u[AT(1)] + DEEP; }\n");
        OK(yoke_add_grid(engine, "line", 1, &(int64_t){1}, NULL, NULL, NULL));
        OK(yoke_add_field(engine, "u", "line", YOKE_DOUBLE, 1, &u));
        add_global(engine, "x", YOKE_DOUBLE, 1, 0);
        OK(yoke_sum(u, YOKE_DOUBLE, 1, &(double){0}));
        OK(yoke_find_loop(engine, "sum-of-u", &steps[0]));
        /* Its stencil has the grid laid out anew, so both need kernels. */
        OK(yoke_add_loop(engine, "look", "line", NULL, "read u[star 1], sum x", &steps[1]));
        OK(yoke_add_sequence(engine, &both));
        OK(yoke_append(both, steps[0], 1));
        OK(yoke_append(both, steps[1], 1));
        OK(yoke_run(both));
        assert_near(read_number(engine, "x"), deep, 0);
        yoke_close(engine);
    }
}

#define CACHE_TEST(test) cmocka_unit_test_setup_teardown(test, write_case, scratch_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CACHE_TEST(all_that_matters_is_in_the_key),
        CACHE_TEST(the_compiler_and_what_it_makes_of_native_are_in_the_key),
        CACHE_TEST(a_damaged_entry_is_compiled_again),
        CACHE_TEST(sixteen_processes_share_a_cold_cache),
        CACHE_TEST(a_killed_compile_leaves_no_entry),
        CACHE_TEST(a_filled_cache_serves_without_writing_anywhere),
        CACHE_TEST(an_unwritable_cache_stops_only_the_compile_command),
        CACHE_TEST(the_least_recently_used_entry_goes_first),
        CACHE_TEST(a_loop_that_is_compiled_with_a_measure_has_its_headers_in_the_key),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
