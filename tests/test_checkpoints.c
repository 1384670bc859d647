/* Checkpoint files, and --restart. */
#include <fcntl.h>
#include <hdf5.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"
#include "tests/support/launcher.h"

#define FOLDER SOURCE_FOLDER "/tests/checkpoints"
#define CASE FOLDER "/case.cfg"
#define VERSION_1 FOLDER "/version1.h5"

/* Each step turns 1, 2, 3, 4 round by one and doubles it, and the probe hears the second. */
#define STEPS_1_AND_2 "step=1 heard=2 total=4\nstep=2 heard=16 total=8\n"
#define STEPS_3_TO_5 \
    "step=3 heard=24 total=12\nstep=4 heard=32 total=16\nstep=5 heard=32 total=20\n"
#define END_AFTER_5 "u=128,32,64,96 count=10,100,0,0,10,100 corners=4,33,33 volume=1,0.5,0.5\n"
#define STEP_6 "step=6 heard=256 total=24\n"
#define END_AFTER_6 "u=192,256,64,128 count=12,120,0,0,12,120 corners=4,45,45 volume=1,0.5,0.5\n"

static void assert_refused(struct outcome outcome, const char *reason)
{
    assert_contains(outcome.err, reason);
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
}

static void the_first_format_still_opens(void **state)
{
    (void)state;
    const struct outcome outcome = RUN_YOKE("run", CASE, "--restart", VERSION_1);
    assert_prints(outcome, STEPS_3_TO_5 END_AFTER_5);
    assert_null(strstr(outcome.err, "warning"));
}

static void any_number_of_ranks_writes_the_same_file_and_goes_on_from_it(void **state)
{
    (void)state;
    assert_prints(RUN_YOKE("run", CASE), STEPS_1_AND_2 STEPS_3_TO_5 END_AFTER_5);
    assert_int_equal(rename("run.h5", "alone.h5"), 0);
    assert_prints(RUN_YOKE_ON(3, "run", CASE), STEPS_1_AND_2 STEPS_3_TO_5 END_AFTER_5);
    assert_prints(run_program(WORDS("cmp", "run.h5", "alone.h5")), "");
    const struct outcome outcome = RUN_YOKE_ON(2, "run", CASE, "--restart", "run.h5");
    assert_prints(outcome, STEPS_3_TO_5 END_AFTER_5);
    assert_null(strstr(outcome.err, "warning"));
}

/* Every node gets many increments that round, and each pass feeds on the last one's total. */
static void a_reproducible_run_ends_with_the_same_bits_across_a_restart(void **state)
{
    (void)state;
    char ends[1000] = "";
    for (int edge = 0, length = 0; edge < 90; edge++)
        length += snprintf(ends + length, sizeof ends - length, "%s%d, %d", edge ? ", " : "",
                           edge % 17, (edge * 7 + 3) % 23);
    write_text("kernels.c",
               "void flow(const long e[1], const double u[2], const double *norm, double r[2])\n"
               "{ r[0] = (u[1] - u[0] + 0.1 * *e) / (3 + *norm); r[1] = -r[0] / 7; }\n"
               "void step(double *u, double *r, double *norm)\n"
               "{ *u += *r / 9; *norm = *r * *r / 1e3; *r = 0; }\n");
    write_text(
        "case.cfg",
        text("source = \"kernels.c\"; reproducible = true; globals = { norm = 0.0; };\n"
             "sets = { nodes = { size = 23; }; edges = { size = 90; }; };\n"
             "maps = { ends = { from = \"edges\"; to = \"nodes\"; arity = 2; values = [%s]; }; };\n"
             "fields = { u = { on = \"nodes\"; }; r = { on = \"nodes\"; }; };\n"
             "loops = { step = { over = \"nodes\"; args = [\"update u\", \"update r\", \"sum "
             "norm\"]; };\n"
             "  flow = { over = \"edges\"; args = [\"index\", \"read u[ends]\", \"read norm\", "
             "\"inc r[ends]\"]; }; };\n"
             "program = ({ repeat = 5; counter = \"i\"; do = (\n"
             "  { repeat = 3; do = (\"flow\", { every = 2; checkpoint = \"run-{i}.h5\"; }, "
             "\"step\"); },\n"
             "  { print = [\"i\", \"norm\", \"u\"]; }); });",
             ends));
    const struct outcome whole = RUN_YOKE("run", "case.cfg", "--set", "devices.cpu.threads=3");
    assert_contains(whole.out, "\ni=5 ");
    assert_int_equal(rename("run-4.h5", "alone.h5"), 0);
    assert_prints(RUN_YOKE_ON(3, "run", "case.cfg", "--restart", "run-2.h5"),
                  strstr(whole.out, "i=2 "));
    assert_prints(run_program(WORDS("cmp", "run-4.h5", "alone.h5")), "");
}

