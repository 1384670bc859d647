/* The fuzz targets on their seeds, and on seeded damage to those. `make fuzz` does the real search.
 */
#include <glob.h>
#include <stdlib.h>

#include "core/base/file.h"
#include "tests/fuzz/targets.h"
#include "tests/support/engine.h"

static void try_damage(fuzz_target *target, struct contents seed, uint64_t *random)
{
    uint8_t *bytes = malloc(seed.size);
    for (int round = 0; round < 20 * seed_count(); round++) {
        memcpy(bytes, seed.bytes, seed.size);
        const int64_t from = random_below(random, (int64_t)seed.size);
        bytes[random_below(random, (int64_t)seed.size)] = bytes[from] + round % 2;
        target(bytes, round % 5 ? seed.size : (size_t)from);
    }
    free(bytes);
}

/* A seed that no parser takes would leave the fuzzer at the door. */
static void check_target(fuzz_target *target, const char *name)
{
    glob_t seeds;
    uint64_t random = 1;
    assert_int_equal(glob(text(SOURCE_FOLDER "/tests/fuzz/seeds/%s/*", name), 0, NULL, &seeds), 0);
    for (size_t i = 0; i < seeds.gl_pathc; i++) {
        struct contents seed;
        const int64_t before = fuzz_accepted;
        assert_int_equal(file_read(seeds.gl_pathv[i], 4096, &seed, &(yoke_error){""}), YOKE_OK);
        target((const uint8_t *)seed.bytes, seed.size);
        if (fuzz_accepted == before)
            fail_msg("the seed %s is refused", seeds.gl_pathv[i]);
        try_damage(target, seed, &random);
        free(seed.bytes);
    }
    globfree(&seeds);
}

static void each_target_takes_its_seeds_and_survives_damage(void **state)
{
    (void)state;
    check_target(fuzz_su2, "su2");
    check_target(fuzz_gmsh, "gmsh");
    check_target(fuzz_arguments, "arguments");
    check_target(fuzz_slices, "slices");
    check_target(fuzz_settings, "settings");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(each_target_takes_its_seeds_and_survives_damage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
