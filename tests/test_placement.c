/* Which device each policy gives a launch, and what is wrong with a schedule. */
#include "tests/support/machine.h"

static char warnings[WARNINGS_SIZE];

/* Its devices are cpu, a, b and one that is missing, so a launch's device is told by one letter.
 * The schedule starts on line 2 of its file. */
static yoke_engine *engine_under(const char *schedule)
{
    yoke_engine *engine = engine_with(1, "void add(double *u) { *u += 1; }");
    keep_warnings(engine, warnings);
    write_text("machine.cfg",
               text("devices = { a = { plugin = \"sim\"; memory = 100; }; b = { plugin = \"sim\"; "
                    "memory = 200; }; absent = { plugin = \"abacus\"; optional = true; }; };\n"
                    "schedule = { %s };\n",
                    schedule));
    OK(yoke_configure_file(engine, "machine.cfg"));
    OK(yoke_configure(engine, "cache={ load_costs = false; save_costs = false; }"));
    static const char *const names[] = {"wall", "wall_top", "flux", "medium", "large"};
    static const int sizes[] = {1, 1, 1, 20, 30};
    for (int i = 0; i < LENGTH(names); i++) {
        OK(yoke_add_set(engine, text("set%d", i), sizes[i]));
        add_field(engine, text("u%d", i), text("set%d", i), YOKE_DOUBLE, 1, NULL);
        OK(yoke_add_loop(engine, names[i], text("set%d", i), "add", text("update u%d", i), NULL));
    }
    return engine;
}

enum {
    MOST_ROWS = 16,
    MOST_LAUNCHES = 300
};

/* Runs the loops that the letters stand for, and gives the first letter of each one's device. */
static const char *devices_of(const char *schedule, const char *loops)
{
    static const char *const names[] = {
        ['w'] = "wall", ['t'] = "wall_top", ['f'] = "flux", ['m'] = "medium", ['l'] = "large"};
    yoke_engine *engine = engine_under(schedule);
    const yoke_loop_report *report;
    char devices[MOST_LAUNCHES + 1] = "";
    int64_t calls[MOST_ROWS] = {0};
    for (int i = 0; loops[i]; i++) {
        yoke_step *loop;
        OK(yoke_find_loop(engine, names[(int)loops[i]], &loop));
        OK(yoke_run(loop));
        OK(yoke_wait(engine));
        for (int row = 0; (report = yoke_get_loop_report(engine, row)); row++) {
            if (report->calls > calls[row])
                devices[i] = *report->device;
            calls[row] = report->calls;
        }
    }
    yoke_close(engine);
    return text("%s", devices);
}

#define RULES(...) "rules = (" #__VA_ARGS__ ");"

static int count_of(const char *text, const char *part)
{
    int count = 0;
    for (; (text = strstr(text, part)); text++)
        count++;
    return count;
}

// clang-format off
static void the_first_rule_that_matches_counts(void **state)
{
    (void)state;
    assert_string_equal(devices_of(RULES({ loops = "wall"; on = "cpu"; },
                                         { loops = "wall*"; on = "b"; },
                                         { loops = "*"; on = "a"; }), "wtf"), "cba");
    assert_string_equal(devices_of(RULES({ loops = "*"; on = "b"; },
                                         { loops = "wall"; on = "cpu"; }), "wf"), "bb");
    assert_string_equal(devices_of(RULES({ loops = ["f?ux", "*_top"]; on = "cpu"; }), "wtf"),
                        "acc");
    assert_int_equal(count_of(warnings, "\n"), 1);
    assert_contains(warnings, "going without an optional device");
}

static void the_first_device_that_is_present_and_large_enough_counts(void **state)
{
    (void)state;
    assert_string_equal(
        devices_of(RULES({ loops = "*"; on = ["absent", "a", "b", "cpu"]; }), "wml"), "abc");
    assert_contains(warnings, "loop 'medium' goes to 'b': too little memory on device 'a'");
    assert_contains(warnings, "loop 'large' goes to 'cpu'");
    assert_string_equal(devices_of(RULES({ loops = "w*"; on = "absent"; },
                                         { loops = "wall"; on = "b"; }), "wt"), "ba");
    assert_string_equal(devices_of(RULES({ loops = "*"; on = ("cpuu", "b"); }), "w"), "b");
    assert_contains(warnings, "machine.cfg:2: ");
    assert_contains(warnings, "unknown device 'cpuu'; did you mean 'cpu'?");
}

static void a_later_rule_does_not_take_a_loop_that_cannot_fit(void **state)
{
    (void)state;
    yoke_engine *engine = engine_under(RULES({ loops = "large"; on = ["a", "b"]; },
                                             { loops = "*"; on = "cpu"; }));
    yoke_step *loop;
    OK(yoke_find_loop(engine, "large", &loop));
    FAILS(yoke_run(loop), YOKE_NO_MEMORY, "loop 'large': too little memory on device 'a'");
    yoke_close(engine);
}
// clang-format on

