/* Loops that a device declines, in any of the slots that may. */
#include <stdlib.h>

#include "tests/support/command.h"
#include "tests/support/machine.h"

#define CHOOSY BUILD_FOLDER "/fixtures/table/choosy.so"
#define ONLY_CHOOSY "rules = ({ loops = \"*\"; on = \"choosy\"; });"

static const char *const hard[] = {"no_accept", "no_emit", "no_compile", "no_load"};

static char warnings[WARNINGS_SIZE];

/* The choosy device is far the faster. */
static yoke_engine *engine_under(const char *schedule, bool has_other)
{
    yoke_engine *engine = engine_without_cpu(
        "void easy(double *u) { *u += 1; }\n"
        "void no_accept(double *u) { *u *= 2; }\n void no_emit(double *u) { *u *= 2; }\n"
        "void no_compile(double *u) { *u *= 2; }\n void no_load(double *u) { *u *= 2; }\n"
        "void pass(const double *u, double *v) { *v = *u + 1; }\n");
    keep_warnings(engine, warnings);
    OK(yoke_configure(engine, "devices.choosy.plugin=\"" CHOOSY "\""));
    if (has_other)
        OK(yoke_configure(engine, "devices.other={ plugin = \"sim\"; host_memory = true; "
                                  "bandwidth = \"1 kB/s\"; }"));
    OK(yoke_configure(engine, text("schedule={ %s }", schedule)));
    OK(yoke_configure(engine, "cache={ load_costs = false; save_costs = false; }"));
    OK(yoke_add_set(engine, "all", 4));
    add_field(engine, "u", "all", YOKE_DOUBLE, 1, (double[]){0, 1, 2, 3});
    return engine;
}

/* Twice: add one, and double in each of two loops with the same kernel. */
static yoke_step *add_program(yoke_engine *engine, const char *kernel)
{
    const char *const names[] = {"easy", "hard", "again"};
    yoke_step *repeat, *loop;
    OK(yoke_configure(engine, "optimise.fusion=false"));
    OK(yoke_add_repeat(engine, 2, NULL, NULL, &repeat));
    for (int i = 0; i < LENGTH(names); i++) {
        OK(yoke_add_loop(engine, names[i], "all", i ? kernel : "easy", "update u", &loop));
        OK(yoke_append(repeat, loop, 1));
    }
    return repeat;
}

static int64_t calls_on(const yoke_engine *engine, const char *loop, const char *device)
{
    const yoke_loop_report *report;
    for (int row = 0; (report = yoke_get_loop_report(engine, row)); row++)
        if (strcmp(report->name, loop) == 0 && strcmp(report->device, device) == 0)
            return report->calls;
    return 0;
}

static void check_routed_round(const char *schedule, const char *kernel)
{
    yoke_engine *engine = engine_under(schedule, true);
    OK(yoke_run(add_program(engine, kernel)));
    assert_field("u", ((double[]){20, 36, 52, 68}));
    assert_true(calls_on(engine, "easy", "choosy") > 0);
    assert_int_equal(calls_on(engine, "hard", "choosy") + calls_on(engine, "again", "choosy"), 0);
    assert_contains(warnings, text("device 'choosy' declines it: %s is beyond it", kernel));
    yoke_close(engine);
}

static void every_policy_places_a_declined_loop_elsewhere(void **state)
{
    (void)state;
    for (int i = 0; i < LENGTH(hard); i++)
        check_routed_round("policy = \"auto\";", hard[i]);
    for (const char *const *schedule =
             WORDS("policy = \"greedy\";", "policy = \"round_robin\";",
                   "rules = ({ loops = \"*\"; on = [\"choosy\", \"other\"]; });",
                   "rules = ({ loops = \"*\"; split = { choosy = 1; other = 1; }; });");
         *schedule; schedule++) {
        check_routed_round(*schedule, "no_accept");
        check_routed_round(*schedule, "no_compile");
    }
}

/* The other device starts as the faster, and then slows down, so the plan moves the loops. */
static void a_loop_that_is_declined_in_mid_run_stays_where_it_was(void **state)
{
    (void)state;
    yoke_engine *engine = engine_under("", true);
    yoke_step *repeat;
    OK(yoke_configure(engine, "devices.other={ bandwidth = \"1e6 GB/s\"; slowdown = 1e15; "
                              "slowdown_after = \"1e-6 us\"; }"));
    OK(yoke_add_repeat(engine, 10, NULL, NULL, &repeat));
    OK(yoke_append(repeat, add_program(engine, "no_compile"), 1));
    OK(yoke_run(repeat));
    /* u + 4/3 is multiplied by 4, twenty times. */
    const double growth = 0x1p40, least = (growth - 1) / 3 * 4;
    assert_field("u", ((double[]){least, least + growth, least + 2 * growth, least + 3 * growth}));
    assert_int_equal(calls_on(engine, "hard", "other"), 20);
    assert_int_equal(calls_on(engine, "again", "other"), 20);
    yoke_close(engine);
}

