/* A header that is edited in mid-run, before the plan moves a loop to another device. */
#include "tests/support/machine.h"

enum {
    PASSES = 40
};

static char warnings[WARNINGS_SIZE];

/* The first device starts as the faster, and then slows down. Returns how many the loop used. */
static int run_with_header(const char *edited)
{
    yoke_step *repeat, *loop;
    write_text("step.h", "#define STEP 1\n");
    yoke_engine *engine =
        engine_without_cpu("#include \"step.h\"\nvoid add(double *u) { *u += STEP; }\n");
    *warnings = '\0';
    keep_warnings(engine, warnings);
    OK(yoke_configure(
        engine, "devices.first={ plugin = \"sim\"; host_memory = true; "
                "bandwidth = \"1e6 GB/s\"; slowdown = 1e15; slowdown_after = \"1e-7 us\"; }"));
    OK(yoke_configure(engine, "devices.second={ plugin = \"sim\"; bandwidth = \"1 kB/s\"; }"));
    OK(yoke_add_set(engine, "all", 2));
    add_field(engine, "u", "all", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_loop(engine, "add", "all", NULL, "update u", &loop));
    OK(yoke_add_repeat(engine, PASSES, NULL, NULL, &repeat));
    OK(yoke_append(repeat, loop, 1));
    OK(yoke_prepare(repeat));
    write_text("step.h", edited);
    OK(yoke_run(repeat));
    assert_field("u", ((double[]){PASSES, PASSES}));
    const int devices = yoke_get_loop_report(engine, 1) ? 2 : 1;
    yoke_close(engine);
    return devices;
}

static void a_loop_moves_if_the_header_is_as_it_was(void **state)
{
    (void)state;
    assert_int_equal(run_with_header("#define STEP 1\n"), 2);
    assert_string_equal(warnings, "");
}

static void a_loop_stays_after_an_edit_even_one_that_is_half_done(void **state)
{
    (void)state;
    static const char *const edits[] = {"#define STEP 2\n", "#if\n"};
    for (int i = 0; i < LENGTH(edits); i++) {
        assert_int_equal(run_with_header(edits[i]), 1);
        assert_string_equal(warnings, "a header or the compiler has changed since 'add' was "
                                      "compiled, so loops stay where they are\n");
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(a_loop_moves_if_the_header_is_as_it_was),
        SCRATCH_TEST(a_loop_stays_after_an_edit_even_one_that_is_half_done)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
