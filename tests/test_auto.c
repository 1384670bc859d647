/* What auto and greedy decide on modelled machines. A field here is 1,000 bytes, so a loop that
 * updates one takes 1 + 20 s on the CPU and 5 + 2 s on a GPU, and moving it takes 10 + 40 s. */
#include "tests/support/machine.h"

#define SOURCE \
    "void add(double *u) { *u += 1; }\nvoid push(const double *u, double *v) { *v += *u; }\n"
#define CPU "{ plugin = \"sim\"; host_memory = true; bandwidth = 100; latency = 1; }"
#define GPU "{ plugin = \"sim\"; bandwidth = 1000; latency = 5; link = 25; link_latency = 10; }"

enum {
    SIZE = 125
};

/* Fields u, v and w start on the host. Loops of those names update them, and `uv` adds u to v. */
static yoke_engine *engine_of_size(int64_t size, const char *const *settings)
{
    yoke_engine *engine = engine_without_cpu(SOURCE);
    static const double ones[100 * SIZE] = {1};
    OK(yoke_configure(engine, "devices={ cpu = " CPU "; gpu = " GPU "; }"));
    for (; *settings; settings++)
        OK(yoke_configure(engine, *settings));
    OK(yoke_add_set(engine, "all", size));
    for (const char *name = "uvw"; *name; name++) {
        add_field(engine, text("%c", *name), "all", YOKE_DOUBLE, 1, ones);
        OK(yoke_add_loop(engine, text("%c", *name), "all", "add", text("update %c", *name), NULL));
    }
    OK(yoke_add_loop(engine, "uv", "all", "push", "read u, update v", NULL));
    return engine;
}

#define LIST(...) ((const char *const[]){__VA_ARGS__, NULL})
#define ENGINE(...) engine_of_size(SIZE, LIST(__VA_ARGS__))
#define WHOLE "schedule.splitting=false"

static yoke_step *loop_named(yoke_engine *engine, const char *name)
{
    yoke_step *loop;
    OK(yoke_find_loop(engine, name, &loop));
    return loop;
}

static yoke_step *repeat_of(yoke_engine *engine, int64_t passes, const char *const *loops)
{
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, passes, NULL, NULL, &repeat));
    for (; *loops; loops++)
        OK(yoke_append(repeat, loop_named(engine, *loops), 1));
    return repeat;
}

static double seconds_of(yoke_engine *engine, yoke_step *step)
{
    if (step)
        OK(yoke_run(step));
    OK(yoke_wait(engine));
    return yoke_get_report(engine)->simulated_seconds;
}

#define RUN(passes, ...) seconds_of(engine, repeat_of(engine, passes, LIST(__VA_ARGS__)))

static yoke_loop_report report_of(const yoke_engine *engine, const char *loop, const char *device)
{
    const yoke_loop_report *report;
    for (int row = 0; (report = yoke_get_loop_report(engine, row)); row++)
        if (strcmp(report->name, loop) == 0 && strcmp(report->device, device) == 0)
            return *report;
    return (yoke_loop_report){0};
}

#define CALLS(loop, device) report_of(engine, loop, device).calls

static void a_small_problem_stays_on_the_cpu(void **state)
{
    (void)state;
    yoke_engine *engine = engine_of_size(10, LIST("schedule.policy=auto"));
    assert_near(RUN(1000, "u"), 1000 * 2.6, 1e-6);
    assert_null(yoke_get_transfer_report(engine, 0));
    yoke_close(engine);
}

/* The move pays from the fourth pass on, and greedy never looks that far. */
static void data_moves_for_good_only_when_the_passes_pay_for_it(void **state)
{
    (void)state;
    static const struct {
        const char *policy;
        int passes;
        double seconds;
    } cases[] = {{"auto", 3, 3 * 21},
                 {"auto", 4, 50 + 4 * 7},
                 {"auto", 500, 50 + 500 * 7},
                 {"greedy", 500, 500 * 21}};
    for (int i = 0; i < LENGTH(cases); i++) {
        yoke_engine *engine = ENGINE(text("schedule.policy=%s", cases[i].policy));
        assert_near(RUN(cases[i].passes, "u"), cases[i].seconds, 1e-6);
        yoke_close(engine);
    }
}

/* With a fast link, the first finishes sooner on the GPU. A chain stays there though the CPU idles.
 */
static void greedy_counts_transfers_and_dependencies(void **state)
{
    (void)state;
    yoke_engine *engine =
        ENGINE("schedule.policy=greedy", "devices.gpu.link=1000", "devices.gpu.link_latency=1");
    assert_near(RUN(50, "u"), 2 + 50 * 7, 1e-6);
    /* After the wait the GPU would end these at 7, 14, 21 and 28 s, and the idle CPU any at 21. */
    RUN(1, "u", "u", "v", "w");
    assert_true(CALLS("u", "gpu") == 52 && CALLS("v", "gpu") + CALLS("w", "gpu") == 1);
    yoke_close(engine);
}

