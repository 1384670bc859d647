/* Programs in tiles give what they give untiled. This also runs on several ranks. */
#include <stdlib.h>

#include "tests/chains/scene.h"
#include "tests/support/launcher.h"

static int64_t tiled_calls(yoke_engine *engine, const char *name)
{
    int64_t calls = 0;
    const yoke_loop_report *loop;
    OK(yoke_wait(engine));
    for (int64_t row = 0; (loop = yoke_get_loop_report(engine, row)); row++)
        calls += !name || strcmp(loop->name, name) == 0 ? loop->tiled_calls : 0;
    return calls;
}

static yoke_engine *open_with(int threads, const char *source, const char *optimise)
{
    yoke_engine *engine = engine_with(threads, source);
    OK(yoke_configure(engine, text("optimise={ fusion = false; %s }", optimise)));
    return engine;
}

static struct scene run_drawn(yoke_engine *engine, enum scene_kind kind, uint64_t seed)
{
    const struct scene scene = scene_declare(engine, kind, seed);
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, 3 + random_below(&seed, 5), "pass", NULL, &repeat));
    for (int64_t left = 4 + random_below(&seed, 6); left > 0; left--) {
        const int64_t lot = random_below(&seed, SCENE_LOOPS + 1);
        OK(yoke_append(repeat, lot < SCENE_LOOPS ? scene.loops[lot] : scene.swap,
                       1 + (random_below(&seed, 5) == 0)));
    }
    OK(yoke_run(repeat));
    return scene;
}

static void assert_same_field(yoke_engine *engine, yoke_engine *tiled, const char *name)
{
    yoke_field *field;
    OK(yoke_find_field(engine, name, &field));
    double *values = calloc(yoke_field_size(field), sizeof *values);
    OK(yoke_read(field, YOKE_DOUBLE, yoke_field_size(field), values));
    check_field(tiled, name, values, __FILE__, __LINE__);
    free(values);
}

static void random_chains_match_their_untiled_results(void **state)
{
    (void)state;
    const int count = SCENE_KINDS * seed_count() / (rank_count() > 1 ? 2 : 1);
    int64_t calls = 0;
    for (int number = 0; number < count; number++) {
        uint64_t seed = number;
        const int threads = 1 + (int)random_below(&seed, 4),
                  depth = 2 + (int)random_below(&seed, 9);
        yoke_engine *plain = open_with(1, scene_source, "tiling = false;");
        yoke_engine *tiled = open_with(threads, scene_source,
                                       text("tiling = \"always\"; tile_depth = %d; tile_size = %d;",
                                            depth, 1 << random_below(&seed, 18)));
        run_drawn(plain, number % SCENE_KINDS, seed);
        const struct scene scene = run_drawn(tiled, number % SCENE_KINDS, seed);
        for (const char *const *name = scene.fields; *name; name++)
            assert_same_field(plain, tiled, *name);
        assert_int_equal(tiled_calls(plain, NULL), 0);
        calls += tiled_calls(tiled, NULL);
        yoke_close(plain);
        yoke_close(tiled);
    }
    assert_true(calls > 3L * count);
}

static const char counting_source[] =
    "void tick(double *time) { *time += 10; }\n"
    "void add(const long *pass, const double *time, double *a) { *a += *pass + *time; }\n"
    "void total(const double *a, double *sum) { *sum = *a; }\n"
    "void take(const double *sum, double *a) { *a -= *sum; }\n";

static yoke_engine *counting_engine(void)
{
    yoke_engine *engine =
        open_with(2, counting_source, "tiling = \"always\"; tile_size = 99; tile_depth = 64;");
    OK(yoke_add_set(engine, "items", 100));
    add_field(engine, "a", "items", YOKE_DOUBLE, 1, NULL);
    add_global(engine, "time", YOKE_DOUBLE, 1, 0);
    add_global(engine, "sum", YOKE_DOUBLE, 1, 0);
    return engine;
}

static void append_loop(yoke_engine *engine, yoke_step *repeat, const char *name, const char *over,
                        const char *args)
{
    yoke_step *loop;
    OK(yoke_add_loop(engine, name, over, NULL, args, &loop));
    OK(yoke_append(repeat, loop, 1));
}

/* After pass p each value is 11 (1 + ... + p). */
static void each_pass_in_a_chain_sees_its_own_counter_and_globals(void **state)
{
    (void)state;
    yoke_engine *engine = counting_engine();
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, 4, "pass", NULL, &repeat));
    append_loop(engine, repeat, "tick", NULL, "update time");
    append_loop(engine, repeat, "add", "items", "read pass, read time, update a");
    append_loop(engine, repeat, "total", "items", "read a, inc sum");
    OK(yoke_start_trace(engine));
    OK(yoke_run(repeat));
    assert_near(read_number(engine, "sum"), 100 * (11 + 33 + 66 + 110), 0);
    assert_int_equal(tiled_calls(engine, "add"), 4);
    int chains = 0;
    for (int64_t row = 0; yoke_get_event(engine, row); row++)
        chains += strcmp(yoke_get_event(engine, row)->name, "tiles around add") == 0;
    assert_int_equal(chains, 1);
    yoke_close(engine);
}

/* Each value goes 1, -99; -97, 9603; 9606. */
static void a_chain_ends_where_a_total_is_read_and_not_where_until_tests_an_older_one(void **state)
{
    (void)state;
    yoke_engine *engine = counting_engine();
    yoke_step *repeat;
    OK(yoke_add_repeat(engine, 9, "pass", "sum > 1000", &repeat));
    append_loop(engine, repeat, "add", "items", "read pass, read time, update a");
    append_loop(engine, repeat, "total", "items", "read a, sum sum");
    append_loop(engine, repeat, "take", "items", "read sum, update a");
    OK(yoke_run(repeat));
    assert_near(read_number(engine, "sum"), 960600, 0);
    assert_int_equal(tiled_calls(engine, "take"), 2);
    yoke_close(engine);
}

/* As on a rank that has none of a boundary. Each value ends as 1 + 2 + 3. */
static void a_chain_passes_through_a_map_from_no_elements(void **state)
{
    (void)state;
    yoke_engine *engine = counting_engine();
    yoke_step *repeat;
    OK(yoke_add_set(engine, "none", 0));
    OK(yoke_add_map(engine, "into", "none", "items", 1, YOKE_INT, 0, (int32_t[]){0}));
    OK(yoke_add_repeat(engine, 3, "pass", NULL, &repeat));
    append_loop(engine, repeat, "add", "items", "read pass, read time, update a");
    append_loop(engine, repeat, "take", "none", "read time, inc a[into]");
    append_loop(engine, repeat, "total", "items", "read a, sum sum");
    OK(yoke_run(repeat));
    assert_near(read_number(engine, "sum"), 600, 0);
    assert_int_equal(tiled_calls(engine, "add"), 3);
    yoke_close(engine);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_chains_match_their_untiled_results),
        cmocka_unit_test(each_pass_in_a_chain_sees_its_own_counter_and_globals),
        cmocka_unit_test(a_chain_ends_where_a_total_is_read_and_not_where_until_tests_an_older_one),
        cmocka_unit_test(a_chain_passes_through_a_map_from_no_elements),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
