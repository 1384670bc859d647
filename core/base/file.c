#include "core/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdbool.h>
#include <sys/stat.h>
#include <unistd.h>

static yoke_status cannot_read(const char *path, yoke_error *error)
{
    return YOKE_FAIL(error, YOKE_INVALID, "cannot read %s: %s", path, strerror(errno));
}

static yoke_status read_all(int file, const char *path, size_t limit, struct contents *contents,
                            yoke_error *error)
{
    struct stat facts;
    if (fstat(file, &facts) != 0)
        return cannot_read(path, error);
    int64_t capacity = 0;
    for (size_t expected = facts.st_size; expected <= limit;) {
        YOKE_TRY_IN(RESERVE(contents->bytes, capacity, (int64_t)expected + 2, error), error,
                    "cannot read %s", path);
        const ssize_t got =
            read(file, contents->bytes + contents->size, capacity - 1 - contents->size);
        if (got < 0 && errno != EINTR)
            return cannot_read(path, error);
        if (got == 0) {
            contents->bytes[contents->size] = '\0';
            return YOKE_OK;
        }
        contents->size += got > 0 ? got : 0;
        expected = contents->size > expected ? contents->size : expected;
    }
    return YOKE_FAIL(error, YOKE_INVALID, "%s is larger than the limit of %zu bytes", path, limit);
}

yoke_status file_read_opened(int file, const char *path, size_t limit, struct contents *contents,
                             yoke_error *error)
{
    *contents = (struct contents){0};
    const yoke_status status = read_all(file, path, limit, contents, error);
    if (status != YOKE_OK) {
        free(contents->bytes);
        *contents = (struct contents){0};
    }
    return status;
}

yoke_status file_read(const char *path, size_t limit, struct contents *contents, yoke_error *error)
{
    *contents = (struct contents){0};
    const int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return cannot_read(path, error);
    const yoke_status status = file_read_opened(file, path, limit, contents, error);
    close(file);
    return status;
}

yoke_status file_read_text(const char *path, size_t limit, struct contents *contents,
                           yoke_error *error)
{
    YOKE_TRY(file_read(path, limit, contents, error));
    if (strlen(contents->bytes) != contents->size) {
        free(contents->bytes);
        *contents = (struct contents){0};
        return YOKE_FAIL(error, YOKE_INVALID,
                         "%s is binary or UTF-16, not plain text; save it as UTF-8", path);
    }
    const char *in = contents->bytes + (strncmp(contents->bytes, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
    char *out = contents->bytes;
    for (; *in; in++)
        if (*in != '\r' || in[1] != '\n')
            *out++ = *in == '\r' ? '\n' : *in;
    *out = '\0';
    contents->size = out - contents->bytes;
    return YOKE_OK;
}

yoke_status file_make_parents(char *path, int mode, yoke_error *error)
{
    for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, mode) != 0 && errno != EEXIST)
            return YOKE_FAIL(error, YOKE_FAILED, "cannot make the folder %s: %s", path,
                             strerror(errno));
        *slash = '/';
    }
    return YOKE_OK;
}

yoke_status file_make_folders(const char *path, int mode, yoke_error *error)
{
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s/", path) >= (int)sizeof folder)
        return YOKE_FAIL(error, YOKE_INVALID, "the path %s is too long", path);
    return file_make_parents(folder, mode, error);
}

yoke_status path_beside(struct arena *arena, const char *beside, const char *name,
                        const char **path, yoke_error *error)
{
    if (strlen(name) >= PATH_MAX)
        return YOKE_FAIL(error, YOKE_INVALID, "the path \"%.80s...\" has more than %d bytes", name,
                         PATH_MAX - 1);
    /* A pipe has no folder of its own. */
    const bool is_pipe =
        beside && (strncmp(beside, "/dev/fd/", 8) == 0 || strcmp(beside, "/dev/stdin") == 0);
    const char *slash = beside && !is_pipe && name[0] != '/' ? strrchr(beside, '/') : NULL;
    return arena_format(arena, path, error, "%.*s%s", slash ? (int)(slash + 1 - beside) : 0,
                        slash ? beside : "", name);
}

bool file_write_at(int file, const void *bytes, size_t size, off_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written =
            pwrite(file, (const char *)bytes + done, size - done, offset + (off_t)done);
        if (written < 0 && errno != EINTR)
            return false;
        done += written > 0 ? written : 0;
    }
    return true;
}
