/* Long runs leave memory flat. Each program runs until it has met all that it will, and then for
 * many more loops. YOKE_TEST_LOOPS sets how many, and has the growth printed. */
#include <dlfcn.h>
#include <malloc.h>
#include <stdlib.h>

#include "tests/support/launcher.h"

enum {
    BEADS = 96,
    SIDE = 8,
    LOOPS_A_PASS = 5,
    MILLION = 1000000,
    FEWER = 20000,
    SLACK = 64 << 10 /* bytes; the least that a leak takes is 32 a loop */
};

static const char source[] =
    "void carry(const double u[2], double *next) { *next = u[0]; }\n"
    "void give(const double *u, double next[2]) { next[0] += *u; next[1] -= *u; }\n"
    "void shift(const double *v, double *w) { *w = v[AT(1, 0)]; }\n"
    "void total(const double *u, double *sum) { *sum += *u; }\n"
    "void tick(double *count) { *count += 1; }\n";

static int64_t bytes_allocated(void)
{
    size_t (*sanitizers)(void) = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
    const struct mallinfo2 heap = mallinfo2();
    return (int64_t)(sanitizers ? sanitizers() : heap.uordblks + heap.hblkhd);
}

static int64_t loop_count(int64_t usual)
{
    const char *given = getenv("YOKE_TEST_LOOPS");
    return given ? strtol(given, NULL, 10) : usual;
}

static void assert_flat(int64_t before, int64_t after, int64_t slack)
{
    if (getenv("YOKE_TEST_LOOPS") && own_rank() == 0)
        print_message("%ld bytes, and then %+ld\n", (long)before, (long)(after - before));
    if (after - before > slack)
        fail_msg("%ld bytes became %ld", (long)before, (long)after);
}

struct program {
    yoke_engine *engine;
    yoke_step *steps[LOOPS_A_PASS + 3], *print;
    yoke_field *u, *count;
    FILE *sink;
};

