/* Seeded random programs give a serial reference's results, wherever their steps run.
 * YOKE_TEST_SEEDS sets how many each machine gets. */
#include <stdlib.h>

#include "tests/programs/program.h"
#include "tests/support/launcher.h"
#include "tests/support/machine.h"

static void check_programs(int first_seed, yoke_engine *(*open_machine)(int seed))
{
    const int count = seed_count();
    for (int seed = first_seed; seed < first_seed + count; seed++) {
        struct program *program = program_generate(seed);
        yoke_engine *engine = open_machine(seed);
        program_work_out(program);
        program_check(program, engine);
        yoke_close(engine);
        free(program);
    }
}

/* These grids are so small that a rank's block with its ghosts is larger than the whole. */
static int largest_need(void)
{
    return rank_count() > 1 ? LARGEST_NEED * 3 / 2 : LARGEST_NEED;
}

/* The second accelerator is too small for some steps. */
static yoke_engine *three_devices(int seed, const char *schedule)
{
    yoke_engine *engine = engine_with(1 + seed % 2, NULL);
    add_accelerator(engine, "one", 0, seed % 4 ? largest_need() : NO_CAP);
    add_accelerator(engine, "two", 1, largest_need() / 2);
    OK(yoke_configure(engine, text("schedule={ %s }", schedule)));
    return engine;
}

static yoke_engine *at_random(int seed)
{
    yoke_engine *engine = three_devices(seed, "policy = \"random\";");
    OK(yoke_configure(engine, text("schedule.seed=%d", seed + own_rank())));
    return engine;
}

static yoke_engine *in_turn(int seed)
{
    return three_devices(seed, "policy = \"round_robin\";");
}

/* A loop that has one device finds its data moved in beforehand. The CPU evicts too. */
static yoke_engine *by_rules(int seed)
{
    yoke_engine *engine =
        three_devices(seed, "policy = \"rules\"; rules = ({ loops = \"*[0-2]\"; on = \"cpu\"; },"
                            "{ loops = \"*[3-5]\"; on = [\"two\", \"one\"]; });");
    OK(yoke_configure(engine, text("devices.cpu.memory=%d", largest_need())));
    return engine;
}

static yoke_engine *in_any_shares(int seed)
{
    yoke_engine *engine = three_devices(seed, "policy = \"" BUILD_FOLDER "/fixtures/chaos.so\";");
    OK(yoke_configure(engine, text("schedule.seed=%d", seed + own_rank())));
    return engine;
}

/* Ranks get different policies. The CPU is made to look slow, so that costs favour the others. */
static yoke_engine *by_costs_or_fixed_shares(int seed)
{
    static const char shares[] =
        "policy = \"rules\"; rules = ({ loops = \"*\"; split = { cpu = 2; one = 3; two = 1; }; });";
    static const char *const schedules[] = {"policy = \"auto\";", "policy = \"greedy\";", shares};
    yoke_engine *engine = three_devices(seed, schedules[(seed + own_rank()) % LENGTH(schedules)]);
    if (strcmp(accelerator_plugin(0), "sim") == 0)
        OK(yoke_configure(
            engine, "devices={ cpu = { plugin = \"sim\"; host_memory = true; bandwidth = 1e6; }; "
                    "one = { bandwidth = 2e6; }; two = { bandwidth = 3e6; slowdown = 2; }; }"));
    return engine;
}

static yoke_engine *alone(int seed)
{
    yoke_engine *engine = engine_without_cpu(NULL);
    add_accelerator(engine, "one", seed % 8, largest_need());
    return engine;
}

/* Each group that is fused must be compiled, so only some programs are. Some share their loops with
 * an accelerator, or must evict. */
static yoke_engine *in_tiny_tiles(int seed)
{
    yoke_engine *engine = seed % 3 == 2 ? by_rules(seed) : engine_with(1 + seed % 4, NULL);
    OK(yoke_configure(
        engine,
        text("optimise={ tiling = \"always\"; tile_size = %d; tile_depth = %d; fusion = %s; }",
             1 << seed % 11, 2 + seed % 7, seed % 6 == 1 ? "\"always\"" : "false")));
    return engine;
}

/* Late loops are rewritten after the data has been laid out. The mode needs every kernel compiled
 * anew, so both devices are plain CPUs, which share them. */
static yoke_engine *reproducibly(int seed)
{
    yoke_engine *engine = engine_without_cpu(NULL);
    OK(yoke_configure(engine, text("devices.cpu.threads=%d", 1 + seed % 3)));
    if (seed % 2) {
        OK(yoke_configure(engine,
                          text("optimise={ tiling = \"always\"; tile_size = %d; fusion = false; }",
                               1 << seed % 11)));
    } else {
        OK(yoke_configure(engine, "devices.two={ plugin = \"cpu\"; threads = 2; }"));
        OK(yoke_configure(engine, text("schedule={ policy = \"%s/fixtures/chaos.so\"; seed = %d; }",
                                       BUILD_FOLDER, seed + own_rank())));
    }
    OK(yoke_configure(engine, "reproducible=true"));
    return engine;
}

static void in_reproducible_runs(void **state)
{
    (void)state;
    check_programs(80000, reproducibly);
}

static void fused_and_in_tiny_tiles(void **state)
{
    (void)state;
    check_programs(70002, in_tiny_tiles);
}

static void under_random_placement_and_tight_memory(void **state)
{
    (void)state;
    check_programs(10000, at_random);
}

static void under_shares_that_change_with_each_call(void **state)
{
    (void)state;
    check_programs(20000, in_any_shares);
}

static void under_auto_greedy_and_fixed_shares(void **state)
{
    (void)state;
    check_programs(60000, by_costs_or_fixed_shares);
}

static void under_round_robin(void **state)
{
    (void)state;
    check_programs(30000, in_turn);
}

static void under_rules(void **state)
{
    (void)state;
    check_programs(40000, by_rules);
}

static void on_one_accelerator_with_tight_memory(void **state)
{
    (void)state;
    check_programs(50000, alone);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(under_random_placement_and_tight_memory),
        cmocka_unit_test(under_shares_that_change_with_each_call),
        cmocka_unit_test(under_auto_greedy_and_fixed_shares),
        cmocka_unit_test(under_round_robin),
        cmocka_unit_test(under_rules),
        cmocka_unit_test(fused_and_in_tiny_tiles),
        cmocka_unit_test(in_reproducible_runs),
        cmocka_unit_test(on_one_accelerator_with_tight_memory),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
