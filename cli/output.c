#include "cli/output.h"

#include <dirent.h>
#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file is written under another name first. A device or a pipe can only be written as it is. */
static bool name_draft(const char *path, char draft[PATH_MAX + 32])
{
    struct stat facts;
    const bool is_file = lstat(path, &facts) != 0 || S_ISREG(facts.st_mode);
    snprintf(draft, PATH_MAX + 32, "%s.%d.part", path, (int)getpid());
    return is_file;
}

static bool is_abandoned_draft(const char *entry, const char *name)
{
    const size_t length = strlen(name);
    if (strncmp(entry, name, length) != 0 || entry[length] != '.')
        return false;
    char *end;
    const long writer = strtol(entry + length + 1, &end, 10);
    return writer > 0 && writer <= INT_MAX && strcmp(end, ".part") == 0 &&
           kill((pid_t)writer, 0) != 0 && errno == ESRCH;
}

/* Those that killed runs have left. */
static void remove_abandoned_drafts(const char *path)
{
    char copy[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", path);
    const char *slash = strrchr(path, '/');
    DIR *folder = opendir(dirname(copy));
    if (!folder)
        return;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (is_abandoned_draft(entry->d_name, slash ? slash + 1 : path))
            unlinkat(dirfd(folder), entry->d_name, 0);
    closedir(folder);
}

static yoke_status cannot_write(const struct output *output, yoke_error *error)
{
    return YOKE_FAIL(error, YOKE_FAILED, "cannot write %s %s: %s", output->what, output->path,
                     strerror(errno));
}

/* As when the name was forgotten, and the option has taken the next word. */
static bool is_mistaken(const char *path)
{
    struct stat facts;
    const char *extension = strrchr(path, '.');
    return !*path || strncmp(path, "--", 2) == 0 || (extension && strcmp(extension, ".cfg") == 0) ||
           (stat(path, &facts) == 0 && S_ISDIR(facts.st_mode));
}

static yoke_status check(const struct output *output, yoke_error *error)
{
    char draft[PATH_MAX + 32];
    if (output->path && is_mistaken(output->path))
        return YOKE_FAIL(error, YOKE_INVALID, "%s takes the name of %s file to write, not '%s'",
                         output->option, output->format, output->path);
    if (!output->path || !name_draft(output->path, draft))
        return YOKE_OK;
    remove_abandoned_drafts(output->path);
    FILE *file = fopen(draft, "we");
    if (!file)
        return cannot_write(output, error);
    fclose(file);
    unlink(draft);
    return YOKE_OK;
}

yoke_status output_check_pair(const struct output *one, const struct output *other,
                              yoke_error *error)
{
    char draft[PATH_MAX + 32];
    YOKE_TRY(check(one, error));
    YOKE_TRY(check(other, error));
    if (one->path && other->path && strcmp(one->path, other->path) == 0 &&
        name_draft(one->path, draft))
        return YOKE_FAIL(error, YOKE_INVALID, "%s and %s both name %s", one->option, other->option,
                         one->path);
    return YOKE_OK;
}

static bool write_file(const char *path, bool (*fill)(const void *, FILE *), const void *content)
{
    FILE *file = fopen(path, "we");
    if (!file)
        return false;
    /* A device or a pipe can't be synced. */
    const bool is_written = fill(content, file) && fflush(file) == 0 && !ferror(file) &&
                            (fsync(fileno(file)) == 0 || errno == EINVAL || errno == EROFS);
    return fclose(file) == 0 && is_written;
}

yoke_status output_write(const struct output *output, bool (*fill)(const void *content, FILE *to),
                         const void *content, yoke_error *error)
{
    char draft[PATH_MAX + 32];
    const char *path = output->path;
    const bool is_written = name_draft(path, draft)
                                ? write_file(draft, fill, content) && rename(draft, path) == 0
                                : write_file(path, fill, content);
    const yoke_status status = is_written ? YOKE_OK : cannot_write(output, error);
    unlink(draft);
    return status;
}