static void another_case_is_refused_with_the_difference(void **state)
{
    (void)state;
    write_text("moved.su2", "NDIME= 2\nNELEM= 3\n9 0 1 2 3\n5 1 4 2\n5 3 2 5\nNPOIN= 6\n0 0\n1 0\n"
                            "1 1\n0 1\n2 0.6\n0.5 2\n"
                            "NMARK= 1\nMARKER_TAG= roof\nMARKER_ELEMS= 2\n3 1 4\n3 5 3\n");
    write_text("marked.su2", "NDIME= 2\nNELEM= 3\n9 0 1 2 3\n5 1 4 2\n5 3 2 5\nNPOIN= 6\n0 0\n1 0\n"
                             "1 1\n0 1\n2 0.5\n0.5 2\n"
                             "NMARK= 1\nMARKER_TAG= roof\nMARKER_ELEMS= 2\n3 1 4\n3 0 1\n");
    static const char *const changes[][2] = {
        {"constants.n=5", "the set 'ring' has shape = [4] in the checkpoint, and [5] here"},
        {"sets.ring.periodic=[false]", "the set 'ring' has periodic = [true] in"},
        {"sets.ring.spacing=[0.2]", "spacing = [0.1] in the checkpoint, and [0.2] here"},
        {"sets.probe.at=([0.2])", "the set 'probe' differs in its points"},
        {"sets.spare.size=1", "the set 'spare' is only in this case"},
        {"mesh.file=moved.su2", "the mesh differs in its coordinates"},
        {"mesh.file=marked.su2", "the loop 'roof' differs in its marked elements"},
        {"maps.partner.values=[0, 2]", "the map 'partner' differs in its entries"},
        {"types.real=double", "'u' has type = float in the checkpoint, and double here"},
        {"fields.count.dim=3", "'count' has dim = 2 in the checkpoint, and 3 here"},
        {"loops.start.over=ring[1:]", "the loop 'start' has slice ="},
        {"loops.start.kernel=begin", "has kernel = start in the checkpoint, and begin here"},
        {"loops.start.args=[\"index\", \"update u\"]", "and [index, update u] here"},
        {"program=({ repeat = 5; counter = \"step\"; do = \"tally\"; })",
         "where the checkpoint's has \"loop start\", this one has \"repeat with counter step\""},
        {"constants.steps=2", "written in pass 3 of a repeat that has only 2 in this case"},
    };
    for (int i = 0; i < LENGTH(changes); i++)
        assert_refused(RUN_YOKE("run", CASE, "--restart", VERSION_1, "--set", changes[i][0]),
                       changes[i][1]);
    assert_refused(RUN_YOKE_ON(2, "run", CASE, "--restart", VERSION_1, "--set", changes[7][0]),
                   "version1.h5: it belongs to another case: the map 'partner'");
}

static void what_a_user_may_change_is_never_changed_in_silence(void **state)
{
    (void)state;
    write_text("more.c", "/* nothing */\n");
    const struct outcome outcome = RUN_YOKE(
        "run", CASE, "--restart", VERSION_1, "--set", "constants.steps=6", "--set",
        "globals.offset=7", "--set", "loops.shift.args=[\"read  u [ star 1 ]\", \"write next\"]",
        "--set", "source=[\"" FOLDER "/kernels.c\", \"more.c\"]");
    assert_prints(outcome, STEPS_3_TO_5 STEP_6 END_AFTER_6);
    assert_contains(outcome.err, "the constant 'steps' is 5 in the checkpoint, and 6 here");
    assert_contains(outcome.err, "the kernels' source has changed");
    assert_contains(outcome.err, "no step changes 'offset', and this case gives it other values");
}

#define COUNTING(before, after, end)                                                             \
    "program = ({ repeat = \"steps\"; counter = \"s\"; do = (\"add\", " before ", \"add\"" after \
    "); }" end ");"
#define PRINT "{ print = [\"s\", \"n\"]; }"
#define KEEP "{ every = 2; checkpoint = \"run.h5\"; }"

