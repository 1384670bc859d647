#include <dlfcn.h>
#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#include "plugins/kit/internal.h"
#include "yoke_toolchain.h"

int yoke_kit_memory_file(const char *name, const void *bytes, size_t size)
{
    const int file = memfd_create(name, MFD_CLOEXEC);
    /* Only the write after a short one tells the cause. */
    for (size_t done = 0; file >= 0 && done < size;) {
        const ssize_t written = pwrite(file, (const char *)bytes + done, size - done, (off_t)done);
        if (written < 0) {
            close(file);
            return -1;
        }
        done += written;
    }
    return file;
}

/* Not by way of /proc/self, which a debugger would take for itself. */
static void name_file(yoke_library *library)
{
    char process[16] = "self";
    const ssize_t length = readlink("/proc/self", process, sizeof process - 1);
    if (length > 0)
        process[length] = '\0';
    snprintf(library->path, sizeof library->path, "/proc/%s/fd/%d", process, library->file);
}

/* The loader knows a library by its path, so the file stays open to keep that path its own. */
yoke_status yoke_kit_load(yoke_library *library, const void *binary, size_t size, const char *entry,
                          yoke_error *error)
{
    library->file = yoke_kit_memory_file("yoke-kernel", binary, size);
    if (library->file < 0)
        return YOKE_FAIL(error, YOKE_FAILED, "cannot load the kernel: %s", strerror(errno));
    name_file(library);
    library->handle = dlopen(library->path, RTLD_NOW | RTLD_LOCAL);
    library->entry = library->handle ? (void (*)(void))dlsym(library->handle, entry) : NULL;
    if (library->entry)
        return YOKE_OK;
    yoke_error_set(error, "cannot load the kernel: %s", dlerror());
    yoke_kit_unload(library);
    return YOKE_FAILED;
}

void yoke_kit_unload(const yoke_library *library)
{
    if (library->handle)
        dlclose(library->handle);
    close(library->file);
}
