#include <dlfcn.h>
#include <limits.h>
#include <sys/stat.h>
#include <sys/xattr.h>

#include "plugins/sim/sim.h"

/* The engine has judged this plugin's own file and its folders. So a plain file beside it is safe
 * if nobody else could have written it. One that is missing is the loader's to complain of. */
static bool is_as_safe(const char *path, const char *own_path)
{
    struct stat facts, own;
    if (lstat(path, &facts) != 0)
        return true;
    if (stat(own_path, &own) != 0 || !S_ISREG(facts.st_mode) || facts.st_mode & S_IWOTH ||
        (facts.st_uid != own.st_uid && facts.st_uid != 0))
        return false;
    return !(facts.st_mode & S_IWGRP) || (own.st_mode & S_IWGRP && facts.st_gid == own.st_gid &&
                                          getxattr(path, "system.posix_acl_access", NULL, 0) <= 0);
}

yoke_status sim_find_cpu(yoke_device *device, yoke_error *error)
{
    Dl_info self = {0};
    char path[PATH_MAX];
    dladdr(sim_keys, &self);
    const char *slash = strrchr(self.dli_fname, '/');
    snprintf(path, sizeof path, "%.*scpu.so", slash ? (int)(slash + 1 - self.dli_fname) : 0,
             self.dli_fname);
    if (!is_as_safe(path, self.dli_fname))
        return YOKE_FAIL(error, YOKE_INVALID,
                         "it needs %s, where others could plant code; make that a plain file with "
                         "the owner and the permissions of %s",
                         path, self.dli_fname);
    device->library = dlopen(path, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
    void *entry = device->library ? dlsym(device->library, "yoke_plugin_entry") : NULL;
    if (!entry)
        return YOKE_FAIL(error, YOKE_FAILED, "it needs the cpu plugin beside it: %s", dlerror());
    device->cpu = ((const yoke_plugin *(*)(void))entry)();
    return YOKE_OK;
}