static void a_pattern_that_matches_no_loop_gets_one_warning(void **state)
{
    (void)state;
    devices_of("rules = ({ loops = \"wall*\"; on = \"a\"; },\n"
               "         { loops = [\"flux\", \"flus\"]; on = \"a\"; },\n"
               "         { loops = \"far*\"; on = \"a\"; });",
               "ww");
    assert_int_equal(count_of(warnings, "matches no loop"), 2);
    assert_contains(strstr(warnings, "machine.cfg:3: "),
                    "'flus' matches no loop; did you mean 'flux'?");
    assert_contains(strstr(warnings, "machine.cfg:4: "), "'far*' matches no loop");
    devices_of("rules = ({ loops = \"flux:res\"; on = \"a\"; });", "w");
    assert_contains(warnings, "'flux:res' would be a part of 'flux'");
}

static void a_rule_that_earlier_ones_hide_gets_a_warning(void **state)
{
    (void)state;
    devices_of(RULES(
                   {
                       loops = "w*";
                       on = "a";
                   },
                   {
                       loops = "wall";
                       on = "b";
                   }),
               "w");
    assert_contains(warnings, "schedule.rules[1]: earlier rules take all the loops");
    devices_of(RULES(
                   {
                       loops = "w*";
                       on = "absent";
                   },
                   {
                       loops = "wall";
                       on = "b";
                   }),
               "w");
    assert_null(strstr(warnings, "earlier rules"));
}

static void auto_takes_the_fastest_device_that_fits(void **state)
{
    (void)state;
    assert_string_equal(devices_of("", "wmlw"), "abca");
    assert_contains(warnings, "loop 'large' goes to 'cpu'");
    assert_string_equal(
        devices_of("policy = \"auto\"; rules = ({ loops = \"*\"; on = \"cpu\"; });", "w"), "a");
    assert_string_equal(devices_of("policy = \"rules\";", "w"), "a");
}

static void round_robin_skips_devices_that_are_too_small(void **state)
{
    (void)state;
    assert_string_equal(devices_of("policy = \"round_robin\";", "wwfwmmmlw"), "cabcbcbca");
}

static void random_choices_are_even_and_follow_the_seed(void **state)
{
    (void)state;
    char loops[MOST_LAUNCHES + 1] = "", first[MOST_LAUNCHES + 1];
    memset(loops, 'w', MOST_LAUNCHES);
    snprintf(first, sizeof first, "%s", devices_of("policy = \"random\"; seed = 1;", loops));
    for (int pair = 0; pair < 9; pair++)
        assert_in_range(count_of(first, text("%c%c", 'a' + pair / 3, 'a' + pair % 3)), 15, 55);
    assert_string_equal(devices_of("policy = \"random\"; seed = 1;", loops), first);
    assert_string_not_equal(devices_of("policy = \"random\"; seed = 2;", loops), first);
    memset(loops, 'm', MOST_LAUNCHES);
    const char *devices = devices_of("policy = \"random\";", loops);
    assert_int_equal(count_of(devices, "a"), 0);
    assert_in_range(count_of(devices, "b"), 120, 180);
}

#define THRESHOLD "policy = \"" BUILD_FOLDER "/lib/threshold.so\"; "

/* The loops touch 16, 320 and 480 bytes. */
static void a_policy_can_be_a_shared_object_with_keys_of_its_own(void **state)
{
    (void)state;
    assert_string_equal(devices_of(THRESHOLD, "wml"), "ccc");
    assert_string_equal(devices_of(THRESHOLD "least_bytes = 100;", "wml"), "cbc");
    assert_string_equal(devices_of(THRESHOLD "least_bytes = 16;", "wml"), "abc");
    yoke_engine *engine = engine_under(THRESHOLD "least_bytes = 16;");
    OK(yoke_configure(engine, "schedule.policy=greedy"));
    OK(yoke_start_devices(engine));
    yoke_close(engine);
}

static void a_policys_mistake_is_an_error_that_names_it_and_the_loop(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"device", "gives it device 9, and there are only 0 to 2"},
        {"none", "gives it no device"},
        {"null", "splits it, but gives no shares"},
        {"nan", "gives a share of nan"},
        {"zero", "gives shares that add up to 0"},
        {"mute", ": it failed, and left no message"},
        {"fail", ": it gave up"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine = engine_under(
            text("policy = \"" BUILD_FOLDER "/fixtures/chaos.so\"; fault = \"%s\";", cases[i][0]));
        yoke_step *loop;
        OK(yoke_find_loop(engine, "wall", &loop));
        FAILS(yoke_explain_plan(loop), i + 1 < LENGTH(cases) ? YOKE_INVALID : YOKE_FAILED,
              cases[i][1]);
        assert_contains(yoke_message(engine), "loop 'wall': the policy 'chaos'");
        yoke_close(engine);
    }
}

