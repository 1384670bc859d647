#include "tests/support/scratch.h"

#include <ftw.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/draft.h"
#include "core/base/file.h"
#include "tests/support/launcher.h"

int scratch_enter(void **state)
{
    (void)state;
    char folder[] = "/tmp/yoke-test-XXXXXX";
    if (own_rank() == 0 && !mkdtemp(folder))
        return -1;
    tell_all_ranks(folder, sizeof folder);
    return chdir(folder);
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *walk)
{
    (void)facts, (void)kind, (void)walk;
    return remove(path);
}

int scratch_leave(void **state)
{
    (void)state;
    char folder[PATH_MAX];
    if (!getcwd(folder, sizeof folder) || !strstr(folder, "/yoke-test-") || chdir("/") != 0)
        return -1;
    await_all_ranks();
    return own_rank() == 0 ? nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) : 0;
}

void write_text(const char *path, const char *text)
{
    yoke_error error;
    if (file_replace(path, text, strlen(text), &error) != YOKE_OK)
        fail_msg("%s", error.message);
}

char *read_text(const char *path)
{
    yoke_error error;
    struct contents contents;
    if (file_read(path, 1 << 30, &contents, &error) != YOKE_OK)
        fail_msg("%s", error.message);
    return contents.bytes;
}

int64_t random_below(uint64_t *state, int64_t bound)
{
    *state = *state * 6364136223846793005U + 1442695040888963407U;
    return (int64_t)(*state >> 24) % bound;
}

int seed_count(void)
{
    const char *given = getenv("YOKE_TEST_SEEDS");
    return given ? (int)strtol(given, NULL, 10) : 6;
}

void check_contains(const char *text, const char *part, const char *file, int line)
{
    if (text && strstr(text, part))
        return;
    print_error("\"%s\" is not in \"%s\"\n", part, text ? text : "(null)");
    _fail(file, line);
}

void check_near(double value, double expected, double tolerance, const char *file, int line)
{
    if (value == expected || fabs(value - expected) <= tolerance)
        return;
    print_error("%.17g is not within %g of %.17g\n", value, tolerance, expected);
    _fail(file, line);
}
