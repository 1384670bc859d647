/* Writing files where the system takes a few bytes at a time. This program's pwrite is a test
 * double, which the core's own copy in it calls. */
#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/base/draft.h"
#include "tests/support/scratch.h"

static off_t room; /* of the disk */

/* Every other call is interrupted, and the rest write three bytes at most. */
// NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name)
ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset)
{
    static bool is_interrupted;
    is_interrupted = !is_interrupted;
    if (is_interrupted || offset >= room) {
        errno = is_interrupted ? EINTR : ENOSPC;
        return -1;
    }
    return syscall(SYS_pwrite64, file, bytes, size < 3 ? size : 3, offset);
}

static void assert_file(const char *expected)
{
    char *found = read_text("file");
    assert_string_equal(found, expected);
    free(found);
}

static void short_writes_are_taken_up_where_they_ended(void **state)
{
    (void)state;
    yoke_error error;
    room = 100;
    assert_int_equal(file_replace("file", "0123456789", 10, &error), YOKE_OK);
    assert_file("0123456789");
}

static void a_disk_that_fills_after_a_short_write_leaves_the_old_file(void **state)
{
    (void)state;
    yoke_error error;
    room = 6;
    write_text("file", "old");
    assert_int_equal(file_replace("file", "0123456789", 10, &error), YOKE_FAILED);
    assert_string_equal(error.message, "cannot write file: No space left on device");
    assert_file("old");
    assert_int_not_equal(access("file.0.part", F_OK), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SCRATCH_TEST(short_writes_are_taken_up_where_they_ended),
        SCRATCH_TEST(a_disk_that_fills_after_a_short_write_leaves_the_old_file)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
