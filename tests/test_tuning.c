/* The tuner on made-up times, and what the command says and remembers of fusion and tiles. */
#include <stdlib.h>

#include "core/tiles/tuner.h"
#include "tests/support/command.h"

#define AIRFOIL SOURCE_FOLDER "/examples/airfoil/case.cfg"
#define HEAT SOURCE_FOLDER "/examples/heat/case.cfg"
#define CG SOURCE_FOLDER "/examples/cg/case.cfg"
#define ONE_THREAD "--set", "devices.cpu.threads=1"

static const yoke_device_info device = {
    .workers = 2, .worker_cache = 1 << 20, .shared_cache = 32 << 20};

/* The first run of each tiling is slowed by `noise`. Returns how many it took. */
static int tune(struct tuner *tuner, double (*pace)(struct tiling tiling), double noise)
{
    int runs = 0;
    for (; !tuner_is_settled(tuner); runs++) {
        const int number = tuner_choose(tuner);
        tuner_learn(tuner, number,
                    pace(tiling_on(&device, number)) * (tuner->trials[number].runs ? 1 : noise));
    }
    return runs;
}

static double tiles_lose(struct tiling tiling)
{
    return tiling.bytes > 0 ? 2 : 1;
}

static double depth_wins(struct tiling tiling)
{
    return tiling.bytes > 0 ? 1 + 1.0 / tiling.depth : 3;
}

static void tiling_turns_itself_off_where_it_loses(void **state)
{
    (void)state;
    struct tuner tuner = {0};
    assert_int_equal(tune(&tuner, tiles_lose, 1), TILINGS + 4);
    assert_near(tiling_on(&device, tuner_choose(&tuner)).bytes, 0, 0);
}

static void close_rivals_are_tried_again_and_the_fastest_is_kept(void **state)
{
    (void)state;
    struct tuner tuner = {0};
    int deepest = 0;
    for (int i = 0; i < TILINGS; i++)
        deepest = tiling_on(&device, i).depth > deepest ? tiling_on(&device, i).depth : deepest;
    assert_in_range(tune(&tuner, depth_wins, 1.1), 2 * TILINGS, 5 * TILINGS - 4);
    assert_int_equal(tiling_on(&device, tuner_choose(&tuner)).depth, deepest);
}

/* The grid is too large for any core's own cache. Which way wins is up to the machine. */
static void tuning_is_remembered(void **state)
{
    (void)state;
    const char *size = "constants.n=128", *steps = "constants.steps=400";
    const char *shared = getenv("YOKE_CACHE_DIR");
    char *before = strdup(shared ? shared : "");
    setenv("YOKE_CACHE_DIR", "cache", 1);
    assert_contains(RUN_YOKE("plan", HEAT, ONE_THREAD, "--set", size).out,
                    "diffuse  yes, across passes, if tuning finds that faster\n");
    const struct outcome run = RUN_YOKE("run", HEAT, ONE_THREAD, "--set", size, "--set", steps);
    assert_contains(run.out, "energy=");
    /* (129 / 2)^3 (0.4 + 0.6 cos(pi / 129))^800 */
    assert_near(strtod(run.out + strlen("energy="), NULL), 232733.321382, 1e-4);
    assert_null(strstr(RUN_YOKE("plan", HEAT, ONE_THREAD, "--set", size).out, "if tuning"));
    assert_contains(
        RUN_YOKE("plan", HEAT, ONE_THREAD, "--set", size, "--set", "cache.load_costs=false").out,
        "if tuning");
    /* Chains that end in each pass are another matter. */
    write_text("watched.cfg", "program = (\"start\", { repeat = 9; do = (\"diffuse\", \"measure\", "
                              "{ swap = [\"u\", \"next\"]; }, { print = [\"energy\"]; }); });");
    assert_contains(RUN_YOKE("plan", HEAT, "watched.cfg", ONE_THREAD, "--set", size).out,
                    "diffuse  yes, if tuning finds that faster; the chain ends at an output\n");
    setenv("YOKE_CACHE_DIR", before, 1);
    free(before);
}

