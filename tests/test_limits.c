/* Past each limit of docs/limits.md the command refuses with status 2, the cause and the place, in
 * 1 GiB of memory. */
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/command.h"

/* AddressSanitizer reserves far more than it uses. The CPU time only ends a runaway. */
#ifdef __SANITIZE_ADDRESS__
#define CAPPED "ulimit -t 60; exec \"$@\""
#else
#define CAPPED "ulimit -t 20 && ulimit -v 1048576 && exec \"$@\""
#endif

#define ON_GRID(shape, dim, args)                                                                 \
    "sets = { g = { shape = " shape "; }; }; fields = { u = { on = \"g\"; dim = " dim "; }; };\n" \
    "loops = { k = { over = \"g\"; args = " args "; }; };"

static struct outcome run_capped(const char *setting)
{
    return run_program(WORDS("sh", "-c", CAPPED, "sh", YOKE, "run", "case.cfg", "--set", setting));
}

static void check_outcome(struct outcome outcome, const char *part)
{
    assert_contains(outcome.err, part);
    assert_int_equal(outcome.status, 2);
}

static void check_refused(const char *part)
{
    check_outcome(run_capped("program=()"), part);
}

/* `piece` may show its own number, and that of the next. */
static void write_repeating(const char *before, const char *piece, int count, const char *after)
{
    FILE *file = fopen("case.cfg", "w");
    fputs(before, file);
    for (int i = 0; i < count; i++)
        fprintf(file, piece, i, i + 1);
    fputs(after, file);
    assert_int_equal(fclose(file), 0);
}

static void sizes_and_shapes(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"sets = { s = { size = 70368744177665; }; };", "case.cfg:1: sets.s.size: a set has from"},
        {"sets = { g = { shape = [4194304, 2097152, 2097152]; }; };",
         "case.cfg:1: sets.g: a grid has at most 2^46 nodes"},
        {"sets = { g = { shape = [2, 2, 2, 2]; }; };",
         "case.cfg:1: sets.g.shape: a grid has 1 to 3"},
        {ON_GRID("[4]", "4097", "()"), "case.cfg:1: fields.u: a dim is from 1 to 4096"},
        {ON_GRID("[4]", "4294967297", "()"), "case.cfg:1: fields.u.dim: expected at most"},
        {ON_GRID("[4]", "1", "\"read u[star 1025]\""), "radius is from 0 to 1024"},
        {ON_GRID("[4]", "1", "\"read u[star 4294967297]\""), "radius is from 0 to 1024"},
        {ON_GRID("[1099511627776, 1, 1]", "1", "\"read u[box 1024]\""),
         "case.cfg:2: loops.k: loop 'k': argument \"read u[box 1024]\": a grid has at most 2^46"},
        {"sets = { s = { size = 1; }; };\n"
         "maps = { m = { from = \"s\"; to = \"s\"; arity = 4097; values = [0]; }; };",
         "case.cfg:2: maps.m.values: an arity is from 1 to 4096"},
        {"mesh = { file = \"/dev/zero\"; };", "case.cfg:1: mesh.file: /dev/zero is a device"},
        {"source = \"/dev/zero\";", "case.cfg:1: source: /dev/zero is larger than the limit"},
        {"@include \"/dev/zero\"", "case.cfg:1: /dev/zero is larger than the limit"},
    };
    for (int i = 0; i < LENGTH(cases); i++) {
        write_text("case.cfg", cases[i][0]);
        check_refused(cases[i][1]);
    }
}

static void counts(void **state)
{
    (void)state;
    static const char loop[] = "globals = { x = { dim = 4096; }; }; loops = { k = { args = (";
    write_repeating(loop, "\"read x\", ", 256, "\"read x\"); }; };");
    check_refused("case.cfg:1: loops.k: loop 'k': a loop has at most 256 arguments");
    write_repeating(loop, "\"read x\", ", 16, "\"read x\"); }; };");
    check_refused("case.cfg:1: loops.k: loop 'k': its arguments hold more than the limit of 65536");
    write_repeating("constants = {", "c%d = 1;\n", 16385, "};");
    check_refused("case.cfg:16385: a group holds at most 16384 keys");
    write_repeating("c = [", ".5,", 1 << 22, ".5];");
    check_refused("case.cfg:1: a file and its includes hold at most 2^22 values");
    write_repeating("devices = {", "d%d = { plugin = \"sim\"; };\n", 65, "};");
    check_refused("case.cfg:65: devices.d64: an engine has at most 64 devices");
    write_repeating("constants = { c0 = [1, 1];", "c%2$d = (\"c%1$d\", \"c%1$d\");", 60, "};");
    check_refused("case.cfg:1: constants.c20: a constant array has at most 1048576 values");
}