static void a_loop_with_nowhere_else_to_go_is_refused_each_time(void **state)
{
    (void)state;
    for (int has_other = 0; has_other < 2; has_other++)
        for (int i = 0; i < LENGTH(hard); i += 2) {
            yoke_engine *engine = engine_under(has_other ? ONLY_CHOOSY : "", has_other);
            yoke_step *program = add_program(engine, hard[i]);
            for (int attempt = 0; attempt < 2; attempt++)
                REFUSED(
                    yoke_run(program),
                    text("loop 'hard': device 'choosy' declines it: %s is beyond it:\nin detail",
                         hard[i]));
            assert_field("u", ((double[]){0, 1, 2, 3}));
            yoke_close(engine);
        }
}

static void the_plan_says_why(void **state)
{
    (void)state;
    for (int i = 0; i < LENGTH(hard); i += 2) {
        yoke_engine *engine = engine_under("", true);
        OK(yoke_explain_plan(add_program(engine, hard[i])));
        assert_string_equal(yoke_get_plan_report(engine, 0)->device, "choosy");
        assert_string_equal(yoke_get_plan_report(engine, 1)->device, "other");
        assert_string_equal(
            yoke_get_plan_report(engine, 1)->reason,
            text("no other device can take it; choosy declines it: %s is beyond it", hard[i]));
        yoke_close(engine);
    }
}

static void emitting_or_compiling_a_declined_loop_is_refused(void **state)
{
    (void)state;
    FILE *nowhere = fopen("/dev/null", "we");
    yoke_engine *engine = engine_under("", false);
    yoke_step *program = add_program(engine, "no_accept");
    REFUSED(yoke_emit(engine, program, CHOOSY, nowhere), "declines it: no_accept is beyond it");
    REFUSED(yoke_compile(engine, program, CHOOSY, NULL, 0), "declines it: no_accept is beyond it");
    yoke_close(engine);
    fclose(nowhere);
}

static void compiling_goes_on_if_another_device_could_take_the_loop(void **state)
{
    (void)state;
    yoke_engine *engine = engine_under("", true);
    OK(yoke_compile(engine, add_program(engine, "no_accept"), CHOOSY, NULL, 0));
    assert_contains(warnings, "loop 'hard' is left out: device 'choosy' declines it: no_accept is");
    assert_int_equal(
        yoke_get_report(engine)->kernels_compiled + yoke_get_report(engine)->kernels_cached, 1);
    yoke_close(engine);
}

static void a_compile_that_declines_is_not_repeated(void **state)
{
    (void)state;
    check_routed_round("policy = \"auto\";", "no_compile");
    assert_int_equal(setenv("CHOOSY_MUST_NOT_COMPILE", "1", true), 0);
    check_routed_round("policy = \"auto\";", "no_compile");
    assert_int_equal(unsetenv("CHOOSY_MUST_NOT_COMPILE"), 0);
}

static void a_declined_fusion_runs_unfused(void **state)
{
    (void)state;
    yoke_engine *engine = engine_under("", false);
    yoke_step *repeat, *loop;
    OK(yoke_configure(engine, "optimise.fusion=always"));
    add_field(engine, "v", "all", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "w", "all", YOKE_DOUBLE, 1, NULL);
    OK(yoke_add_repeat(engine, 3, NULL, NULL, &repeat));
    OK(yoke_add_loop(engine, "first", "all", "pass", "read u, write v", &loop));
    OK(yoke_append(repeat, loop, 1));
    OK(yoke_add_loop(engine, "second", "all", "pass", "read v, write w", &loop));
    OK(yoke_append(repeat, loop, 1));
    OK(yoke_run(repeat));
    assert_field("w", ((double[]){2, 3, 4, 5}));
    assert_int_equal(yoke_get_loop_report(engine, 0)->fused_calls, 0);
    assert_contains(warnings,
                    "loops 'first+second' run unfused, since device 'choosy' declines: it "
                    "takes two arguments at most");
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_policy_places_a_declined_loop_elsewhere),
        cmocka_unit_test(a_loop_that_is_declined_in_mid_run_stays_where_it_was),
        cmocka_unit_test(a_loop_with_nowhere_else_to_go_is_refused_each_time),
        cmocka_unit_test(the_plan_says_why),
        cmocka_unit_test(emitting_or_compiling_a_declined_loop_is_refused),
        cmocka_unit_test(compiling_goes_on_if_another_device_could_take_the_loop),
        cmocka_unit_test(a_compile_that_declines_is_not_repeated),
        cmocka_unit_test(a_declined_fusion_runs_unfused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