/* Four loops on the GPU take 28 s, which hides one on the CPU. Trials may add 4%. */
static void independent_work_overlaps(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE(WHOLE);
    assert_in_range(RUN(1000, "u", "u", "v", "v", "w"), 28000, 28000 * 1.04);
    assert_in_range(CALLS("w", "cpu"), 990, 1000);
    yoke_close(engine);
}

static void a_loop_that_turns_out_slow_moves_unless_its_data_would_have_to(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE(WHOLE, "devices.gpu.slowdown.u=100.0");
    RUN(1000, "u");
    assert_int_equal(CALLS("u", "gpu"), 1);
    yoke_close(engine);
    /* 35 s on the GPU is worse than the CPU's 21, but u would cross the link in every pass. */
    engine = ENGINE(WHOLE, "devices.gpu.slowdown.u=5.0", "devices.cpu.slowdown.uv=10.0");
    assert_near(RUN(1000, "u", "uv"), 1000 * (35 + 8), 800);
    yoke_close(engine);
}

static void a_device_that_is_better_than_it_says_is_found_only_if_there_is_time(void **state)
{
    (void)state;
    for (int passes = 20; passes <= 2000; passes *= 100) {
        yoke_engine *engine =
            ENGINE(WHOLE, "devices.gpu={ bandwidth = 80; latency = 0; slowdown = 0.2; }");
        RUN(passes, "u");
        assert_int_equal(CALLS("u", "gpu"), passes == 20 ? 0 : passes - 1);
        yoke_close(engine);
    }
}

/* Each loop fits, but two fields would evict each other in every pass. */
static void a_small_memory_gets_what_it_can_keep(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE(WHOLE, "devices.gpu.memory=1500");
    assert_near(RUN(100, "u", "v", "v"), 100 * 21, 60);
    assert_int_equal(CALLS("u", "cpu"), 100);
    assert_int_equal(CALLS("v", "gpu"), 200);
    yoke_close(engine);
}

static void the_hosts_own_loop_is_planned_like_a_repeat(void **state)
{
    (void)state;
    double values[SIZE];
    for (int reads = 0; reads <= 1; reads++) {
        yoke_engine *engine = ENGINE(WHOLE);
        yoke_field *u;
        OK(yoke_find_field(engine, "u", &u));
        for (int pass = 0; pass < 200; pass++) {
            OK(yoke_run(loop_named(engine, "u")));
            if (reads)
                OK(yoke_read(u, YOKE_DOUBLE, SIZE, values));
        }
        seconds_of(engine, NULL);
        assert_in_range(CALLS("u", "gpu"), reads ? 0 : 190, reads ? 0 : 200);
        yoke_close(engine);
    }
}

/* It has no period, and makes steps as it goes. */
static void a_ragged_loop_of_the_hosts_is_planned_too(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE(WHOLE, "devices.gpu.link=1");
    uint64_t seed = 1;
    for (int pass = 0; pass < 600; pass++) {
        yoke_step *swap;
        OK(yoke_run(loop_named(engine, random_below(&seed, 3) ? "u" : "uv")));
        OK(yoke_add_swap(engine, "u, v", &swap));
        OK(yoke_run(swap));
    }
    seconds_of(engine, NULL);
    assert_in_range(CALLS("u", "gpu") + CALLS("uv", "gpu"), 300, 600);
    yoke_close(engine);
}

/* A hundred passes would pay for the trips that the host's reads make, but it needs only one. */
static void a_repeat_is_expected_to_end_as_it_has_before(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE(WHOLE);
    yoke_step *solve;
    yoke_field *u;
    double values[SIZE];
    add_global(engine, "residual", YOKE_DOUBLE, 1, 0);
    OK(yoke_find_field(engine, "u", &u));
    OK(yoke_add_repeat(engine, 1000, NULL, "residual < 1", &solve));
    OK(yoke_append(solve, loop_named(engine, "u"), 1));
    for (int pass = 0; pass < 100; pass++) {
        OK(yoke_run(solve));
        OK(yoke_read(u, YOKE_DOUBLE, SIZE, values));
    }
    assert_in_range(CALLS("u", "cpu"), 90, 100);
    yoke_close(engine);
}

/* The field is 100 times as large: 5 + 200 s on one GPU, and 10 + 4,000 s to move. */
static yoke_engine *engine_with_two_gpus(const char *setting)
{
    return engine_of_size(100L * SIZE,
                          LIST("devices.gpu2=" GPU, "devices.cpu.bandwidth=1", setting));
}

static void a_loop_is_split_where_that_wins(void **state)
{
    (void)state;
    yoke_engine *engine = engine_with_two_gpus("schedule.policy=auto");
    yoke_step *repeat = repeat_of(engine, 100, LIST("u"));
    OK(yoke_explain_plan(repeat));
    assert_near(yoke_get_plan_report(engine, 1)->share, 0.5, 0);
    assert_near(yoke_get_report(engine)->planned_seconds, 2010 + 100 * 105, 1e-6);
    assert_near(seconds_of(engine, repeat), 2010 + 100 * 105, 1e-6);
    yoke_close(engine);
    engine = engine_with_two_gpus(WHOLE);
    assert_near(RUN(100, "u"), 4010 + 100 * 205, 1e-6);
    yoke_close(engine);
    engine = ENGINE("devices.gpu2=" GPU, "devices.cpu.bandwidth=1");
    RUN(100, "u");
    assert_int_equal(CALLS("u", "gpu") + CALLS("u", "gpu2"), 100);
    yoke_close(engine);
}

