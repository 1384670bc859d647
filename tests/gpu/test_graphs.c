/* Sequences that repeat, against the same arithmetic on the host. On the test double, whose log
 * shows what the driver was given, there is more to check. */
#include <stdlib.h>
#include <unistd.h>

#include "core/engine/engine.h"
#include "tests/support/examples.h"
#include "tests/support/gpu.h"

enum {
    SIZE = 40,
    PRIME = 1009
};

enum action {
    MIX,
    SWAP,
    MIRROR,
    FOLD,
    ADD,
    WRITE_SALT,
    FILL_SALT,
    /* These end a batch. */
    READ_TOTAL,
    WRITE_U,
    WAIT,
    ACTIONS
};

static const char source[] =
    "void mix(const long *u, const long *salt, long *v)\n"
    "{ *v = (u[AT(-1)] + 2 * u[AT(1)] + *salt) % 1009; }\n"
    "void fold(const long *w, long *u) { *u = (*u + 3 * *w + 1) % 1009; }\n"
    "void add(const long *u, long *total) { *total = *u; }";

/* A ring of numbers in the engine, and what they should be. */
struct ring {
    yoke_engine *engine;
    yoke_step *steps[WRITE_SALT];
    double u[SIZE], v[SIZE], w[SIZE], salt, total;
    char warnings[1024];
};

/* The double takes as long over a small launch as a card does over a large one. */
static int enter(void **state)
{
    setenv("YOKE_DOUBLE_SPEEDUP", "100000", 1);
    setenv("YOKE_DOUBLE_LOG", "log", 1);
    return scratch_enter(state);
}

static void note_warning(const char *warning, void *ring)
{
    char *all = ((struct ring *)ring)->warnings;
    snprintf(all + strlen(all), sizeof((struct ring *)ring)->warnings - strlen(all), "%s\n",
             warning);
}

static void open_ring(struct ring *ring, const char *keys)
{
    yoke_engine *engine = gpu_engine(keys, source);
    *ring = (struct ring){.engine = engine};
    yoke_on_warning(engine, note_warning, ring);
    OK(yoke_add_grid(engine, "g", 1, (int64_t[]){SIZE}, (bool[]){true}, NULL, NULL));
    for (int i = 0; i < SIZE; i++)
        ring->u[i] = i * i % PRIME;
    add_field(engine, "u", "g", YOKE_LONG, 1, ring->u);
    add_field(engine, "v", "g", YOKE_LONG, 1, ring->v);
    add_field(engine, "w", "g", YOKE_LONG, 1, ring->w);
    add_global(engine, "salt", YOKE_LONG, 1, 0);
    add_global(engine, "total", YOKE_LONG, 1, 0);
    OK(yoke_add_loop(engine, "mix", "g", NULL, "read u[star 1], read salt, write v",
                     &ring->steps[MIX]));
    OK(yoke_add_swap(engine, "u, v", &ring->steps[SWAP]));
    OK(yoke_add_copy(engine, "u[::-1]", "w", &ring->steps[MIRROR]));
    OK(yoke_add_loop(engine, "fold", "g", NULL, "read w, update u", &ring->steps[FOLD]));
    OK(yoke_add_loop(engine, "add", "g", NULL, "read u, inc total", &ring->steps[ADD]));
    unlink("log");
}

static void expect(struct ring *ring, enum action action)
{
    double *u = ring->u, *v = ring->v, *w = ring->w;
    for (int i = 0; i < SIZE; i++) {
        const double old = u[i];
        if (action == MIX)
            v[i] = (long)(u[(i + SIZE - 1) % SIZE] + 2 * u[(i + 1) % SIZE] + ring->salt) % PRIME;
        if (action == SWAP)
            u[i] = v[i], v[i] = old;
        if (action == MIRROR)
            w[i] = u[SIZE - 1 - i];
        if (action == FOLD)
            u[i] = (long)(old + 3 * w[i] + 1) % PRIME;
        if (action == WRITE_U)
            u[i] = (long)(ring->salt + i) % PRIME;
        ring->total += action == ADD ? old : 0;
    }
    ring->salt += action == WRITE_SALT || action == FILL_SALT;
}