/* Heights go round a ring and a periodic grid, so their sums stay as they are. */
static struct program declare(const char *const *settings)
{
    struct program made = {.sink = fopen("/dev/null", "we")};
    int beside[BEADS][2];
    double heights[BEADS];
    for (int i = 0; i < BEADS; i++) {
        beside[i][0] = (i + BEADS - 1) % BEADS;
        beside[i][1] = (i + 1) % BEADS;
        heights[i] = i;
    }
    assert_int_equal(yoke_open(&made.engine), YOKE_OK);
    yoke_engine *engine = made.engine;
    for (; *settings; settings++)
        OK(yoke_configure(engine, *settings));
    OK(yoke_add_source_text(engine, "kernels.c", source));
    OK(yoke_add_set(engine, "beads", BEADS));
    OK(yoke_add_map(engine, "beside", "beads", "beads", 2, YOKE_INT, 2L * BEADS, beside));
    OK(yoke_add_grid(engine, "box", 2, (int64_t[]){SIDE, SIDE}, (bool[]){true, true}, NULL, NULL));
    add_field(engine, "u", "beads", YOKE_DOUBLE, 1, heights);
    add_field(engine, "next", "beads", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "v", "box", YOKE_DOUBLE, 1, heights);
    add_field(engine, "w", "box", YOKE_DOUBLE, 1, NULL);
    add_field(engine, "count", "beads", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    yoke_step **step = made.steps;
    OK(yoke_add_loop(engine, "carry", "beads", NULL, "read u[beside], write next", step++));
    OK(yoke_add_loop(engine, "give", "beads", NULL, "read count, inc next[beside]", step++));
    OK(yoke_add_loop(engine, "tick", "beads", NULL, "update count", step++));
    OK(yoke_add_loop(engine, "total", "beads", NULL, "read next, sum sum", step++));
    OK(yoke_add_swap(engine, "u, next", step++));
    OK(yoke_add_loop(engine, "shift", "box", NULL, "read v[star 1], write w", step++));
    OK(yoke_add_swap(engine, "v, w", step++));
    OK(yoke_add_copy(engine, "v[0, :]", "w[:, 1]", step++));
    OK(yoke_add_print(engine, "sum", made.sink, &made.print));
    OK(yoke_find_field(engine, "u", &made.u));
    OK(yoke_find_field(engine, "count", &made.count));
    return made;
}

static void finish(struct program *program, int64_t passes)
{
    yoke_engine *engine = program->engine;
    double counted;
    OK(yoke_min(program->count, YOKE_DOUBLE, 1, &counted));
    assert_true(counted == passes);
    assert_true(read_number(engine, "sum") == BEADS * (BEADS - 1) / 2.0);
    yoke_close(engine);
    fclose(program->sink);
}

static void run_from_host(const struct program *program, int64_t passes)
{
    yoke_engine *engine = program->engine;
    double values[BEADS];
    for (int64_t pass = 1; pass <= passes; pass++) {
        for (int i = 0; i < LENGTH(program->steps); i++)
            OK(yoke_run(program->steps[i]));
        if (pass % 5 == 0)
            OK(yoke_run(program->print));
        if (pass % 7 == 0)
            OK(yoke_sum(program->u, YOKE_DOUBLE, 1, values));
        if (pass % 11 == 0) {
            OK(yoke_read(program->u, YOKE_DOUBLE, BEADS, values));
            OK(yoke_write(program->u, YOKE_DOUBLE, BEADS, values));
        }
    }
    OK(yoke_wait(engine));
}

static void check_host(const char *const *settings, int64_t loops)
{
    struct program program = declare(settings);
    const int64_t passes = loop_count(loops) / LOOPS_A_PASS, first = 1000;
    run_from_host(&program, first);
    const int64_t before = bytes_allocated();
    run_from_host(&program, passes);
    assert_flat(before, bytes_allocated(), SLACK);
    finish(&program, first + passes);
}

#define CPU "devices.cpu.threads=1"
#define TWO_DEVICES "devices={ a = { plugin = \"sim\"; }; b = { plugin = \"sim\"; }; }"

static void a_host_runs_a_million_loops(void **state)
{
    (void)state;
    check_host(WORDS(CPU, "optimise.fusion=false"), rank_count() == 1 ? MILLION : FEWER);
}

static void fused_and_in_tiles(void **state)
{
    (void)state;
    check_host(WORDS(CPU, "optimise={ fusion = \"always\"; tiling = \"always\"; }"), FEWER);
}

static void placed_at_random(void **state)
{
    (void)state;
    check_host(WORDS(TWO_DEVICES, "schedule.policy=random"), FEWER);
}

static void placed_by_forecasts(void **state)
{
    (void)state;
    check_host(WORDS(TWO_DEVICES, "schedule.policy=auto"), FEWER);
}

static void split(void **state)
{
    (void)state;
    check_host(WORDS(TWO_DEVICES, "schedule.rules=({ loops = \"*\"; split = { a = 1; b = 2; }; })"),
               FEWER);
}

struct course {
    int64_t early, most;
};

static void watch(double done, void *context)
{
    struct course *course = context;
    const int64_t bytes = bytes_allocated();
    if (done <= 0.1 || course->early == 0)
        course->early = bytes;
    course->most = bytes > course->most ? bytes : course->most;
}

/* As a case does. */
static void in_a_repeat(void **state)
{
    (void)state;
    struct program program = declare(WORDS(CPU, "optimise.fusion=false"));
    yoke_engine *engine = program.engine;
    const int64_t passes = loop_count(FEWER) / LOOPS_A_PASS;
    struct course course = {0};
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, passes, "pass", NULL, &repeat));
    for (int i = 0; i < LENGTH(program.steps); i++)
        OK(yoke_append(repeat, program.steps[i], 1));
    OK(yoke_append(repeat, program.print, 10));
    yoke_on_progress(engine, watch, &course);
    OK(yoke_run(repeat));
    assert_true(course.early > 0);
    assert_flat(course.early, course.most, SLACK);
    finish(&program, passes);
}

/* Any six of these could be fused, so there are 30^6 groups to remember. */
static void loops_that_come_in_any_order(void **state)
{
    (void)state;
    enum {
        KINDS = 30,
        FIRST = 20000
    };
    struct program program = declare(WORDS(CPU));
    yoke_engine *engine = program.engine;
    const int64_t loops = loop_count(FEWER);
    yoke_step *ticks[KINDS];
    uint64_t seed = 1;
    int64_t before = 0;
    run_from_host(&program, 1);
    for (int i = 0; i < KINDS; i++)
        OK(yoke_add_loop(engine, text("tick%d", i), "beads", "tick", "update count", &ticks[i]));
    for (int64_t i = 0; i < FIRST + loops; i++) {
        before = i == FIRST ? bytes_allocated() : before;
        OK(yoke_run(ticks[random_below(&seed, KINDS)]));
    }
    assert_flat(before, bytes_allocated(), SLACK);
    finish(&program, 1 + FIRST + loops);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_host_runs_a_million_loops),  cmocka_unit_test(in_a_repeat),
        cmocka_unit_test(fused_and_in_tiles),           cmocka_unit_test(placed_at_random),
        cmocka_unit_test(placed_by_forecasts),          cmocka_unit_test(split),
        cmocka_unit_test(loops_that_come_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
