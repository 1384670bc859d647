#include "core/base/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/file.h"

static yoke_status cannot_write(const char *path, yoke_error *error)
{
    return YOKE_FAIL(error, YOKE_FAILED, "cannot write %s: %s", path, strerror(errno));
}

static yoke_status check_plain(const char *path, yoke_error *error)
{
    struct stat facts;
    if (!*path || path[strlen(path) - 1] == '/' ||
        (stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)))
        return YOKE_FAIL(error, YOKE_FAILED, "cannot write %s: it is not a plain file", path);
    return YOKE_OK;
}

yoke_status file_check_writable(const char *path, yoke_error *error)
{
    YOKE_TRY(check_plain(path, error));
    char folder[PATH_MAX + 2];
    snprintf(folder, sizeof folder, "%s%s", *path == '/' ? "" : "./", path);
    /* Missing folders will be made, so the nearest one that exists decides. */
    for (char *slash; (slash = strrchr(folder, '/')); *slash = '\0') {
        slash[1] = '\0';
        if (access(folder, W_OK | X_OK) == 0)
            return YOKE_OK;
        if (errno != ENOENT)
            break;
    }
    return cannot_write(path, error);
}

/* A draft's writer holds a lock on it, which the system gives up if the writer is killed. */
static bool take_lock(int file)
{
    return fcntl(file, F_OFD_SETLK, &(struct flock){.l_type = F_WRLCK}) == 0;
}

static bool has_name(int file, const char *path)
{
    struct stat own, named;
    return fstat(file, &own) == 0 && lstat(path, &named) == 0 && own.st_dev == named.st_dev &&
           own.st_ino == named.st_ino;
}

static void remove_if_abandoned(const char *temporary)
{
    const int file = open(temporary, O_WRONLY | O_NOFOLLOW | O_NONBLOCK | O_CLOEXEC);
    if (file < 0)
        return;
    if (take_lock(file) && has_name(file, temporary))
        unlink(temporary);
    close(file);
}

/* Another may have found it before it was locked. Where there are no locks, none is removed. */
static bool keep_hold(const struct draft *draft)
{
    if ((take_lock(draft->file) || (errno != EAGAIN && errno != EACCES)) &&
        has_name(draft->file, draft->temporary))
        return true;
    close(draft->file);
    return false;
}

/* How much of a path leaves room for a draft's ending, in whole characters of UTF-8. */
static int stem_length(const char *path)
{
    const char *name = basename(path),
               *end = name + strnlen(name, NAME_MAX - strlen(".999999.part"));
    while (end > name && (*end & 0xC0) == 0x80)
        end--;
    return (int)(end - path);
}

static yoke_status begin(struct draft *draft, const char *path, int mode, yoke_error *error)
{
    YOKE_TRY(check_plain(path, error));
    draft->path = path;
    if (!realpath(path, draft->target))
        snprintf(draft->target, sizeof draft->target, "%s", path);
    /* The same names each time, so that those of killed runs do not pile up. */
    for (int attempt = 0;; attempt++) {
        if (snprintf(draft->temporary, sizeof draft->temporary, "%.*s.%d.part",
                     stem_length(draft->target), draft->target,
                     attempt) >= (int)sizeof draft->temporary)
            return YOKE_FAIL(error, YOKE_INVALID, "the path %s is too long", path);
        YOKE_TRY(file_make_parents(draft->temporary, 0777, error));
        remove_if_abandoned(draft->temporary);
        draft->file = open(draft->temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (draft->file < 0 && errno != EEXIST)
            return cannot_write(path, error);
        if (draft->file >= 0 && keep_hold(draft))
            return YOKE_OK;
    }
}

yoke_status draft_begin(struct draft *draft, const char *path, yoke_error *error)
{
    return begin(draft, path, 0666, error);
}

yoke_status draft_end(struct draft *draft, yoke_status status, yoke_error *error)
{
    const bool is_own = has_name(draft->file, draft->temporary);
    if (status == YOKE_OK && !is_own)
        status = YOKE_FAIL(error, YOKE_FAILED, "cannot write %s: another program has removed %s",
                           draft->path, draft->temporary);
    /* Without the sync, a crash of the machine could leave the new name on an empty file. */
    if (status == YOKE_OK &&
        (fsync(draft->file) != 0 || rename(draft->temporary, draft->target) != 0))
        status = cannot_write(draft->path, error);
    if (status != YOKE_OK && is_own)
        unlink(draft->temporary);
    close(draft->file);
    return status;
}

static yoke_status replace(const char *path, int mode, const void *bytes, size_t size,
                           yoke_error *error)
{
    struct draft draft;
    YOKE_TRY(begin(&draft, path, mode, error));
    const bool is_written = file_write_at(draft.file, bytes, size, 0);
    return draft_end(&draft, is_written ? YOKE_OK : cannot_write(path, error), error);
}

yoke_status file_replace(const char *path, const void *bytes, size_t size, yoke_error *error)
{
    return replace(path, 0666, bytes, size, error);
}

yoke_status file_replace_private(const char *path, const void *bytes, size_t size,
                                 yoke_error *error)
{
    return replace(path, 0600, bytes, size, error);
}
