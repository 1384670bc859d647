#include "core/files/shared_file.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

yoke_status shared_file_fill(struct ranks *ranks, const char *path,
                             yoke_status (*fill)(int file, const void *context),
                             const void *context)
{
    yoke_error *error = ranks->error;
    const int file = open(path, O_WRONLY | O_CLOEXEC);
    if (file < 0)
        return YOKE_FAIL(
            error, YOKE_FAILED,
            "cannot open %s, which rank 0 has made: %s; all ranks must see the same folder", path,
            strerror(errno));
    yoke_status status = fill(file, context);
    if (status == YOKE_OK && ranks->rank > 0 && fsync(file) != 0)
        status = YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
    if (close(file) != 0 && status == YOKE_OK)
        return YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
    return status;
}