static void outputs_may_come_and_go(void **state)
{
    (void)state;
    static const char *const runs[][3] = {
        {COUNTING(PRINT ", " KEEP, "", ""), COUNTING(PRINT, "", ""), "s=3 n=5\n"},
        {COUNTING(KEEP ", " PRINT, "", ""), COUNTING(PRINT, "", ""), "s=2 n=3\ns=3 n=5\n"},
        {COUNTING(KEEP, "", ""), COUNTING(KEEP, ", " PRINT, ", " PRINT),
         "s=2 n=4\ns=3 n=6\ns=3 n=6\n"},
        {COUNTING("{ do = (" PRINT ", " KEEP ", " PRINT "); }", "", ""),
         COUNTING("{ do = (" PRINT ", " PRINT "); }", "", ""), "s=2 n=3\ns=3 n=5\ns=3 n=5\n"},
        {COUNTING("{ do = (" KEEP "); }", "", ""), COUNTING(PRINT, "", ""), "s=2 n=3\ns=3 n=5\n"},
        {COUNTING(PRINT ", " KEEP ", " PRINT, "", ""), COUNTING(KEEP ", " PRINT, "", ""),
         "s=2 n=3\ns=3 n=5\n"},
        /* The repeat has ended, and has one more pass now. */
        {COUNTING(PRINT, "", ", { checkpoint = \"run.h5\"; }"),
         COUNTING(KEEP ", " KEEP, "", ", " PRINT) "constants = { steps = 4; };", "s=4 n=8\n"},
    };
    write_text("kernels.c", "void add(long *n) { ++*n; }");
    write_text("case.cfg", "source = \"kernels.c\"; constants = { steps = 3; };"
                           "globals = { n = 0; }; loops = { add = { args = [\"update n\"]; }; };");
    for (int i = 0; i < LENGTH(runs); i++) {
        write_text("first.cfg", runs[i][0]);
        write_text("then.cfg", runs[i][1]);
        assert_int_equal(RUN_YOKE("run", "case.cfg", "first.cfg").status, 0);
        assert_prints(RUN_YOKE("run", "case.cfg", "then.cfg", "--restart", "run.h5"), runs[i][2]);
    }
    write_text("then.cfg", COUNTING(KEEP, "", ", \"add\""));
    assert_refused(RUN_YOKE("run", "case.cfg", "then.cfg", "--restart", "run.h5"),
                   "the checkpoint's has \"nothing more\", this one has \"loop add\"");
}

static void leaving_reproducible_mode_is_warned_of(void **state)
{
    (void)state;
    const char *mode = "reproducible=true";
    write_text("case.cfg", "program = ({ checkpoint = \"run.h5\"; });");
    assert_prints(RUN_YOKE("run", "case.cfg", "--set", mode), "");
    assert_null(
        strstr(RUN_YOKE("run", "case.cfg", "--restart", "run.h5", "--set", mode).err, "warning"));
    assert_contains(RUN_YOKE("run", "case.cfg", "--restart", "run.h5").err,
                    "run.h5: a reproducible run wrote it, and this one is not");
}

static void an_edited_header_counts_as_the_kernels(void **state)
{
    (void)state;
    write_text("kernels.c", "# include \"gas/all.h\"\n");
    write_text("gas/all.h", "#pragma once\n#include \"all.h\"\n#include \"air.h\"\n");
    write_text("gas/air.h", "#define GAMMA 1.4\n");
    write_text("case.cfg", "source = \"kernels.c\"; program = ({ checkpoint = \"run.h5\"; });");
    assert_prints(RUN_YOKE("run", "case.cfg"), "");
    assert_null(strstr(RUN_YOKE("run", "case.cfg", "--restart", "run.h5").err, "yoke: "));
    write_text("gas/air.h", "#define GAMMA 1.3\n");
    assert_contains(RUN_YOKE("run", "case.cfg", "--restart", "run.h5").err, "source has changed");
}

static void write_counting_case(const char *after_repeat)
{
    write_text("case.cfg",
               text("constants = { steps = 2; }; globals = { a = 0; b = 0; };\n"
                    "program = ( { do = { repeat = \"steps\"; counter = \"i\"; do = { print = "
                    "\"i\"; }; }; },\n%s, { checkpoint = \"end-{i:2}.h5\"; } );",
                    after_repeat));
}