static void the_plan_says_what_is_fused_and_tiled_and_why_not(void **state)
{
    (void)state;
    struct outcome plan = RUN_YOKE("plan", AIRFOIL, ONE_THREAD, "--set", "constants.steps=100000");
    assert_contains(plan.out, "radius       yes: advance+radius, advance+keep+radius\n");
    assert_contains(plan.out, "flux         no: the next, wall, runs over other elements\n");
    assert_contains(plan.out, "flux         no: its data fits the cache\n");
    plan = RUN_YOKE("plan", AIRFOIL, ONE_THREAD, "--set", "optimise.tiling=false");
    assert_contains(plan.out, "keep         no: too little work to repay compiling ");
    assert_contains(plan.out, "keep         no: optimise.tiling is off\n");
    plan = RUN_YOKE("plan", CG, ONE_THREAD, "--set", "constants.n=4096", "--set",
                    "optimise.tile_size=1 MiB", "--set", "optimise.tile_depth=3");
    assert_contains(plan.out, "descend  no: it and turn both use the total 'rr'\n");
    assert_contains(plan.out, "turn     yes, 3 loops deep in 1024 KiB; the chain ends at length, "
                              "which needs the total 'pap'\n");
    plan = RUN_YOKE("plan", HEAT, ONE_THREAD, "--set", "constants.n=300", "--set",
                    "sets.box.periodic=[true, false, false]");
    assert_contains(plan.out, "diffuse  no: a swap follows\n");
    assert_contains(plan.out, "the chain ends at diffuse, which needs the periodic wrap of 'u'\n");
}

static void a_periodic_wrap_of_another_field_does_not_end_a_group(void **state)
{
    (void)state;
    write_text("k.c", "void left(const double *u, double *sum) { *sum += u[AT(-1)]; }\n"
                      "void total(const double *sum, double *all) { *all = *sum; }\n"
                      "void grow(double *a, double *b) { *a += 1, *b += 10; }\n");
    write_text("ring.cfg",
               "source = \"k.c\"; sets = { g = { shape = [50]; periodic = [true]; }; };\n"
               "fields = { a = { on = \"g\"; }; b = { on = \"g\"; }; sum = { on = \"g\"; }; };\n"
               "globals = { all = 0.0; }; optimise = { fusion = \"always\"; };\n"
               "loops = { grow = { over = \"g\"; args = [\"update a\", \"update b\"]; };\n"
               "  left = { over = \"g\"; args = [\"read a[star 1]\", \"update sum\"]; };\n"
               "  more = { over = \"g\"; kernel = \"left\"; args = [\"read b[star 1]\", \"update "
               "sum\"]; };\n"
               "  total = { over = \"g\"; args = [\"read sum\", \"sum all\"]; }; };\n"
               "program = ({ repeat = 4; do = (\"grow\", \"left\", \"more\"); }, \"total\", { "
               "print = [\"all\"]; });\n");
    const struct outcome run = RUN_YOKE("run", "ring.cfg", ONE_THREAD);
    assert_string_equal(run.out, "all=5500\n"); /* 50 (1 + 10) (1 + 2 + 3 + 4) */
    assert_contains(run.err, "\nleft   cpu         4      4 ");
    assert_contains(run.err, "\nfused loops share their time by bytes");
}

static void compiling_ahead_covers_fused_kernels(void **state)
{
    (void)state;
    const char *always = "optimise.fusion=always", *size = "constants.n=13";
    assert_int_equal(
        RUN_YOKE("compile", CG, "--plugin", "cpu", "--set", always, "--set", size).status, 0);
    const struct outcome run =
        RUN_YOKE("run", CG, ONE_THREAD, "--set", always, "--set", size, "--report", "report.json");
    assert_contains(run.err, "(0 compiled, ");
    char *report = read_text("report.json");
    assert_contains(report, "\"fused_calls\": 1");
    free(report);
}

static void wrong_settings_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"optimise.fusion=often", "true (where it pays), false or \"always\""},
        {"optimise.tile_depth=1", "from 2 to 64 loops deep"},
        {"optimise.tile_size=0", "optimise.tile_size"},
        {"optimise.tilling=false", "'tiling'"},
        {"optimize.tiling=false", "'optimise'"},
        {"reassociate=2", "reassociate"}};
    for (int i = 0; i < LENGTH(cases); i++) {
        const struct outcome run = RUN_YOKE("run", HEAT, "--set", cases[i][0]);
        assert_int_equal(run.status, 2);
        assert_contains(run.err, cases[i][1]);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(tiling_turns_itself_off_where_it_loses),
        cmocka_unit_test(close_rivals_are_tried_again_and_the_fastest_is_kept),
        SCRATCH_TEST(tuning_is_remembered),
        SCRATCH_TEST(the_plan_says_what_is_fused_and_tiled_and_why_not),
        SCRATCH_TEST(a_periodic_wrap_of_another_field_does_not_end_a_group),
        SCRATCH_TEST(compiling_ahead_covers_fused_kernels),
        SCRATCH_TEST(wrong_settings_are_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
