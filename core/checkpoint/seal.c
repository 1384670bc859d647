#include "core/checkpoint/seal.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/checkpoint/checksum.h"

#define MARK "YokeSeal"

enum {
    PIECE_BYTES = 1 << 14
};

/* The file's last bytes. The list of holes comes just before. */
struct ending {
    int64_t hole_count;
    int64_t checksum; /* of all before it that is in no hole */
    char mark[sizeof MARK - 1];
};

static yoke_status check_transfer(ssize_t moved, size_t size, yoke_error *error)
{
    if (moved == (ssize_t)size)
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_FAILED, "%s",
                     moved < 0 ? strerror(errno) : "the file has ended early, or the disk is full");
}

static yoke_status sum_outside(int file, const struct span *holes, int64_t count, int64_t end,
                               int64_t *checksum, yoke_error *error)
{
    char piece[PIECE_BYTES];
    *checksum = 0;
    for (int64_t i = 0, at = 0; i <= count; i++) {
        const int64_t stop = i < count ? holes[i].first : end;
        for (size_t size; at < stop; at += (int64_t)size) {
            size = stop - at < PIECE_BYTES ? stop - at : PIECE_BYTES;
            YOKE_TRY(check_transfer(pread(file, piece, size, at), size, error));
            *checksum = checksum_bytes(*checksum, piece, size);
        }
        at += i < count ? holes[i].count : 0;
    }
    return YOKE_OK;
}

static yoke_status append(int file, const void *bytes, size_t size, yoke_error *error)
{
    return check_transfer(write(file, bytes, size), size, error);
}

static yoke_status append_seal(int file, const struct span *holes, int64_t count, yoke_error *error)
{
    struct ending ending = {.hole_count = count};
    memcpy(ending.mark, MARK, sizeof ending.mark);
    YOKE_TRY(append(file, holes, count * sizeof *holes, error));
    YOKE_TRY(append(file, &ending.hole_count, sizeof ending.hole_count, error));
    YOKE_TRY(sum_outside(file, holes, count, lseek(file, 0, SEEK_END), &ending.checksum, error));
    YOKE_TRY(append(file, &ending.checksum, sizeof ending.checksum, error));
    return append(file, ending.mark, sizeof ending.mark, error);
}

static int compare_holes(const void *one, const void *other)
{
    const struct span *a = one, *b = other;
    return (a->first > b->first) - (a->first < b->first);
}

yoke_status seal_add(const char *path, struct span *holes, int64_t count, yoke_error *error)
{
    const int file = open(path, O_RDWR | O_APPEND | O_CLOEXEC);
    if (file < 0)
        return YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
    qsort(holes, count, sizeof *holes, compare_holes);
    const yoke_status status = append_seal(file, holes, count, error);
    if (close(file) != 0 && status == YOKE_OK)
        return YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
    return status;
}

static bool are_in_order(const struct span *holes, int64_t count, int64_t end)
{
    for (int64_t i = 0, at = 0; i < count; at = holes[i].first + holes[i].count, i++)
        if (holes[i].first < at || holes[i].count < 0 || holes[i].count > end - holes[i].first)
            return false;
    return true;
}

/* `start` is where the ending does. */
static yoke_status test_holes(int file, const struct ending *ending, int64_t start,
                              struct span *holes, enum seal *seal, yoke_error *error)
{
    const int64_t count = ending->hole_count, size = count * (int64_t)sizeof *holes;
    int64_t checksum;
    YOKE_TRY(check_transfer(pread(file, holes, size, start - size), size, error));
    if (!are_in_order(holes, count, start - size))
        return YOKE_OK;
    YOKE_TRY(sum_outside(file, holes, count, start + (int64_t)offsetof(struct ending, checksum),
                         &checksum, error));
    *seal = checksum == ending->checksum ? SEAL_WHOLE : SEAL_BROKEN;
    return YOKE_OK;
}

static yoke_status test_file(int file, enum seal *seal, int64_t *checksum, yoke_error *error)
{
    struct ending ending;
    struct stat facts;
    if (fstat(file, &facts) != 0 || !S_ISREG(facts.st_mode) || facts.st_size < (off_t)sizeof ending)
        return YOKE_OK;
    const int64_t start = facts.st_size - (int64_t)sizeof ending;
    YOKE_TRY(check_transfer(pread(file, &ending, sizeof ending, start), sizeof ending, error));
    if (memcmp(ending.mark, MARK, sizeof ending.mark) != 0)
        return YOKE_OK;
    *seal = SEAL_BROKEN;
    *checksum = ending.checksum;
    /* Each hole is a dataset, whose description alone takes more than this. */
    if (ending.hole_count < 0 || ending.hole_count > start / 64)
        return YOKE_OK;
    struct span *holes;
    YOKE_TRY(ALLOCATE(holes, ending.hole_count, error));
    const yoke_status status = test_holes(file, &ending, start, holes, seal, error);
    free(holes);
    return status;
}

yoke_status seal_test(const char *path, enum seal *seal, int64_t *checksum, yoke_error *error)
{
    *seal = SEAL_ABSENT;
    const int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return YOKE_OK;
    const yoke_status status = test_file(file, seal, checksum, error);
    close(file);
    return status;
}