static void a_repeat_that_ran_out_goes_on_if_it_gets_more_passes(void **state)
{
    (void)state;
    write_counting_case("{ print = [\"i\", \"a\"]; }");
    assert_prints(RUN_YOKE("run", "case.cfg"), "i=1\ni=2\ni=2 a=0\n");
    assert_prints(RUN_YOKE("run", "case.cfg", "--restart", "end-02.h5"), "");
    assert_prints(
        RUN_YOKE("run", "case.cfg", "--restart", "end-02.h5", "--set", "constants.steps=4"),
        "i=3\ni=4\ni=4 a=0\n");
    assert_prints(RUN_YOKE("run", "case.cfg", "--set", "constants.steps=0"), "i=0 a=0\n");
    assert_prints(RUN_YOKE("run", "case.cfg", "--restart", "end-00.h5"), "i=1\ni=2\ni=2 a=0\n");

    write_counting_case("{ swap = [\"a\", \"b\"]; }");
    assert_prints(RUN_YOKE("run", "case.cfg"), "i=1\ni=2\n");
    const struct outcome outcome =
        RUN_YOKE("run", "case.cfg", "--restart", "end-02.h5", "--set", "constants.steps=4");
    assert_prints(outcome, "");
    assert_contains(outcome.err, "had ended after 2 passes, and other steps have run since");
}

static void other_files_are_refused_for_what_they_are(void **state)
{
    (void)state;
    write_text("case.cfg",
               "globals = { a = 0; };\n"
               "program = ({ save = \"a\"; to = \"a.h5\"; }, { checkpoint = \"run.h5\"; });");
    assert_prints(RUN_YOKE("run", "case.cfg"), "");
    assert_refused(RUN_YOKE("run", "case.cfg", "--restart", "a.h5"), "but no checkpoint");
    assert_refused(RUN_YOKE("run", "case.cfg", "--restart", "case.cfg"), "not HDF5");
    assert_refused(RUN_YOKE("run", "case.cfg", "--restart", "."), "not a plain file");
    assert_refused(RUN_YOKE("plan", "case.cfg", "--restart", "run.h5"), "takes no --restart");
    const hid_t file = H5Fopen("run.h5", H5F_ACC_RDWR, H5P_DEFAULT);
    const hid_t version = H5Aopen(file, "yoke_checkpoint", H5P_DEFAULT);
    assert_true(H5Awrite(version, H5T_NATIVE_INT, &(int){2}) >= 0);
    H5Aclose(version);
    H5Fclose(file);
    assert_refused(RUN_YOKE("run", "case.cfg", "--restart", "run.h5"), "version 2 of the format");
}

struct small_case {
    yoke_engine *engine;
    yoke_step *program;
    yoke_field *u;
};

static const double saved[] = {1.5, -2, 1e300, 0, 7}, other[] = {9, 9, 9, 9, 9};

/* Writes run.h5 in the second of three passes, and then gives the field other values. */
static struct small_case open_small_case(void)
{
    yoke_engine *engine = engine_with(1, NULL);
    struct small_case small = {engine, NULL, NULL};
    yoke_step *checkpoint;
    OK(yoke_add_set(engine, "things", LENGTH(saved)));
    add_field(engine, "u", "things", YOKE_DOUBLE, 1, saved);
    OK(yoke_find_field(engine, "u", &small.u));
    OK(yoke_add_checkpoint(engine, "run.h5", &checkpoint));
    OK(yoke_add_repeat(engine, 3, "i", NULL, &small.program));
    OK(yoke_append(small.program, checkpoint, 2));
    OK(yoke_run(small.program));
    OK(yoke_write(small.u, YOKE_DOUBLE, LENGTH(other), other));
    return small;
}

static void assert_damaged(const struct small_case *small, const char *path)
{
    yoke_engine *engine = small->engine;
    REFUSED(yoke_restart(engine, small->program, path), "damaged");
    assert_field("u", other);
    assert_int_equal(read_number(engine, "i"), 3);
}

static void every_flipped_byte_and_every_cut_is_found_before_anything_changes(void **state)
{
    (void)state;
    const struct small_case small = open_small_case();
    yoke_error error;
    struct contents good;
    assert_int_equal(file_read("run.h5", 1 << 20, &good, &error), YOKE_OK);
    assert_int_equal(rename("run.h5", "bad.h5"), 0);
    const int file = open("bad.h5", O_WRONLY);
    uint64_t seed = 1;
    for (const char *at = good.bytes; at < good.bytes + good.size; at++) {
        const char flipped = (char)(*at ^ 1 << random_below(&seed, 8));
        assert_int_equal(pwrite(file, &flipped, 1, at - good.bytes), 1);
        assert_damaged(&small, "bad.h5");
        assert_int_equal(pwrite(file, at, 1, at - good.bytes), 1);
    }
    for (off_t size = (off_t)good.size - 1; size >= 0; size -= 1 + random_below(&seed, 40)) {
        assert_int_equal(ftruncate(file, size), 0);
        assert_damaged(&small, "bad.h5");
    }
    close(file);
    free(good.bytes);
    yoke_close(small.engine);
}

