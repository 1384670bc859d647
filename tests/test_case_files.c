/* Case files and --set, through the command. */
#include "tests/support/command.h"

static const char base[] =
    "source = \"kernels.c\";\n"
    "constants = { n = 2; dt = 0.5; w = { type = \"float\"; value = [1.0, 2.0]; }; twice = "
    "[\"later\", \"n\"]; later = 3; };\n"
    "globals = { x = 0.0; hits = 0; force = [1.0, 2.0]; };\n"
    "sets = { ears = { in = \"line\"; at = [0.5]; }; line = { shape = [\"n\"]; }; };\n"
    "fields = { u = { on = \"line\"; dim = \"n\"; value = \"w\"; }; };\n"
    "loops = { sizes = { args = [\"write x\"]; }; };\n"
    "program = ( { print = [\"u\"]; } );\n";

static int write_base(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    write_text("case/base.cfg", base);
    write_text("case/kernels.c",
               "void sizes(double *x) { *x = dt / 2 + 10 * sizeof w + 1000 * twice[0]; }");
    return 0;
}

static struct outcome run_with(const char *file, const char *assignment)
{
    write_text("more.cfg", file);
    return RUN_YOKE("run", "--set", assignment ? assignment : "denormals=flush", "case/base.cfg",
                    "more.cfg");
}

static void later_files_and_assignments_override(void **state)
{
    (void)state;
    assert_prints(run_with("", NULL), "u=1,2,1,2\n");
    assert_prints(run_with("fields = { u = { values = ([1, 2], (3, 4.5)); }; };", NULL),
                  "u=1,2,3,4.5\n");
    assert_prints(run_with("fields = { u = { values = [1, 2, 3, 4]; }; };", "fields.u.value=7"),
                  "u=7,7,7,7\n");
    assert_prints(run_with("sets = { line = { size = 1; }; ears = { size = 0; }; };", NULL),
                  "u=1,2\n");
    assert_prints(run_with("constants = { w = [9, 9]; };", "constants.w=(3, 0.1)"),
                  "u=3,0.10000000149011612,3,0.10000000149011612\n");
    assert_prints(run_with("program = ({ print = \"hits\"; });", "globals.hits=3000000000"),
                  "hits=3000000000\n");
    assert_prints(run_with("program = ({ print = \"force\"; });", "globals.force=4"),
                  "force=4,4\n");
}

static void an_override_keeps_the_declared_type(void **state)
{
    (void)state;
    const char *program = "constants = { w = [1, 2]; }; program = (\"sizes\", { print = \"x\"; });";
    assert_prints(run_with(program, "constants.dt=1"), "x=3080.5\n");
    assert_prints(run_with(program, "constants.w.type=double"), "x=3160.25\n");
}

static void an_override_that_may_be_a_slip_gets_a_warning(void **state)
{
    (void)state;
    assert_contains(run_with("", "constants.w=[1]").err, "shortens the list from 2 values to 1");
    assert_contains(run_with("", "loops.size.over=line").err,
                    "--set loops.size: no file declares this loop");
    assert_contains(run_with("types = { real = \"float\"; };", "types.reel=double").err,
                    "no file declares this type");
    assert_null(strstr(
        run_with("copies = { implicit_kernels = true; };", "devices.cpu.threads=n").err, "yoke:"));
}

static void files_load_as_people_save_them(void **state)
{
    (void)state;
    assert_prints(run_with("\xEF\xBB\xBF\r\n\r\nconstants =\t{ n = 1; w = [5]; };\r\nsets = { ears "
                           "= { at = [0]; }; }; // no newline",
                           NULL),
                  "u=5\n");
    write_text("case/deep/inner.cfg", "source = \"../kernels.c\"; fields = { u = { type = "
                                      "\"LONG\"; value = [3000000000, -0]; }; };");
    write_text("case/deep/outer.cfg", "/* @include \"absent\" */\n@include \"inner.cfg\"\n");
    assert_prints(run_with("@include \"case/deep/outer.cfg\"", NULL),
                  "u=3000000000,0,3000000000,0\n");
}

static void inputs_are_beside_their_file_and_outputs_in_the_working_folder(void **state)
{
    (void)state;
    write_text("case/save.cfg", "program = ({ save = [\"u\"]; to = \"it's $here é.h5\"; });");
    write_text("case/load.cfg", "fields = { u = { load = \"../it's $here é.h5:u\"; }; };");
    assert_prints(RUN_YOKE("run", "case/base.cfg", "case/save.cfg", "--set", "constants.w=[5, 6]"),
                  "");
    assert_prints(RUN_YOKE("run", "case/base.cfg", "case/load.cfg"), "u=5,6,5,6\n");
    assert_prints(run_with("", "fields.u.load=it's $here é.h5:u"), "u=5,6,5,6\n");
}

static void check_refused(struct outcome outcome, const char *part)
{
    assert_contains(outcome.err, part);
    assert_int_equal(outcome.status, 2);
    assert_string_equal(outcome.out, "");
    assert_ptr_equal(strchr(outcome.err, '\n'), outcome.err + strlen(outcome.err) - 1);
}

