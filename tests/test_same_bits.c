/* In a reproducible run the examples print the same bytes on any threads, tiles, ranks and devices,
 * and across a restart. */
#include <stdlib.h>

#include "tests/support/examples.h"
#include "tests/support/launcher.h"

#define REPRODUCIBLY(name) "run", text(EXAMPLES "/%s/case.cfg", name), "--set", "reproducible=true"

/* The example's own program, whose outer repeat now begins with a checkpoint. */
static void add_checkpoint(const char *name, const char *path)
{
    char *whole = read_text(text(EXAMPLES "/%s/case.cfg", name));
    const char *program = strstr(whole, "program = ("),
               *body = strchr(strstr(program, "do = "), '(') + 1;
    write_text(path, text("%.*s { every = 60; checkpoint = \"run.h5\"; }, %s",
                          (int)(body - program), program, body));
    free(whole);
}

static void check_same_bytes(const char *name, const char *answer)
{
    static const char *const machines[][2] = {
        {"devices.cpu.threads=3", "optimise.fusion=false"},
        {"devices.cpu.threads=2", "optimise={ tiling = \"always\"; tile_size = 8192; }"},
        {"devices={ cpu = { threads = 1; }; gpu = { plugin = \"sim\"; }; }",
         "schedule.rules=({ loops = \"*\"; split = { cpu = 0.3; gpu = 0.7; }; })"}};
    const char *one_thread = "devices.cpu.threads=1";
    const struct outcome first = RUN_YOKE(REPRODUCIBLY(name), "--set", one_thread);
    check_example(first, name, answer);
    for (int i = 0; i < LENGTH(machines); i++)
        assert_prints(
            RUN_YOKE(REPRODUCIBLY(name), "--set", machines[i][0], "--set", machines[i][1]),
            first.out);
    add_checkpoint(name, "kept.cfg");
    for (int ranks = 2; ranks <= 3; ranks++)
        assert_prints(RUN_YOKE_ON(ranks, REPRODUCIBLY(name), "kept.cfg", "--set", one_thread),
                      first.out);
    const struct outcome rest =
        RUN_YOKE(REPRODUCIBLY(name), "--restart", "run.h5", "--set", one_thread);
    assert_in_range(strlen(rest.out), 1, strlen(first.out));
    assert_prints(rest, first.out + strlen(first.out) - strlen(rest.out));
}

static void airfoil_prints_the_same_bytes(void **state)
{
    (void)state;
    check_same_bytes("airfoil", "case");
}

static void wave_prints_the_same_bytes(void **state)
{
    (void)state;
    check_same_bytes("wave", "double");
}

static void cg_prints_the_same_bytes(void **state)
{
    (void)state;
    check_same_bytes("cg", "case");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(airfoil_prints_the_same_bytes),
        SCRATCH_TEST(wave_prints_the_same_bytes),
        SCRATCH_TEST(cg_prints_the_same_bytes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