static yoke_status act(struct ring *ring, enum action action)
{
    yoke_engine *engine = ring->engine;
    yoke_field *field;
    expect(ring, action);
    if (action < WRITE_SALT)
        return yoke_run(ring->steps[action]);
    if (action == READ_TOTAL)
        assert_near(read_number(engine, "total"), ring->total, 0);
    if (action == READ_TOTAL || action == WAIT)
        return action == WAIT ? yoke_wait(engine) : YOKE_OK;
    OK(yoke_find_field(engine, action == WRITE_U ? "u" : "salt", &field));
    if (action == WRITE_U)
        return yoke_write(field, YOKE_DOUBLE, SIZE, ring->u);
    return (action == WRITE_SALT ? yoke_write : yoke_fill)(field, YOKE_DOUBLE, 1, &ring->salt);
}

/* Seven commands a pass, with the two that wrap the ring. */
static yoke_status run_passes(struct ring *ring, int passes)
{
    static const enum action pass[] = {WRITE_SALT, MIX, SWAP, MIRROR, FOLD, ADD};
    for (int i = 0; i < passes * LENGTH(pass); i++)
        YOKE_TRY(act(ring, pass[i % LENGTH(pass)]));
    return queue_flush(&ring->engine->queue);
}

static void check_and_close(struct ring *ring, const char *warnings)
{
    yoke_engine *engine = ring->engine;
    assert_field("u", ring->u);
    assert_field("v", ring->v);
    assert_field("w", ring->w);
    assert_field("total", &ring->total);
    yoke_close(engine);
    assert_string_equal(ring->warnings, warnings);
    assert_int_equal(count_in_log("refused"), 0);
}

static int count_graphs(void)
{
    return count_in_log("queued stream=1 graph");
}

static void counters_wraps_copies_and_totals_are_replayed(void **state)
{
    (void)state;
    for (int is_on = 0; is_on < 2; is_on++) {
        struct ring ring;
        open_ring(&ring, is_on ? "" : "graphs = false;");
        assert_int_equal(run_passes(&ring, 120), YOKE_OK);
        check_and_close(&ring, "");
        /* The swap makes the period two passes, so a batch is six. */
        if (is_on_double())
            assert_in_range(count_in_log("queued stream=1 graph kernels=42"), is_on ? 14 : 0,
                            is_on ? 18 : 0);
    }
}

/* Every other one is cut short in each pass, and the rest at any point now and then. */
static void random_sequences_may_be_cut_anywhere(void **state)
{
    (void)state;
    struct ring ring;
    open_ring(&ring, "");
    yoke_engine *engine = ring.engine;
    uint64_t seed = 6;
    for (int round = 1; round <= 16; round++) {
        enum action period[12] = {0};
        const int length = 3 + (int)random_below(&seed, LENGTH(period) - 2);
        for (int i = 0; i < length; i++)
            period[i] = random_below(&seed, READ_TOTAL);
        for (int i = 0; i < 500; i++) {
            OK(act(&ring, period[i % length]));
            if (round % 2 ? i % length == 0 : random_below(&seed, 150) == 0)
                OK(act(&ring, READ_TOTAL + (round % 2 ? round / 2 % 3 : random_below(&seed, 3))));
        }
    }
    check_and_close(&ring, "");
    assert_true(!is_on_double() || count_graphs() > 100);
}

/* A wider stencil pads the grid again, which replaces every buffer, kernel and plan. */
static void graphs_go_with_their_buffers_and_plans(void **state)
{
    (void)state;
    struct ring ring;
    open_ring(&ring, "");
    yoke_engine *engine = ring.engine;
    OK(run_passes(&ring, 41));
    const int before = count_graphs();
    yoke_step *wider;
    OK(yoke_add_loop(engine, "wider", "g", "mix", "read u[star 3], read salt, write v", &wider));
    expect(&ring, MIX);
    OK(yoke_run(wider));
    OK(run_passes(&ring, 41));
    check_and_close(&ring, "");
    assert_true(!is_on_double() || (before > 0 && count_graphs() > before));
}