static void a_wrong_schedule_is_refused_with_its_file_and_line(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"polcy = \"auto\";", "unknown key 'polcy'; did you mean 'policy'?"},
        {"policy = \"round_robbin\";", "did you mean 'round_robin'?"},
        {"policy = 3;", "schedule.policy: expected"},
        {"policy = \"random\"; seed = 0.5;", "schedule.seed: expected an integer"},
        {"rules = \"cpu\";", "schedule.rules: expected"},
        {"rules = (\"cpu\");", "expected a group"},
        {"rules = ({ loop = \"*\"; on = \"a\"; });", "did you mean 'loops'?"},
        {"rules = ({ on = \"a\"; });", "a rule needs 'loops'"},
        {"rules = ({ loops = \"*\"; });", "a rule needs 'on'"},
        {"rules = ({ loops = \"*\"; on = []; });", "a rule needs 'on'"},
        {"rules = ({ loops = [1]; on = \"a\"; });", "expected"},
        {"rules = ({ loops = \"*\"; on = { a = 1; }; });", "expected"},
        {"rules = ({ loops = \"*\"; on = \"cpuu\"; });", "did you mean 'cpu'?"},
        {"rules = ({ loops = \"*\"; on = [\"x\", \"y\"]; });", "unknown device 'x'"},
        {"rules = ({ loops = \"*\"; split = [1, 2]; });", "expected shares by device"},
        {"rules = ({ loops = \"*\"; split = { a = 0; }; });", "expected shares by device"},
        {"rules = ({ loops = \"*\"; split = { a = 2; b = -1; }; });", "cannot be below zero"},
        {"rules = ({ loops = \"*\"; split = { a = \"half\"; }; });", "split.a: expected a number"},
        {"rules = ({ loops = \"*\"; split = { a = 1; cpuu = 1; }; });", "did you mean 'cpu'?"},
        {"rules = ({ loops = \"*\"; split = { a = 1; }; on = \"a\"; });", "not both"},
        {"splitting = 0;", "schedule.splitting: expected"},
        {"policy = \"nowhere.so\";", "cannot load nowhere.so as a policy"},
        {"policy = \"" BUILD_FOLDER "/lib/yoke/sim.so\";", "lacks the symbol yoke_policy_entry"},
        {THRESHOLD "least_byte = 1;", "did you mean 'least_bytes'?"},
        {THRESHOLD "least_bytes = true;", "schedule.least_bytes: expected"},
        {"least_bytes = 1;", "unknown key 'least_bytes'"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine = engine_under(text("\n%s", cases[i][0]));
        REFUSED(yoke_start_devices(engine), cases[i][1]);
        assert_contains(yoke_message(engine), "machine.cfg:3: schedule");
        yoke_close(engine);
    }
}

static void a_refused_schedule_can_be_put_right(void **state)
{
    (void)state;
    yoke_engine *engine = engine_under("rules = ({ loops = \"*\"; on = \"gpu\"; });");
    yoke_step *loop;
    OK(yoke_find_loop(engine, "wall", &loop));
    REFUSED(yoke_run(loop), "unknown device 'gpu'");
    OK(yoke_configure(engine, "devices.gpu.plugin=sim"));
    OK(yoke_run(loop));
    assert_near(read_number(engine, "u0"), 1, 0);
    assert_string_equal(yoke_get_loop_report(engine, 0)->device, "gpu");
    yoke_close(engine);
}

static void other_wrong_settings_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"schedule=random", "schedule: expected a group"},
        {"cache.save_cost=false", "did you mean 'save_costs'?"},
        {"cache.save_costs=1", "cache.save_costs: expected"},
        {"copies.implicit_kernel=false", "did you mean 'implicit_kernels'?"},
        {"copies.implicit_kernels=0", "copies.implicit_kernels: expected"},
        {"devices.a.memory=lots", "devices.a.memory: expected a size"},
        {"devices.a.memory=-1", "devices.a.memory: expected a size"},
        {"devices.a.index=-1", "counted from 0"},
        {"devices.absent.optional=false", "unknown plugin 'abacus'"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine = engine_under("");
        OK(yoke_configure(engine, cases[i][0]));
        REFUSED(yoke_start_devices(engine), cases[i][1]);
        yoke_close(engine);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_rule_that_matches_counts),
        cmocka_unit_test(the_first_device_that_is_present_and_large_enough_counts),
        cmocka_unit_test(a_later_rule_does_not_take_a_loop_that_cannot_fit),
        cmocka_unit_test(a_pattern_that_matches_no_loop_gets_one_warning),
        cmocka_unit_test(a_rule_that_earlier_ones_hide_gets_a_warning),
        cmocka_unit_test(auto_takes_the_fastest_device_that_fits),
        cmocka_unit_test(round_robin_skips_devices_that_are_too_small),
        cmocka_unit_test(random_choices_are_even_and_follow_the_seed),
        cmocka_unit_test(a_policy_can_be_a_shared_object_with_keys_of_its_own),
        cmocka_unit_test(a_policys_mistake_is_an_error_that_names_it_and_the_loop),
        cmocka_unit_test(a_wrong_schedule_is_refused_with_its_file_and_line),
        cmocka_unit_test(a_refused_schedule_can_be_put_right),
        cmocka_unit_test(other_wrong_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, scratch_enter, scratch_leave);
}