/* However long the text, the message has room for the cause. */
static void lengths(void **state)
{
    (void)state;
    write_repeating("globals = { ", "a", 256, " = 1; };");
    check_refused("case.cfg:1: a name has at most 255 characters");
    write_repeating("loops = { k = { args = \"read ", "a", 100000, "\"; }; };");
    check_refused("has more than 255 characters");
    write_repeating("source = \"", "a/", 10000, "\";");
    check_refused("has more than 4095 bytes");
    write_repeating("globals = { ", "a", 255, " = 1; };");
    assert_int_equal(run_capped("program=()").status, 0);
    const char *longest = text("%0250d.xdmf", 0);
    write_text("case.cfg", "globals = { x = 1; };");
    assert_prints(run_capped(text("program={ save = \"x\"; to = \"%0250d.h5\"; }", 0)), "");
    assert_int_equal(access(longest, R_OK), 0);
}

static void nesting(void **state)
{
    (void)state;
    write_repeating("program = ", "(", 100000, "");
    check_refused("case.cfg:1: brackets are nested more than 100 deep");
    write_repeating("", "a = {", 60, "\n@include \"case.cfg\"");
    check_refused("case.cfg:2: case.cfg:1: brackets are nested more than 100 deep");
    write_text("case.cfg", "@include \"case.cfg\"");
    check_refused("case.cfg:1: too many includes");
    write_text("empty.cfg", "");
    write_repeating("", "@include \"empty.cfg\"\n", 1001, "");
    check_refused("case.cfg:1001: too many includes");
    write_repeating("@include \"case.cfg\"\n#", "%032d", 1 << 20, "");
    check_refused("case.cfg:1: case.cfg:1: a file and its includes hold at most 64 MiB");
    write_repeating("constants = {", "c%d = \"c%d\";\n", 101, "c101 = 7; };");
    check_refused("case.cfg:102: constants.c101: more than 100 constants in a row");
    write_repeating("constants = {", "c%d = \"c%d\";", 100,
                    "c100 = 7; }; globals = { x = \"c0\"; };");
    assert_prints(run_capped("program={ print = \"x\"; }"), "x=7\n");
    char key[1024] = "";
    for (int i = 0; i < 1000; i++)
        key[i] = "a."[i % 2];
    key[999] = '=';
    check_outcome(run_capped(key), "keys are nested more than 100 deep");
}

/* Each of 128 sequences holds the next, whether they are joined from the outside in or not. */
static void check_nested_steps(bool is_outside_in)
{
    yoke_engine *engine = engine_with(1, "void count(long *n) { ++*n; }");
    yoke_step *steps[129], *spare;
    add_global(engine, "n", YOKE_LONG, 1, 0);
    OK(yoke_add_loop(engine, "count", NULL, NULL, "update n", &steps[128]));
    for (int i = 0; i < 128; i++)
        OK(i % 2 ? yoke_add_sequence(engine, &steps[i])
                 : yoke_add_repeat(engine, i % 32 ? 1 : 2, NULL, NULL, &steps[i]));
    for (int i = 0; i < 128; i++) {
        const int outer = is_outside_in ? i : 127 - i;
        OK(yoke_append(steps[outer], steps[outer + 1], 1));
    }
    OK(yoke_add_sequence(engine, &spare));
    REFUSED(yoke_append(spare, steps[0], 1), "nested more than 128 deep");
    REFUSED(yoke_append(steps[127], spare, 1), "nested more than 128 deep");
    OK(yoke_run(steps[0]));
    assert_near(read_number(engine, "n"), 16, 0);
    yoke_close(engine);
}

static void nesting_in_the_api(void **state)
{
    (void)state;
    check_nested_steps(true);
    check_nested_steps(false);
}

/* These are within the limits, so it is the run that fails. No product of their sizes may wrap. */
static void data_too_large_for_the_machine(void **state)
{
    (void)state;
    write_text("k.c", "void k(double *u) { *u = 1; }");
    write_text("case.cfg",
               "source = \"k.c\";" ON_GRID("[8388608, 8388608]", "4096", "\"write u\""));
    const struct outcome outcome = run_capped("program=k");
    assert_contains(outcome.err,
                    "loop 'k': too little memory on device 'cpu': the data needs 2305");
    assert_int_equal(outcome.status, 1);
}

static void a_wide_stencil_can_still_be_checked(void **state)
{
    (void)state;
    write_text(
        "k.c",
        "void k(const double *u, double *most) { *most = u[AT(-4, 0, 0)] + u[AT(0, 0, 5)]; }");
    write_text("case.cfg", "source = \"k.c\"; program = \"k\"; globals = { most = 0.0; };"
                           "devices = { cpu = { threads = 8; }; };" ON_GRID(
                               "[12, 12, 12]", "1", "[\"read u[star 4]\", \"max most\"]"));
    check_outcome(run_capped("check=true"), "reads AT(0, 0, 5), outside the stencil");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(sizes_and_shapes),
        SCRATCH_TEST(counts),
        SCRATCH_TEST(lengths),
        SCRATCH_TEST(nesting),
        SCRATCH_TEST(nesting_in_the_api),
        SCRATCH_TEST(data_too_large_for_the_machine),
        SCRATCH_TEST(a_wide_stencil_can_still_be_checked),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