static void each_loop_keeps_its_calls_and_its_seconds(void **state)
{
    (void)state;
    struct ring ring;
    open_ring(&ring, "");
    yoke_engine *engine = ring.engine;
    OK(run_passes(&ring, 30));
    OK(yoke_wait(engine));
    const double early = yoke_get_loop_report(engine, 0)->seconds;
    unlink("log");
    OK(run_passes(&ring, 600));
    OK(yoke_wait(engine));
    assert_int_equal(yoke_get_loop_report(engine, 0)->calls, 630);
    assert_true(early > 0 && yoke_get_loop_report(engine, 0)->seconds > early);
    /* Two of the hundred batches go plainly to be timed, and two more may be new. */
    if (is_on_double())
        assert_in_range(count_in_log("queued stream=1 launch yoke_loop_mix"), 2 * 6, 5 * 6);
    check_and_close(&ring, "");
}

struct steady {
    const char *example, *setting, *other;
};

static struct outcome run_steady(struct steady steady, const char *keys, int *calls)
{
    unlink("log");
    const struct outcome outcome =
        RUN_YOKE("run", text(EXAMPLES "/%s/case.cfg", steady.example), "--set", gpu_setting(keys),
                 "--set", steady.setting, "--set", steady.other);
    assert_int_equal(outcome.status, 0);
    assert_null(strstr(outcome.err, "warning"));
    assert_int_equal(count_in_log("refused"), 0);
    *calls = count_in_log("called ");
    return outcome;
}

static void steady_examples_need_far_fewer_calls_for_the_same_answers(void **state)
{
    (void)state;
    static const struct steady runs[] = {
        {"airfoil", "constants.steps=200", "constants.shown=200"},
        {"heat", "constants.steps=2000", "constants.n=6"},
        {"wave", "constants.steps=400", "constants.nx=25"},
    };
    setenv("YOKE_DOUBLE_LOG_CALLS", "1", 1);
    for (int i = 0; i < LENGTH(runs); i++) {
        int with, without;
        const struct outcome plain = run_steady(runs[i], "graphs = false;", &without);
        assert_int_equal(count_graphs(), 0);
        const struct outcome replayed = run_steady(runs[i], "graphs = true;", &with);
        check_answer(replayed.out, text("# within: 1e-12 0\n%s", plain.out));
        assert_true(count_graphs() > 20 && 4 * with < without);
    }
}

static void a_condition_waits_only_for_the_graph_that_made_its_global(void **state)
{
    (void)state;
    struct ring ring;
    open_ring(&ring, "");
    yoke_engine *engine = ring.engine;
    static const enum action pass[] = {FOLD, FOLD, ADD, FOLD, MIRROR, FOLD, FOLD};
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, 20, NULL, "total < 0", &repeat));
    for (int i = 0; i < LENGTH(pass); i++)
        OK(yoke_append(repeat, ring.steps[pass[i]], 1));
    for (int i = 0; i < 20 * LENGTH(pass); i++)
        expect(&ring, pass[i % LENGTH(pass)]);
    OK(yoke_run(repeat));
    const int first = count_in_log("queued stream=1 graph kernels=3");
    const int second = count_in_log("queued stream=1 graph kernels=4");
    assert_true(first > 10 && second > 10);
    assert_int_equal(count_in_log("ran stream=1 graph kernels=3"), first);
    assert_int_equal(count_in_log("ran stream=1 graph kernels=4"), second - 1);
    *ring.warnings = '\0'; /* the condition never held */
    check_and_close(&ring, "");
}

