/* What every test needs: cmocka, and a folder of its own to work in. */
#ifndef TESTS_SUPPORT_SCRATCH_H
#define TESTS_SUPPORT_SCRATCH_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

/* Fixtures that make an empty folder the working directory, and remove it again. Ranks share it. */
int scratch_enter(void **state);
int scratch_leave(void **state);

#define SCRATCH_TEST(test) cmocka_unit_test_setup_teardown(test, scratch_enter, scratch_leave)

/* Writes a file, and the folders above it. */
void write_text(const char *path, const char *text);

/* Returns a file's text, which the caller frees. */
char *read_text(const char *path);

/* A seeded generator that gives the same numbers everywhere: one in [0, bound). */
int64_t random_below(uint64_t *state, int64_t bound);

/* How many random cases to try: YOKE_TEST_SEEDS, or 6. */
int seed_count(void);

#define assert_contains(text, part) check_contains(text, part, __FILE__, __LINE__)
#define assert_near(value, expected, tolerance) \
    check_near(value, expected, tolerance, __FILE__, __LINE__)

void check_contains(const char *text, const char *part, const char *file, int line);
void check_near(double value, double expected, double tolerance, const char *file, int line);

#endif