static void a_wrong_file_gets_one_line_with_cause_and_place(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"\nfeilds = {};", "more.cfg:2: feilds: unknown key 'feilds'; did you mean 'fields'?"},
        {"fields = { u = {\n\n Dim = 1; }; };",
         "more.cfg:3: fields.u.Dim: unknown key 'Dim'; did you mean 'dim'?"},
        {"fields = { u = { dim = 2.5; }; };", "fields.u.dim: expected an integer"},
        {"fields = { u = { type = \"reel\"; }; };", "unknown type 'reel'"},
        {"fields = { u = { value = [1, 2, 3]; }; };", "one per component, not 3"},
        {"fields = { u = { values = [1]; }; };", "has 4 values"},
        {"fields = { u = { value = 1; load = \"a.h5:u\"; }; };",
         "give 'value' or 'load', not both"},
        {"fields = { v = { dim = 1; }; };", "fields.v: the key 'on' is missing"},
        {"fields = 3;", "expected a group"},
        {"sets = { ears = { at = [1.5]; }; };", "point 0 is outside the grid 'line'"},
        {"sets = { ears = { at = ([0.0, 0.0]); }; };", "has 1 coordinates"},
        {"sets = { line = { shape = [\"m\"]; }; };", "unknown constant 'm'"},
        {"sets = { line = { periodic = [true, false]; }; };", "each of 1 axes"},
        {"sets = { s = { size = 1; spacing = 2; }; };", "does not go with 'size'"},
        {"constants = { n = 2.5; };", "an override keeps the declared type"},
        {"constants = { later = \"twice\"; };", "in a circle"},
        {"constants = { big = 1e999; };", "too large for a double"},
        {"constants = { big = 9223372036854775808; };",
         "more.cfg:1: an integer needs more than 64 bits"},
        {"constants = { a = [1, 2.5]; };", "write [1.0, 2.5]"},
        {"constants = { a = 1;\n", "is a bracket left open?"},
        {"source = kernels;", "needs double quotes"},
        {"source = \"kernels.c;", "no closing quote"},
        {"source = \"absent.c\";", "more.cfg:1: source: cannot read absent.c"},
        {"\n@include \"case\"", "more.cfg:2: cannot read case: Is a directory"},
        {"@include \"more.cfg\"", "does a file include itself?"},
        {"program = ({ print = \"u\"; }, \"size\");",
         "program[1]: unknown loop 'size'; did you mean 'sizes'?"},
        {"program = ({ every = 2; print = \"u\"; });", "'every' needs a repeat"},
        {"program = ({ repeat = -1; do = (); });", "expected at least 0"},
        {"program = ({ repeat = 1; counter = \"x\"; do = (); });", "not as a long global"},
        {"program = ({ until = \"x < 1\"; do = (); });", "need 'repeat'"},
        {"program = ({ save = \"u\"; });", "the key 'to' is missing"},
        {"program = ({ checkpoint = \"run-{nope}.h5\"; });", "unknown field or global 'nope'"},
        {"constants = { w = 1; };", "it is declared as a list"},
        {"constants = { a = .; };", "'.' is not a number"},
        {"constants = { a = 1.0f; };", "'1.0f' is not a number"},
        {"constants = { a = 1.0/3; };", "no arithmetic"},
        {"constants = { a = [1, // one\n]; };", "more.cfg:2: remove the comma"},
        {"constants =\u00a0{};", "no-break space"},
        {"program = (\"sizes\",\n\"other\"\n\n);", "more.cfg:2: program[1]"},
        {"\nfields = { u = { on = \"lime\"; }; };", "more.cfg:2: fields.u.on: unknown set"},
        {"fields = { u = { values = ([1, 2], 3, 4); }; };", "rows or bare numbers"},
        {"sets = { g = { shape = [1, 2]; }; }; fields = { v = { on = \"g\"; values = ([1, 2, 3]); "
         "}; };",
         "expected rows of 2"},
    };
    for (int i = 0; i < LENGTH(cases); i++)
        check_refused(run_with(cases[i][0], NULL), cases[i][1]);
}

static void a_wrong_command_line_gets_one_line_too(void **state)
{
    (void)state;
    check_refused(run_with("", "constants.nn=3"),
                  "--set constants.nn: no file declares the constant 'nn'");
    check_refused(run_with("", "globals.y=3"), "no file declares the global 'y'");
    check_refused(run_with("", "globals.x=[1, 2, 3]"), "'x' has dim 1");
    check_refused(run_with("", "constants.dt=1,5"), "'1,5' is not a number");
    check_refused(RUN_YOKE("run", "--report", "more.cfg", "case/base.cfg"), "not 'more.cfg'");
    check_refused(RUN_YOKE("run", "case/base.cfg", "-set"), "two dashes");
    check_refused(run_with("", "constants.n"), "write KEY=VALUE");
    check_refused(run_with("", "constants.w=[1, 2"), "syntax error");
    check_refused(RUN_YOKE("run", "absent.cfg"), "cannot read absent.cfg");
    check_refused(RUN_YOKE("run"), "needs a case file");
    check_refused(RUN_YOKE("run", "case/base.cfg", "--fast"), "unknown option '--fast'");
    check_refused(RUN_YOKE("emit", "case/base.cfg"), "needs --plugin");
    check_refused(RUN_YOKE("walk"), "no command 'walk'");
}

#define CASE_TEST(test) cmocka_unit_test_setup_teardown(test, write_base, scratch_leave)

int main(void)
{
    const struct CMUnitTest tests[] = {
        CASE_TEST(later_files_and_assignments_override),
        CASE_TEST(an_override_keeps_the_declared_type),
        CASE_TEST(an_override_that_may_be_a_slip_gets_a_warning),
        CASE_TEST(files_load_as_people_save_them),
        CASE_TEST(inputs_are_beside_their_file_and_outputs_in_the_working_folder),
        CASE_TEST(a_wrong_file_gets_one_line_with_cause_and_place),
        CASE_TEST(a_wrong_command_line_gets_one_line_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
