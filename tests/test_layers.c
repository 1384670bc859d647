/* The check that includes point one way, on a small tree with one fault at a time. */
#include "tests/support/command.h"

static const char page[] = "\n| layer | job |\n|---|---|\n"
                           "| `api` | |\n| `core/high` | |\n| `core/left`, `core/right` | |\n"
                           "| `core/ranks` | |\n"
                           "\n| client | job | may include |\n|---|---|---|\n"
                           "| `cli/main.c` | | `cli/sub`, `cli` |\n| `cli/sub` | | `cli` |\n"
                           "| `cli` | | |\n| `plugins/fast`, `plugins/slow` | | `plugins/kit` |\n"
                           "| `plugins/kit` | | |\n| `examples/*` | | |\n";

static const struct file {
    const char *path, *text;
} sound[] = {
    {"docs/architecture.md", page},
    {"api/yoke.h", ""},
    {"api/entry.h", "#include \"core/high/high.h\"\n"},
    {"core/high/high.h", "#include \"core/left/left.h\"\n/* fast_launch(\"fast\") */\n"},
    {"core/high/more.h", "#include \"core/high/high.h\"\n"},
    {"core/left/left.h", "#include \"core/ranks/ranks.h\"\n#include \"yoke.h\"\n"},
    {"core/right/right.h", "/*\n#include \"core/high/high.h\"\n*/\nfast_set_t set;\n"},
    {"core/ranks/ranks.h", ""},
    {"core/ranks/world.h", "#include <mpi.h>\n"},
    {"cli/main.c", "#include \"cli/sub/sub.h\"\n"},
    {"cli/sub/sub.h", "#include \"cli/options.h\"\n"},
    {"cli/options.h", "#include <yoke.h>\n"},
    {"plugins/fast/fast.h", "#include <omp.h>\n#include \"yoke_kit.h\"\n"},
    {"plugins/slow/slow.h", ""},
    {"plugins/kit/yoke_kit.h", ""},
    {"examples/one/one.h", "#include <mpi.h>\n"},
    {"examples/two/two.c", ""},
};

static struct outcome check_with(const char *path, const char *content)
{
    assert_int_equal(run_program(WORDS("rm", "-rf", "api", "cli", "core", "examples")).status, 0);
    for (size_t i = 0; i < sizeof sound / sizeof *sound; i++)
        write_text(sound[i].path, sound[i].text);
    write_text(path, content);
    return run_program(WORDS(PYTHON, SOURCE_FOLDER "/tools/layers.py"));
}

static void a_sound_tree_passes(void **state)
{
    (void)state;
    assert_prints(check_with("core/high/new.c", "#include \"core/right/right.h\"\n"), "");
}

static void each_fault_is_named_with_its_place(void **state)
{
    (void)state;
    static const struct {
        const char *path, *text, *complaint;
    } faults[] = {
        {"core/left/a.c", "/*\n*/\n#include \"core/high/high.h\"",
         "core/left/a.c:3: it may not include core/high/high.h"},
        {"core/left/a.c", "# include \"../right/right.h\"", "may not include core/right/right.h"},
        {"api/yoke_more.h", "#include \"entry.h\"", "may not include api/entry.h"},
        {"cli/a.c", "#include <entry.h>", "may not include api/entry.h"},
        {"cli/a.c", "#include \"cli/sub/sub.h\"", "may not include cli/sub/sub.h"},
        {"examples/two/a.c", "#include \"../one/one.h\"", "may not include examples/one/one.h"},
        {"plugins/slow/slow.h", "#include \"core/left/left.h\"", "may not include core/left"},
        {"plugins/slow/slow.h", "#include \"plugins/fast/fast.h\"", "may not include plugins/fast"},
        {"plugins/slow/slow.h", "#include <mpi.h>", "only core/ranks talks to MPI"},
        {"core/high/a.c", "#include <openmpi/mpi.h>", "only core/ranks talks to MPI"},
        {"core/high/a.c", "#include \"core/ranks/world.h\"", "only core/ranks talks to MPI"},
        {"api/yoke.h", "#include <mpi.h>", "api/yoke.h:1: only core/ranks talks to MPI"},
        {"core/left/a.inc", "#include \"core/high/high.h\"", "may not include core/high/high.h"},
        {"core/high/a.c", "#include <cuda.h>", "may not include a backend's cuda.h"},
        {"core/high/a.c", "\nfind(\"fast\");", "core/high/a.c:2: the library may not name a back"},
        {"core/high/a.c", "slow_launch();", "may not name a backend, as slow_launch does"},
        {"core/high/high.h", "#include \"more.h\"", "a cycle: "},
        {"core/new/a.c", "", "core/new: this folder has no row"},
    };
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++) {
        const struct outcome outcome = check_with(faults[i].path, faults[i].text);
        assert_contains(outcome.err, faults[i].complaint);
        assert_int_equal(outcome.status, 1);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {SCRATCH_TEST(a_sound_tree_passes),
                                       SCRATCH_TEST(each_fault_is_named_with_its_place)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