/* A limit on the size of files stands for a full disk. */
static void a_full_disk_leaves_the_old_checkpoint(void **state)
{
    (void)state;
    const struct small_case small = open_small_case();
    yoke_engine *engine = small.engine;
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, SIG_IGN);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){2000, usual.rlim_max});
    const yoke_status status = yoke_run(small.program);
    setrlimit(RLIMIT_FSIZE, &usual);
    FAILS(status, YOKE_FAILED, "cannot write run.h5: File too large");
    assert_prints(run_program(WORDS("find", ".", "-name", "*.h5*")), "./run.h5\n");
    OK(yoke_restart(engine, small.program, "run.h5"));
    assert_field("u", saved);
    yoke_close(engine);
}

static void one_rank_that_cannot_write_fails_all_and_leaves_the_old_one(void **state)
{
    (void)state;
    write_text("case.cfg",
               "sets = { s = { size = 4000000; }; }; fields = { u = { on = \"s\"; }; };\n"
               "program = ({ checkpoint = \"run.h5\"; });");
    write_text("run.h5", "the old one");
    /* Blocks of 512 bytes: room for MPI's own files, but not for the last rank's values. */
    const struct outcome outcome =
        run_on_ranks(1, WORDS(YOKE, "run", "case.cfg", ":", "-n", "1", "sh", "-c",
                              "ulimit -f 40000; exec \"$0\" run case.cfg", YOKE));
    assert_contains(outcome.err, "cannot write run.h5: ");
    assert_contains(outcome.err, "rank 1: File too large");
    assert_int_equal(outcome.status, 1);
    assert_prints(run_program(WORDS("sh", "-c", "cat run.h5*")), "the old one");
}

static void a_folder_that_takes_no_file_is_found_before_the_run(void **state)
{
    (void)state;
    write_text("case.cfg",
               "globals = { a = 0; };\n"
               "program = ({ print = \"a\"; }, { checkpoint = \"case.cfg/run.h5\"; });");
    const struct outcome outcome = RUN_YOKE("run", "case.cfg");
    assert_int_equal(outcome.status, 1);
    assert_string_equal(outcome.out, "");
    assert_contains(outcome.err, "cannot write case.cfg/run.h5");
}

static void plan_foresees_it_and_compare_leaves_it_out(void **state)
{
    (void)state;
    struct outcome outcome = RUN_YOKE("plan", CASE, SOURCE_FOLDER "/examples/machines/pcie.cfg");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "tally");
    outcome = RUN_YOKE("compare", CASE, "--variants", "auto,greedy", "--rounds", "1");
    assert_int_equal(outcome.status, 0);
    assert_contains(outcome.out, "checkpoint steps were left out");
    assert_int_equal(access("run.h5", F_OK), -1);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(the_first_format_still_opens),
        SCRATCH_TEST(any_number_of_ranks_writes_the_same_file_and_goes_on_from_it),
        SCRATCH_TEST(a_reproducible_run_ends_with_the_same_bits_across_a_restart),
        SCRATCH_TEST(another_case_is_refused_with_the_difference),
        SCRATCH_TEST(what_a_user_may_change_is_never_changed_in_silence),
        SCRATCH_TEST(outputs_may_come_and_go),
        SCRATCH_TEST(leaving_reproducible_mode_is_warned_of),
        SCRATCH_TEST(an_edited_header_counts_as_the_kernels),
        SCRATCH_TEST(a_repeat_that_ran_out_goes_on_if_it_gets_more_passes),
        SCRATCH_TEST(other_files_are_refused_for_what_they_are),
        SCRATCH_TEST(every_flipped_byte_and_every_cut_is_found_before_anything_changes),
        SCRATCH_TEST(a_full_disk_leaves_the_old_checkpoint),
        SCRATCH_TEST(one_rank_that_cannot_write_fails_all_and_leaves_the_old_one),
        SCRATCH_TEST(a_folder_that_takes_no_file_is_found_before_the_run),
        SCRATCH_TEST(plan_foresees_it_and_compare_leaves_it_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
