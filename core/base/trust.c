#include "core/base/trust.h"

#include <dlfcn.h>
#include <errno.h>
#include <grp.h>
#include <libgen.h>
#include <limits.h>
#include <pwd.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#define ACCESS_LIST "system.posix_acl_access"

enum {
    RECORD_SIZE = 4096 /* a group that needs more has many members */
};

static const char *own_library(void)
{
    Dl_info library = {0};
    return dladdr(ACCESS_LIST, &library) && library.dli_fname ? library.dli_fname : "";
}

static bool is_trusted_user(uid_t user)
{
    struct stat library;
    return user == geteuid() || user == 0 ||
           (stat(own_library(), &library) == 0 && user == library.st_uid);
}

/* Where each user has a group of the same name, the usual umask lets that group write. Root's does
 * not count: system accounts and the users of containers share it. */
static bool is_private_group(gid_t number, uid_t owner)
{
    char user_record[RECORD_SIZE], group_record[RECORD_SIZE];
    struct passwd user, *has_user = NULL;
    struct group group, *has_group = NULL;
    getpwuid_r(owner, &user, user_record, sizeof user_record, &has_user);
    getgrgid_r(number, &group, group_record, sizeof group_record, &has_group);
    if (number == 0 || !has_user || !has_group || user.pw_gid != number ||
        strcmp(user.pw_name, group.gr_name) != 0)
        return false;
    for (char **member = group.gr_mem; *member; member++)
        if (strcmp(*member, user.pw_name) != 0)
            return false;
    return true;
}

/* With an access list, the group's bits stand for everyone whom it names. */
static bool others_can_write(const struct stat *facts, const char *path)
{
    return facts->st_mode & S_IWOTH ||
           (facts->st_mode & S_IWGRP && (!is_private_group(facts->st_gid, facts->st_uid) ||
                                         getxattr(path, ACCESS_LIST, NULL, 0) > 0));
}

/* Under a sticky folder, such as /tmp, others cannot move what is not theirs. */
static yoke_status judge(const struct stat *facts, const char *path, bool may_be_sticky,
                         yoke_error *error)
{
    const bool is_sticky = S_ISDIR(facts->st_mode) && facts->st_mode & S_ISVTX;
    if (!is_trusted_user(facts->st_uid))
        return YOKE_FAIL(error, YOKE_FAILED,
                         "%s belongs to another user (%u), who could plant code there; use a "
                         "folder of your own",
                         path, (unsigned)facts->st_uid);
    if ((is_sticky && may_be_sticky) || !others_can_write(facts, path))
        return YOKE_OK;
    return YOKE_FAIL(error, YOKE_FAILED,
                     "others can write to %s, and so could plant code there; %suse a folder of "
                     "your own",
                     path, is_sticky ? "" : "run chmod go-w on it, or ");
}

static yoke_status cannot_examine(const char *path, yoke_error *error)
{
    return YOKE_FAIL(error, YOKE_FAILED, "%s: %s", path, strerror(errno));
}

yoke_status trust_opened(int file, const char *path, yoke_error *error)
{
    struct stat facts;
    return fstat(file, &facts) == 0 ? judge(&facts, path, false, error)
                                    : cannot_examine(path, error);
}

static yoke_status judge_path(const char *path, bool may_be_sticky, yoke_error *error)
{
    struct stat facts;
    return stat(path, &facts) == 0 ? judge(&facts, path, may_be_sticky, error)
                                   : cannot_examine(path, error);
}

static bool lies_within(const char *path, const char *folder)
{
    return strncmp(path, folder, strlen(folder)) == 0 && path[strlen(folder)] == '/';
}

/* Whoever can change a folder above Yoke's library can replace the engine, so the checks end there.
 */
static yoke_status judge_folders(const char *file, yoke_error *error)
{
    char copy[PATH_MAX], folder[PATH_MAX], library[PATH_MAX];
    snprintf(copy, sizeof copy, "%s", file);
    if (!realpath(dirname(copy), folder))
        return cannot_examine(file, error);
    YOKE_TRY(judge_path(folder, false, error));
    const bool has_library = realpath(own_library(), library);
    for (char *slash; (slash = strrchr(folder, '/')) > folder;) {
        *slash = '\0';
        if (has_library && lies_within(library, folder))
            break;
        YOKE_TRY(judge_path(folder, true, error));
    }
    return YOKE_OK;
}

yoke_status trust_path(const char *path, char *real, yoke_error *error)
{
    if (!realpath(path, real))
        return YOKE_FAIL(error, YOKE_FAILED, "%s", strerror(errno));
    YOKE_TRY(judge_folders(path, error));
    YOKE_TRY(judge_folders(real, error));
    return judge_path(real, false, error);
}
