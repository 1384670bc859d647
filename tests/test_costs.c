/* How costs are corrected by timings, and kept between runs. */
#include <glob.h>
#include <stdlib.h>

#include "scheduler/cost.h"
#include "tests/support/machine.h"

/* 1,000 bytes are said to take 2 s. */
static struct cost stated(void)
{
    return cost_of_launch(&(yoke_device_info){.latency = 1, .bandwidth = 1000});
}

static void an_outlier_changes_nothing_wherever_it_comes(void **state)
{
    (void)state;
    for (int outlier = 0; outlier < 8; outlier++) {
        struct cost cost = stated(), next_run = stated();
        for (int i = 0; i < 8; i++) {
            cost_learn(&cost, 1000, i == outlier ? 3000 : 6);
            assert_near(cost_seconds(&cost, 1000), i ? 6 : 2, 0);
            cost_recall(&next_run, cost.samples);
            assert_near(cost_seconds(&next_run, 1000), i ? 6 : 2, 0);
        }
        assert_true(cost.is_measured && !next_run.is_measured);
    }
}

static void a_lasting_change_is_news_and_noise_is_not(void **state)
{
    (void)state;
    static const double times[] = {6, 6, 6, 6.5, 5.6, 6.4, 6.5, 18, 18, 18, 18};
    struct cost cost = stated();
    for (int i = 0; i < LENGTH(times); i++)
        assert_int_equal(cost_learn(&cost, 1000, times[i]), i == 1 || i == 9 ? CHANGED
                                                            : i == 2         ? CONFIRMED
                                                                             : NO_NEWS);
    assert_near(cost_seconds(&cost, 1000), 18, 0);
}

static void each_size_has_its_own_correction_until_the_device_changes(void **state)
{
    (void)state;
    struct cost cost = stated();
    for (int i = 0; i < 5; i++) {
        cost_learn(&cost, 1000, 1);
        cost_learn(&cost, 15000, 32);
    }
    assert_near(cost_seconds(&cost, 0), 0.5, 0);
    assert_near(cost_seconds(&cost, 99000), 200, 0);
    for (int i = 0; i < 3; i++)
        cost_learn(&cost, 1000, 8);
    assert_near(cost_seconds(&cost, 15000), 64, 0);
}

static void a_slow_earlier_run_leaves_room_for_hope(void **state)
{
    (void)state;
    struct cost slow = stated(), next_run = stated();
    for (int i = 0; i < 5; i++)
        cost_learn(&slow, 1000, 1000);
    cost_recall(&next_run, slow.samples);
    assert_near(cost_hoped_seconds(&slow, 1000, 0.75), 1000, 0);
    assert_near(cost_hoped_seconds(&next_run, 1000, 0), 1000, 0);
    assert_near(cost_hoped_seconds(&next_run, 1000, 0.75), 1.25, 0);
}

/* A call spins for as many milliseconds as the global says. */
#define SOURCE                                                    \
    "#include <time.h>\nvoid spin(const double *ms, double *u)\n" \
    "{ for (clock_t end = clock() + *ms * CLOCKS_PER_SEC / 1000; clock() < end;) *u += 1; }\n"

enum {
    MOST_CALLS = 5
};

/* Explains a call in a new engine, and then makes calls of these lengths. */
static yoke_plan_report plan_and_run(const char *setting, const double *lengths)
{
    yoke_engine *engine = engine_without_cpu(SOURCE);
    yoke_step *loop;
    yoke_field *ms;
    OK(yoke_configure(engine, "devices.cpu.threads=1"));
    OK(yoke_configure(engine, setting));
    OK(yoke_add_global(engine, "ms", YOKE_DOUBLE, 1, &ms));
    add_global(engine, "u", YOKE_DOUBLE, 1, 0);
    OK(yoke_add_loop(engine, "spin", NULL, NULL, "read ms, update u", &loop));
    OK(yoke_explain_plan(loop));
    const yoke_plan_report report = *yoke_get_plan_report(engine, 0);
    for (int i = 0; lengths && i < MOST_CALLS && lengths[i] > 0; i++) {
        OK(yoke_write(ms, YOKE_DOUBLE, 1, &lengths[i]));
        OK(yoke_run(loop));
    }
    OK(yoke_wait(engine));
    yoke_close(engine);
    return report;
}

static size_t spoil_stored_costs(void)
{
    glob_t found = {0};
    glob("cache/costs/*", 0, NULL, &found);
    for (size_t i = 0; i < found.gl_pathc; i++)
        write_text(found.gl_pathv[i], "not what was written, though long enough for a checksum");
    const size_t count = found.gl_pathc;
    globfree(&found);
    return count;
}

#define LENGTHS(...) ((const double[MOST_CALLS]){__VA_ARGS__})
#define KEEPS "cache.save_costs=true"

/* The margins are wide, since these are real times: a spoilt cost would be 100 ms. */
static void real_costs_are_kept_without_a_first_launch_or_an_outlier(void **state)
{
    (void)state;
    setenv("YOKE_CACHE_DIR", "cache", 1);
    assert_false(plan_and_run("cache.save_costs=false", LENGTHS(0.2, 0.2, 0.2, 0.2)).is_measured);
    assert_false(plan_and_run("devices.cpu.plugin=sim", LENGTHS(0.2, 0.2, 0.2, 0.2)).is_measured);
    assert_int_equal(spoil_stored_costs(), 0);
    assert_false(plan_and_run(KEEPS, LENGTHS(100, 0.2, 0.2, 0.2, 100)).is_measured);
    const yoke_plan_report kept = plan_and_run(KEEPS, NULL);
    assert_true(kept.is_measured && kept.seconds > 0.1e-3 && kept.seconds < 90e-3);
    assert_false(plan_and_run("cache.load_costs=false", NULL).is_measured);
    assert_false(plan_and_run("devices.cpu.threads=3", NULL).is_measured);
    assert_false(plan_and_run("devices.cpu.flags=\"-O2\"", NULL).is_measured);
    assert_int_equal(spoil_stored_costs(), 1);
    assert_false(plan_and_run(KEEPS, NULL).is_measured);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_outlier_changes_nothing_wherever_it_comes),
        cmocka_unit_test(a_lasting_change_is_news_and_noise_is_not),
        cmocka_unit_test(each_size_has_its_own_correction_until_the_device_changes),
        cmocka_unit_test(a_slow_earlier_run_leaves_room_for_hope),
        SCRATCH_TEST(real_costs_are_kept_without_a_first_launch_or_an_outlier),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