/* It slows down in pass 100. Then 5 + 200 s = 3 (5 + 200 (1 - s)) for s = 0.7625. */
static void shares_follow_a_device_that_slows_down(void **state)
{
    (void)state;
    yoke_engine *engine =
        engine_with_two_gpus("devices.gpu2={ slowdown = 3.0; slowdown_after = 12510; }");
    const yoke_event *event;
    int halves = 0;
    double share = 0;
    OK(yoke_start_trace(engine));
    RUN(400, "u");
    for (int row = 0; (event = yoke_get_event(engine, row)); row++)
        if (event->track == YOKE_TRACK_DEVICE && strcmp(event->device, "gpu2") == 0) {
            share = event->bytes / 200000;
            halves += share > 0.26;
        }
    assert_in_range(halves, 101, 115);
    assert_near(share, 0.2375, 0.011);
    yoke_close(engine);
}

static void a_plan_is_explained_without_running(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE(WHOLE);
    yoke_step *repeat = repeat_of(engine, 1001, LIST("u", "uv"));
    OK(yoke_append(repeat, loop_named(engine, "v"), 10));
    OK(yoke_explain_plan(repeat));
    const yoke_plan_report *u = yoke_get_plan_report(engine, 0),
                           *uv = yoke_get_plan_report(engine, 1);
    assert_string_equal(u->device, "gpu");
    assert_true(u->calls == 1001 && u->moved_bytes == 1000 && u->share == 1 && u->is_simulated &&
                !u->is_measured);
    assert_near(uv->seconds, 1001 * 8, 1e-6);
    assert_contains(uv->reason, "fastest here; on cpu the whole takes");
    assert_near(yoke_get_plan_report(engine, 2)->calls, 100, 0);
    assert_null(yoke_get_plan_report(engine, 3));
    assert_null(yoke_get_loop_report(engine, 0));
    assert_int_equal(
        yoke_get_report(engine)->kernels_compiled + yoke_get_report(engine)->kernels_cached, 0);
    /* v arrives 43 s after the first launch has ended. */
    const double seconds = 50 + 43 + 1001 * (7 + 8) + 100 * 7;
    assert_near(yoke_get_report(engine)->planned_seconds, seconds, 1e-6);
    assert_near(seconds_of(engine, repeat), seconds, 1e-6);
    yoke_close(engine);
}

static void explaining_leaves_the_policy_as_it_was(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE("schedule.policy=round_robin");
    yoke_step *repeat = repeat_of(engine, 3, LIST("u"));
    OK(yoke_explain_plan(repeat));
    assert_near(yoke_get_plan_report(engine, 0)->calls, 2, 0);
    assert_near(yoke_get_plan_report(engine, 1)->moved_bytes, 1000, 0);
    assert_near(yoke_get_report(engine)->planned_seconds, 21 + 50 + 7 + 50 + 21, 1e-9);
    assert_near(seconds_of(engine, repeat), 21 + 50 + 7 + 50 + 21, 1e-9);
    yoke_close(engine);
}

/* Together the two make 1 / 7 + 1 / 21 calls a second. */
static void the_lower_bound_shares_the_work_out(void **state)
{
    (void)state;
    yoke_engine *engine = ENGINE(WHOLE);
    assert_near(yoke_lower_bound(engine), 0, 0);
    RUN(100, "u");
    assert_in_range(yoke_lower_bound(engine), 523, 525);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_small_problem_stays_on_the_cpu),
        cmocka_unit_test(data_moves_for_good_only_when_the_passes_pay_for_it),
        cmocka_unit_test(greedy_counts_transfers_and_dependencies),
        cmocka_unit_test(independent_work_overlaps),
        cmocka_unit_test(a_loop_that_turns_out_slow_moves_unless_its_data_would_have_to),
        cmocka_unit_test(a_device_that_is_better_than_it_says_is_found_only_if_there_is_time),
        cmocka_unit_test(a_small_memory_gets_what_it_can_keep),
        cmocka_unit_test(the_hosts_own_loop_is_planned_like_a_repeat),
        cmocka_unit_test(a_ragged_loop_of_the_hosts_is_planned_too),
        cmocka_unit_test(a_repeat_is_expected_to_end_as_it_has_before),
        cmocka_unit_test(a_loop_is_split_where_that_wins),
        cmocka_unit_test(shares_follow_a_device_that_slows_down),
        cmocka_unit_test(a_plan_is_explained_without_running),
        cmocka_unit_test(explaining_leaves_the_policy_as_it_was),
        cmocka_unit_test(the_lower_bound_shares_the_work_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