static void nothing_is_held_while_the_cpu_works(void **state)
{
    (void)state;
    struct ring ring;
    open_ring(&ring, "");
    yoke_engine *engine = ring.engine;
    OK(yoke_configure(engine, "devices.cpu={}"));
    OK(yoke_configure(engine, "schedule.rules=({ loops = \"apart\"; on = \"cpu\"; },"
                              "{ loops = \"*\"; on = \"gpu\"; })"));
    add_field(engine, "x", "g", YOKE_LONG, 1, NULL);
    add_field(engine, "y", "g", YOKE_LONG, 1, NULL);
    yoke_step *apart;
    OK(yoke_add_loop(engine, "apart", "g", "fold", "read x, update y", &apart));
    OK(yoke_prepare(apart));
    for (int i = 0; i < 20; i++)
        OK(act(&ring, FOLD));
    OK(queue_flush(&engine->queue));
    assert_in_range(count_in_log("queued stream=1 launch yoke_loop_fold"), 4, 10);
    OK(yoke_run(apart));
    OK(queue_flush(&engine->queue));
    assert_int_equal(count_in_log("queued stream=1 launch yoke_loop_fold"), 20);
    assert_int_equal(count_in_log("ran stream=1 launch yoke_loop_fold"), 0);
    check_and_close(&ring, "");
}

static void traces_long_launches_and_blocking_get_every_launch(void **state)
{
    (void)state;
    const char *blocking =
        strcmp(gpu_plugin(), "cuda") == 0 ? "CUDA_LAUNCH_BLOCKING" : "AMD_SERIALIZE_KERNEL";
    for (int reason = 0; reason < 2; reason++) {
        struct ring ring;
        setenv(blocking, reason ? "1" : "0", 1);
        open_ring(&ring, "");
        yoke_engine *engine = ring.engine;
        OK(reason ? YOKE_OK : yoke_start_trace(engine));
        OK(run_passes(&ring, 40));
        assert_int_equal(count_in_log("queued stream=1 launch yoke_loop_mix"), 40);
        check_and_close(&ring, "");
        unsetenv(blocking);
    }
    /* 24 MB take 240 us at the bandwidth that the double claims. None of them need run. */
    yoke_engine *engine = gpu_engine("", source);
    yoke_step *fold;
    OK(yoke_add_set(engine, "s", 1000000));
    add_field(engine, "w", "s", YOKE_LONG, 1, NULL);
    add_field(engine, "u", "s", YOKE_LONG, 1, NULL);
    OK(yoke_add_loop(engine, "fold", "s", NULL, "read w, update u", &fold));
    unlink("log");
    for (int i = 0; i < 6; i++)
        OK(yoke_run(fold));
    OK(queue_flush(&engine->queue));
    assert_int_equal(count_in_log("queued stream=1 launch yoke_loop_fold"), 6);
    yoke_close(engine);
}

static void few_graphs_are_kept_and_the_host_stays_near(void **state)
{
    (void)state;
    struct ring ring;
    open_ring(&ring, "");
    yoke_engine *engine = ring.engine;
    setenv("YOKE_DOUBLE_LOG_CALLS", "1", 1);
    for (int length = 3; length < 50; length++)
        for (int i = 0; i < 4 * (length + 1); i++)
            OK(act(&ring, i % (length + 1) == length ? WAIT : i % (length + 1) ? FOLD : MIRROR));
    assert_in_range(count_in_log("GraphInstantiate"), 44, 47);
    assert_int_equal(count_in_log("GraphInstantiate") - count_in_log("GraphExecDestroy"), 32);
    OK(run_passes(&ring, 300));
    assert_in_range(count_graphs() - count_in_log("ran stream=1 graph"), 1, 17);
    check_and_close(&ring, "");
    assert_int_equal(count_in_log("GraphInstantiate"), count_in_log("GraphExecDestroy"));
}

