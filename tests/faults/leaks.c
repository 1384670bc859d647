#include "tests/faults/leaks.h"

#include <dirent.h>
#include <dlfcn.h>
#include <hdf5.h>
#include <sys/stat.h>

/* MPI opens sockets as it needs them. */
static int count_files(void)
{
    DIR *folder = opendir("/proc/self/fd");
    struct stat facts;
    int count = 0;
    for (const struct dirent *entry; (entry = readdir(folder));)
        count += fstatat(dirfd(folder), entry->d_name, &facts, 0) == 0 && !S_ISSOCK(facts.st_mode);
    closedir(folder);
    return count;
}

struct holdings holdings_now(void)
{
    size_t (*count_bytes)(void) = dlsym(RTLD_DEFAULT, "__sanitizer_get_current_allocated_bytes");
    return (struct holdings){count_bytes ? count_bytes() : 0, count_files(),
                             H5Fget_obj_count(H5F_OBJ_ALL, H5F_OBJ_ALL)};
}

/* LeakSanitizer takes longer than a run, so it is asked only if there are more bytes than before.
 */
const char *leaks_since(struct holdings before)
{
    const struct holdings now = holdings_now();
    int (*find_leaks)(void) = dlsym(RTLD_DEFAULT, "__lsan_do_recoverable_leak_check");
    if (now.files > before.files)
        return "a file was left open";
    if (now.hdf5_objects > before.hdf5_objects)
        return "an HDF5 object was left open";
    return now.bytes > before.bytes && find_leaks() ? "memory has leaked" : NULL;
}
