#include "core/files/h5_detour.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <unistd.h>

#include "core/base/file.h"

static yoke_status check(bool has_succeeded, yoke_error *error)
{
    return has_succeeded ? YOKE_OK : YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
}

static int descriptor_of(hid_t file)
{
    void *handle;
    return H5Fget_vfd_handle(file, H5P_DEFAULT, &handle) < 0 ? -1 : fileno(*(FILE **)handle);
}

yoke_status h5_detour(const void *head, size_t head_size, int64_t size, hid_t *file,
                      yoke_error *error)
{
    const int memory = memfd_create("yoke-hdf5", MFD_CLOEXEC);
    YOKE_TRY(check(memory >= 0, error));
    char path[32];
    snprintf(path, sizeof path, "/proc/self/fd/%d", memory);
    yoke_status status =
        check(ftruncate(memory, size) == 0 && file_write_at(memory, head, head_size, 0), error);
    if (status == YOKE_OK)
        status = h5_open(path, H5F_ACC_RDWR, file, error);
    close(memory);
    return status;
}

static bool copy_range(int from, int to, off_t start, off_t end)
{
    char buffer[1 << 16];
    while (start < end) {
        const ssize_t got = pread(from, buffer, MIN(end - start, (off_t)sizeof buffer), start);
        if (got <= 0 || !file_write_at(to, buffer, got, start))
            return false;
        start += got;
    }
    return true;
}

/* The holes are the reserved arrays. */
static bool copy_all_but_holes(int from, int to)
{
    for (off_t start, end = 0; (start = lseek(from, end, SEEK_DATA)) >= 0;)
        if ((end = lseek(from, start, SEEK_HOLE)) < 0 || !copy_range(from, to, start, end))
            return false;
    return errno == ENXIO && ftruncate(to, lseek(from, 0, SEEK_END)) == 0;
}

static yoke_status deliver(int memory, const char *path, yoke_error *error)
{
    const int real = open(path, O_WRONLY | O_CLOEXEC);
    YOKE_TRY(check(real >= 0, error));
    const yoke_status status = check(copy_all_but_holes(memory, real), error);
    const bool is_closed = close(real) == 0;
    return status == YOKE_OK ? check(is_closed, error) : status;
}

yoke_status h5_close(hid_t file, const char *path, yoke_status status, yoke_error *error)
{
    const int memory = fcntl(descriptor_of(file), F_DUPFD_CLOEXEC, 0);
    if (status == YOKE_OK)
        status = check(memory >= 0, error);
    const herr_t closed = H5Fclose(file);
    if (status == YOKE_OK)
        status = h5_check(closed, error);
    if (status == YOKE_OK)
        status = deliver(memory, path, error);
    if (memory >= 0)
        close(memory);
    return status;
}
