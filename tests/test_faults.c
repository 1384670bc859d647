/* Failed allocations, plugins and disks. `make faults` sweeps every call; this takes a part. */
#include <linux/capability.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/launcher.h"

#define SWEEP BUILD_FOLDER "/fixtures/sweep"
#define CASES SOURCE_FOLDER "/tests/faults/cases/"
#define GRID CASES "restarts.cfg"
#define CHAINS CASES "chains.cfg"
#define SPLIT CASES "split.cfg"

/* The sweep takes all in its folder for a run's output. */
#define IN_EMPTY_FOLDER "env", "--chdir=run"

static void assert_swept(struct outcome outcome, int fewest)
{
    if (outcome.status != 0)
        fail_msg("status %d: %s%s", outcome.status, outcome.out, outcome.err);
    assert_contains(outcome.out, " 0 faults");
    assert_in_range(strtol(outcome.out, NULL, 10), fewest, INT32_MAX);
}

static void sweep(int ranks, int fewest, const char *const *words)
{
    const char *all[32] = {IN_EMPTY_FOLDER, SWEEP};
    for (int count = 3; *words;)
        all[count++] = *words++;
    mkdir("run", 0700);
    assert_swept(ranks > 1 ? run_on_ranks(ranks, all) : run_program(all), fewest);
}

static void allocations_fail_in_the_command(void **state)
{
    (void)state;
    sweep(1, 40, WORDS("-d3", "-s7", "memory", "run", GRID, CHAINS, "--report", "r.json"));
}

static void allocations_fail_from_then_on_in_a_host(void **state)
{
    (void)state;
    sweep(1, 20, WORDS("-d3", "-s9", "-l", "memory", "host", SPLIT));
}

static void allocations_fail_on_one_rank(void **state)
{
    (void)state;
    sweep(2, 10, WORDS("-d3", "-s17", "-r1", "memory", "host", CHAINS));
}

static void each_slot_fails(void **state)
{
    (void)state;
    sweep(1, 12, WORDS("-d2", "plugin", "host", SPLIT));
}

static void each_slot_fails_on_one_rank(void **state)
{
    (void)state;
    sweep(2, 10, WORDS("-d2", "-r1", "plugin", "host", CHAINS));
}

static void each_write_fails(void **state)
{
    (void)state;
    sweep(
        1, 8,
        WORDS("disk", "run", CASES "saves.cfg", CHAINS, "--report", "r.json", "--trace", "t.json"));
}

static void each_write_of_a_converted_mesh_fails(void **state)
{
    (void)state;
    sweep(1, 4, WORDS("disk", "convert", CASES "plate-2.msh", "plate.h5"));
}

/* HDF5 can't close a file that it has failed to write, and says so at exit. */
static void writes_fail_from_then_on(void **state)
{
    (void)state;
    sweep(1, 4, WORDS("-l", "disk", "convert", CASES "plate-2.msh", "plate.h5"));
}

static void assert_fails(struct outcome outcome, const char *message)
{
    assert_contains(outcome.err, message);
    assert_int_equal(outcome.status, 1);
}

static struct outcome run_in_shell(const char *script)
{
    return run_program(WORDS("sh", "-c", script, YOKE, GRID, CHAINS));
}

static void standard_output_is_full(void **state)
{
    (void)state;
    assert_fails(run_in_shell("\"$0\" run \"$@\" >/dev/full"),
                 "cannot print 'step': No space left on device");
    assert_fails(run_in_shell("\"$0\" plan \"$@\" >/dev/full"),
                 "cannot write to standard output: No space left on device");
}

static void standard_output_is_a_closed_pipe(void **state)
{
    (void)state;
    assert_fails(run_in_shell("mkfifo pipe && exec 3<>pipe 4>pipe 3<&- && \"$0\" run \"$@\" >&4"),
                 "cannot print 'step': Broken pipe");
}

/* In blocks of 512 bytes: too few for the generated source, and then enough for that though not for
 * all that the preprocessor writes. */
static void files_may_not_grow(void **state)
{
    (void)state;
    assert_fails(run_in_shell("ulimit -f 8 && \"$0\" run \"$@\""), "File too large");
    assert_int_equal(run_in_shell("ulimit -f 140 && CC=cc \"$0\" run \"$@\"").status, 0);
}

/* From here on, the programs that root starts must heed permissions too. */
static void make_locked_folder(void)
{
    if (geteuid() == 0 && prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE) != 0) {
        print_message("skipped: root may write anywhere, and cannot give that up\n");
        skip();
    }
    assert_int_equal(mkdir("locked", 0500), 0);
}

static void a_folder_is_not_writable(void **state)
{
    (void)state;
    make_locked_folder();
    assert_fails(run_in_shell("cd locked && \"$0\" run \"$@\""),
                 "cannot write run.h5: Permission denied");
    assert_fails(RUN_YOKE("run", GRID, CHAINS, "--trace", "locked/t.json"),
                 "locked/t.json: Permission denied");
    assert_fails(RUN_YOKE("convert", CASES "plate-2.msh", "locked/plate.h5"),
                 "locked/plate.h5: Permission denied");
    assert_fails(run_in_shell("YOKE_CACHE_DIR=empty TMPDIR=locked \"$0\" run \"$@\""),
                 "in locked to compile in (TMPDIR moves it): Permission denied");
}

static void a_run_does_without_a_cache_that_is_not_writable(void **state)
{
    (void)state;
    make_locked_folder();
    const struct outcome outcome =
        run_in_shell("YOKE_CACHE_DIR=locked \"$0\" run \"$@\" --set optimise.fusion=false");
    assert_prints(outcome, "step=4 sum=28\n");
    assert_contains(outcome.err, "warning: kernels cannot be cached");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(allocations_fail_in_the_command),
        SCRATCH_TEST(allocations_fail_from_then_on_in_a_host),
        SCRATCH_TEST(allocations_fail_on_one_rank),
        SCRATCH_TEST(each_slot_fails),
        SCRATCH_TEST(each_slot_fails_on_one_rank),
        SCRATCH_TEST(each_write_fails),
        SCRATCH_TEST(each_write_of_a_converted_mesh_fails),
        SCRATCH_TEST(writes_fail_from_then_on),
        SCRATCH_TEST(standard_output_is_full),
        SCRATCH_TEST(standard_output_is_a_closed_pipe),
        SCRATCH_TEST(files_may_not_grow),
        SCRATCH_TEST(a_folder_is_not_writable),
        SCRATCH_TEST(a_run_does_without_a_cache_that_is_not_writable),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
