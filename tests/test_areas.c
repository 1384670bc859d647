/* Areas against plain arrays of flags. */
#include "core/data/area_runs.h"
#include "core/data/set.h"
#include "tests/support/scratch.h"

enum {
    MOST = 1000
};

struct flags {
    int64_t size;
    bool at[MOST];
};

static void mark_flags(uint64_t *bits, const void *context)
{
    const struct flags *flags = context;
    for (int64_t place = 0; place < flags->size; place++)
        if (flags->at[place])
            area_mark(bits, place, place + 1);
}

/* Long runs, strided runs and gaps, which make words that repeat and words that don't. */
static struct flags random_flags(uint64_t *seed, int64_t size)
{
    struct flags flags = {.size = size};
    for (int64_t place = 0; place < size;) {
        const int64_t step = random_below(seed, 4), end = place + 1 + random_below(seed, 400);
        for (; place < end && place < size; place++)
            flags.at[place] = step > 0 && place % step == 0;
    }
    return flags;
}

static void check_area(struct areas *areas, const struct set *set, const struct area *area,
                       const struct flags *flags)
{
    const struct area *made;
    assert_int_equal(area_make(areas, set, mark_flags, flags, &made), YOKE_OK);
    assert_ptr_equal(area, made);
    struct flags found = {.size = set->size};
    int64_t count = 0;
    for (struct run run = {0}; area != AREA_NONE && area_next_run(area, set, &run);) {
        assert_int_equal(run.start / set->space.shape[2], (run.end - 1) / set->space.shape[2]);
        for (int64_t place = run.start; place < run.end; place++, count++)
            found.at[place] = true;
    }
    assert_memory_equal(found.at, flags->at, sizeof found.at);
    assert_int_equal(area_count(area, set), count);
}

static void operations_match_those_on_flags(void **state)
{
    (void)state;
    static const int64_t shapes[][2] = {{1, 1},   {1, 63},   {1, 64}, {5, 13},
                                        {4, 160}, {1, MOST}, {27, 37}};
    yoke_error error;
    struct areas areas = {.error = &error};
    uint64_t seed = 1;
    for (size_t s = 0; s < sizeof shapes / sizeof *shapes; s++) {
        const struct set set = {.size = shapes[s][0] * shapes[s][1],
                                .space.shape = {1, shapes[s][0], shapes[s][1]}};
        const struct area *area = AREA_NONE, *other;
        struct flags flags = {.size = set.size};
        for (int round = 0; round < 300; round++) {
            const struct flags given = random_flags(&seed, set.size);
            const int64_t kind = random_below(&seed, 4);
            assert_int_equal(area_make(&areas, &set, mark_flags, &given, &other), YOKE_OK);
            assert_int_equal((kind == 0   ? area_clip
                              : kind == 1 ? area_remove
                                          : area_add)(&areas, &area, other),
                             YOKE_OK);
            for (int64_t i = 0; i < set.size; i++)
                flags.at[i] = kind > 1 ? flags.at[i] || given.at[i]
                                       : flags.at[i] && given.at[i] == (kind == 0);
            check_area(&areas, &set, area, &flags);
        }
        areas_sweep(&areas);
    }
}

static void mark_one_row(uint64_t *bits, const void *context)
{
    (void)context;
    area_mark(bits, 5000300, 5000600);
}

static void a_small_part_and_all_the_rest_are_small(void **state)
{
    (void)state;
    const struct set set = {.size = 27000000, .space.shape = {300, 300, 300}};
    yoke_error error;
    struct areas areas = {.error = &error};
    const struct area *row, *rest = AREA_ALL;
    assert_int_equal(area_make(&areas, &set, mark_one_row, NULL, &row), YOKE_OK);
    assert_int_equal(area_remove(&areas, &rest, row), YOKE_OK);
    assert_int_equal(area_count(rest, &set), 27000000 - 300);
    assert_in_range(areas.bytes, 1, 1000);
    areas_sweep(&areas);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(operations_match_those_on_flags),
        cmocka_unit_test(a_small_part_and_all_the_rest_are_small),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