static void check_going_without(const char *cause)
{
    struct ring ring;
    open_ring(&ring, "graphs = true;");
    assert_int_equal(run_passes(&ring, 50), YOKE_OK);
    assert_contains(ring.warnings, cause);
    assert_contains(ring.warnings, "device 'gpu': going without graphs");
    assert_string_equal(strchr(ring.warnings, '\n'), "\n");
    *ring.warnings = '\0';
    check_and_close(&ring, "");
    assert_int_equal(count_graphs(), 0);
}

static void a_graph_that_cannot_be_built_is_a_warning(void **state)
{
    (void)state;
    const bool is_cuda = strcmp(gpu_plugin(), "cuda") == 0;
    static const char *const calls[] = {"StreamBeginCapture", "StreamEndCapture",
                                        "GraphInstantiateWithFlags"};
    for (int i = 0; i < LENGTH(calls); i++) {
        setenv("YOKE_DOUBLE_FAIL", text("%s%s:1", is_cuda ? "cu" : "hip", calls[i]), 1);
        check_going_without(calls[i]);
    }
    setenv("YOKE_DOUBLE_HIP_VERSION", "50221153", 1);
    if (is_cuda)
        return;
    check_going_without("they need HIP 5.6 or later, and this is 5.2");
    assert_contains(RUN_YOKE("devices").out, "no graphs (they need HIP 5.6");
}

/* The calls from the last plain batch, through the building of a graph, to its second launch. */
static void no_failure_loses_work_unnoticed(void **state)
{
    (void)state;
    static const enum action pass[] = {WRITE_SALT, MIX, FOLD, WAIT};
    int failures = 0, warnings = 0;
    for (int call = 1, was_reached = 1; was_reached; call++) {
        struct ring ring;
        open_ring(&ring, "");
        yoke_engine *engine = ring.engine;
        yoke_status status = YOKE_OK;
        for (int i = 0; i < 8 * LENGTH(pass) && status == YOKE_OK; i++) {
            if (i == 5 * LENGTH(pass))
                setenv("YOKE_DOUBLE_FAIL", text("any:%d", call), 1);
            status = act(&ring, pass[i % LENGTH(pass)]);
        }
        unsetenv("YOKE_DOUBLE_FAIL");
        was_reached = count_in_log("injected");
        assert_true(was_reached || count_graphs() == 2);
        failures += status != YOKE_OK;
        warnings += *ring.warnings != '\0';
        if (status == YOKE_OK)
            assert_field("u", ring.u);
        else
            assert_contains(yoke_message(engine), " failed: ");
        yoke_close(engine);
        assert_int_equal(count_in_log("leaked"), 0);
    }
    assert_true(failures > 10 && warnings > 5);
}

#define GRAPH_TEST(test) cmocka_unit_test_setup_teardown(test, enter, double_leave)

int main(void)
{
    const struct CMUnitTest anywhere[] = {
        GRAPH_TEST(counters_wraps_copies_and_totals_are_replayed),
        GRAPH_TEST(random_sequences_may_be_cut_anywhere),
        GRAPH_TEST(graphs_go_with_their_buffers_and_plans),
        GRAPH_TEST(each_loop_keeps_its_calls_and_its_seconds),
    };
    const struct CMUnitTest on_double[] = {
        GRAPH_TEST(steady_examples_need_far_fewer_calls_for_the_same_answers),
        GRAPH_TEST(a_condition_waits_only_for_the_graph_that_made_its_global),
        GRAPH_TEST(nothing_is_held_while_the_cpu_works),
        GRAPH_TEST(traces_long_launches_and_blocking_get_every_launch),
        GRAPH_TEST(few_graphs_are_kept_and_the_host_stays_near),
        GRAPH_TEST(a_graph_that_cannot_be_built_is_a_warning),
        GRAPH_TEST(no_failure_loses_work_unnoticed),
    };
    const int failed = cmocka_run_group_tests(anywhere, NULL, NULL);
    return is_on_double() ? failed + cmocka_run_group_tests(on_double, NULL, NULL) : failed;
}
