/* Takes the place of the C library's calls that get memory or write to a disk, in the whole
 * process. Each fails when the trap says so, and otherwise calls the real one.
 * NOLINTBEGIN(readability-inconsistent-declaration-parameter-name) */
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/faults/trap.h"

#define REAL(name)                          \
    ({                                      \
        static __typeof__(name) *real;      \
        if (!real)                          \
            real = dlsym(RTLD_NEXT, #name); \
        real;                               \
    })

/* Returns `failure` from the stand-in if it is its turn. */
#define MAY_FAIL(fault, failure)                       \
    do {                                               \
        if (SPRINGS(fault)) {                          \
            errno = (fault) == DISK ? ENOSPC : ENOMEM; \
            return failure;                            \
        }                                              \
    } while (0)

/* The C library's own asprintf, fopen, getline and the like come through these too. */

EXPORTED void *malloc(size_t size)
{
    MAY_FAIL(MEMORY, NULL);
    return REAL(malloc)(size);
}

EXPORTED void *calloc(size_t count, size_t size)
{
    MAY_FAIL(MEMORY, NULL);
    return REAL(calloc)(count, size);
}

EXPORTED void *realloc(void *memory, size_t size)
{
    MAY_FAIL(MEMORY, NULL);
    return REAL(realloc)(memory, size);
}

EXPORTED void *reallocarray(void *memory, size_t count, size_t size)
{
    MAY_FAIL(MEMORY, NULL);
    return REAL(realloc)(memory, count * size);
}

EXPORTED void *aligned_alloc(size_t alignment, size_t size)
{
    MAY_FAIL(MEMORY, NULL);
    return REAL(aligned_alloc)(alignment, size);
}

EXPORTED int posix_memalign(void **memory, size_t alignment, size_t size)
{
    MAY_FAIL(MEMORY, ENOMEM);
    return REAL(posix_memalign)(memory, alignment, size);
}

/* AddressSanitizer has these two of its own, which call no malloc. */

EXPORTED char *strdup(const char *text)
{
    MAY_FAIL(MEMORY, NULL);
    return REAL(strdup)(text);
}

EXPORTED char *strndup(const char *text, size_t length)
{
    MAY_FAIL(MEMORY, NULL);
    return REAL(strndup)(text, length);
}

EXPORTED void *mmap(void *address, size_t size, int protection, int flags, int file, off_t offset)
{
    MAY_FAIL(MEMORY, MAP_FAILED);
    return REAL(mmap)(address, size, protection, flags, file, offset);
}

/* A file in memory has no name in any folder. */
static bool is_on_disk(int file)
{
    struct stat facts;
    return fstat(file, &facts) == 0 && S_ISREG(facts.st_mode) && facts.st_nlink > 0;
}

EXPORTED int open(const char *path, int flags, ...)
{
    va_list more;
    va_start(more, flags);
    const int mode = flags & O_CREAT ? va_arg(more, int) : 0;
    va_end(more);
    if (flags & O_CREAT)
        MAY_FAIL(DISK, -1);
    return REAL(open)(path, flags, mode);
}

/* A stream's own writes can't be caught, so it is led to a device that is always full. */
EXPORTED FILE *fopen(const char *path, const char *mode)
{
    const bool writes = *mode != 'r' && strncmp(path, "/dev/", strlen("/dev/")) != 0;
    if (!writes || !SPRINGS(DISK))
        return REAL(fopen)(path, mode);
    FILE *file = REAL(fopen)(path, mode);
    if (file) {
        const int full = REAL(open)("/dev/full", O_WRONLY);
        dup3(full, fileno(file), O_CLOEXEC);
        close(full);
    }
    return file;
}

EXPORTED ssize_t write(int file, const void *bytes, size_t size)
{
    if (is_on_disk(file))
        MAY_FAIL(DISK, -1);
    return REAL(write)(file, bytes, size);
}

EXPORTED ssize_t pwrite(int file, const void *bytes, size_t size, off_t offset)
{
    if (is_on_disk(file))
        MAY_FAIL(DISK, -1);
    return REAL(pwrite)(file, bytes, size, offset);
}

EXPORTED ssize_t pwrite64(int file, const void *bytes, size_t size, off64_t offset)
{
    if (is_on_disk(file))
        MAY_FAIL(DISK, -1);
    return REAL(pwrite64)(file, bytes, size, offset);
}

/* Nothing here need outlast a crash, and the real one is slow. */
EXPORTED int fsync(int file)
{
    (void)file;
    MAY_FAIL(DISK, -1);
    return 0;
}

EXPORTED int rename(const char *from, const char *to)
{
    MAY_FAIL(DISK, -1);
    return REAL(rename)(from, to);
}

EXPORTED int mkdir(const char *path, mode_t mode)
{
    if (access(path, F_OK) != 0)
        MAY_FAIL(DISK, -1);
    return REAL(mkdir)(path, mode);
}

EXPORTED char *mkdtemp(char *pattern)
{
    MAY_FAIL(DISK, NULL);
    return REAL(mkdtemp)(pattern);
}

/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
