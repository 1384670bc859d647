/* Paths and names stay text, whatever they hold. */
#include <jansson.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/command.h"

/* One name as it is, and in each form that a file has for it. */
#define ODD "-a b'\"$LIB<&%s\\:{é}"
#define IN_SETTINGS "-a b'\\\"$LIB<&%s\\\\:{é}"
#define IN_OUTPUTS "-a b'\\\"$LIB<&%s\\\\:{{é}}"
#define IN_MARKUP "$LIB&#60;&#38;%s\\:{é}"

#define CASE ODD "/" ODD ".cfg"
#define RUN_ODDLY(...) \
    run_program(WORDS("env", "YOKE_CACHE_DIR=" ODD "/cache", "TMPDIR=" ODD, YOKE, __VA_ARGS__))

static int write_case(void **state)
{
    if (scratch_enter(state) != 0)
        return -1;
    write_text(CASE,
               "@include \"" IN_SETTINGS ".inc\"\n"
               "source = \"" IN_SETTINGS "/" IN_SETTINGS ".c\"; globals = { n = 0; };\n"
               "loops = { k = { over = \"boundary[" IN_SETTINGS "]\"; args = \"sum n\"; }; };\n"
               "program = (\"k\", { print = \"n\"; },\n"
               "  { save = \"volume\"; to = \"" IN_OUTPUTS ".h5\"; },\n"
               "  { plot = \"volume\"; to = \"" IN_OUTPUTS ".png\"; },\n"
               "  { checkpoint = \"" IN_OUTPUTS ".run\"; }, { print = \"n\"; });\n");
    write_text(ODD "/" ODD ".inc", "mesh = { file = \"" IN_SETTINGS ".su2\"; };");
    write_text(ODD "/" ODD ".su2", "NDIME= 2\nNPOIN= 3\n0 0\n1 0\n0 1\nNELEM= 1\n5 0 1 2\n"
                                   "MARKER_TAG= " ODD "\nMARKER_ELEMS= 2\n3 0 1\n3 1 2\n");
    write_text(ODD "/" ODD "/" ODD ".c", "#include \"é $.h\"\nvoid k(long *n) { *n = EACH; }\n");
    write_text(ODD "/" ODD "/é $.h", "#include \"inner.h\"\n");
    write_text(ODD "/" ODD "/inner.h", "#define EACH 21\n");
    return 0;
}

static void check_holds(const char *path, const char *part)
{
    char *content = read_text(path);
    assert_contains(content, part);
    free(content);
}

static void check_json(const char *path)
{
    json_t *root = json_load_file(path, 0, NULL);
    assert_true(json_is_object(root));
    json_decref(root);
}

static void every_input_and_output_may_have_an_odd_path(void **state)
{
    (void)state;
    assert_prints(RUN_ODDLY("run", "--report", ODD ".json", "--trace", ODD ".trace", "--", CASE),
                  "n=42\nn=42\n");
    check_json(ODD ".json");
    check_json(ODD ".trace");
    check_holds(ODD ".png", "PNG");
    check_holds(ODD ".xdmf", ">FILE:-a b'&#34;" IN_MARKUP ".h5:");
    const struct outcome resumed = RUN_ODDLY("run", "--restart", ODD ".run", "--", CASE);
    assert_prints(resumed, "n=42\n");
    assert_contains(resumed.err, "(0 compiled, 1 cached)");
    write_text("load.cfg", "sets = { one = { size = 1; }; }; program = { print = \"v\"; };\n"
                           "fields = { v = { on = \"one\"; }; };");
    assert_prints(RUN_ODDLY("run", "load.cfg", "--set", "fields.v.load=" ODD ".h5:volume"),
                  "v=0.5\n");
    assert_prints(RUN_ODDLY("convert", "--", ODD "/" ODD ".su2", ODD ".mesh"), "");
    assert_prints(RUN_ODDLY("run", "--set", "mesh.file=" ODD ".mesh", "--", CASE), "n=42\nn=42\n");
}

static void plugins_policies_and_variants_may_too(void **state)
{
    (void)state;
    assert_prints(run_program(WORDS("cp", "--", BUILD_FOLDER "/lib/yoke/cpu.so",
                                    BUILD_FOLDER "/lib/threshold.so", ODD)),
                  "");
    write_text(ODD "/machine.cfg", "devices = { cpu = { plugin = \"cpu.so\"; }; };\n"
                                   "schedule = { policy = \"threshold.so\"; };");
    const struct outcome outcome =
        RUN_ODDLY("compare", "--rounds", "1", "--variants", ODD "/machine.cfg,greedy", "--csv",
                  ODD ".csv", "--html", ODD ".html", "--", CASE);
    assert_int_equal(outcome.status, 0);
    check_holds(ODD ".csv", "-a b'\"\"$LIB<&%s\\:{é}/machine.cfg\"");
    check_holds(ODD ".html", "-a b&#39;&#34;" IN_MARKUP "/machine.cfg");
}

static void a_compile_error_names_the_source_as_it_is(void **state)
{
    (void)state;
    write_text(ODD "/" ODD "/" ODD ".c", "\nvoid k(long *n) { *n = absent; }\n");
    const struct outcome outcome = RUN_ODDLY("run", "--", CASE);
    assert_int_equal(outcome.status, 2);
    assert_contains(outcome.err, ODD "/" ODD ".c:2:");
}

/* hipRTC hands TMPDIR to clang as it is, so that is left alone here. */
static void check_gpu_compiler(const char *plugin, const char *arch)
{
    if (access(text(BUILD_FOLDER "/lib/yoke/%s.so", plugin), F_OK) != 0) {
        print_message("skipped: odd paths for %s, whose plugin is not built\n", plugin);
        skip();
    }
    for (int compiled = 1; compiled >= 0; compiled--) {
        const struct outcome outcome =
            run_program(WORDS("env", "YOKE_CACHE_DIR=" ODD "/cache", YOKE, "compile", "--plugin",
                              plugin, "--arch", arch, "--", CASE));
        assert_contains(outcome.err, text("(%d compiled, %d cached)", compiled, 1 - compiled));
    }
}

static void nvrtc_takes_them(void **state)
{
    (void)state;
    check_gpu_compiler("cuda", "sm_80");
}

static void hiprtc_takes_them(void **state)
{
    (void)state;
    check_gpu_compiler("hip", "gfx90a");
}

static void a_name_that_xml_cannot_hold_gets_a_warning(void **state)
{
    (void)state;
    write_text("latin.cfg",
               "globals = { n = 1; }; program = { save = \"n\"; to = \"\xE9\x01é.h5\"; };");
    const struct outcome outcome = RUN_YOKE("run", "latin.cfg");
    assert_prints(outcome, "");
    assert_contains(outcome.err, "warning: ParaView will not find");
    check_holds("\xE9\x01é.xdmf", ">??é.h5:");
}

#define PATH_TEST(test) cmocka_unit_test_setup_teardown(test, write_case, scratch_leave)

int main(void)
{
    umask(022); /* the copies of plugins must be the user's alone */
    const struct CMUnitTest tests[] = {
        PATH_TEST(every_input_and_output_may_have_an_odd_path),
        PATH_TEST(plugins_policies_and_variants_may_too),
        PATH_TEST(a_compile_error_names_the_source_as_it_is),
        PATH_TEST(nvrtc_takes_them),
        PATH_TEST(hiprtc_takes_them),
        PATH_TEST(a_name_that_xml_cannot_hold_gets_a_warning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
