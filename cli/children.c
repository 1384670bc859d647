#include "cli/children.h"

#include <dirent.h>
#include <fcntl.h>
#include <signal.h>
#include <unistd.h>

/* Linux lists them by the thread that started them, each with a space after it. */
static void kill_those_of(int threads, const char *thread)
{
    const int folder = openat(threads, thread, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (folder < 0)
        return;
    const int list = openat(folder, "children", O_RDONLY | O_CLOEXEC);
    close(folder);
    if (list < 0)
        return;
    pid_t child = 0;
    for (char next; read(list, &next, 1) == 1; child = next == ' ' ? 0 : 10 * child + (next - '0'))
        if (next == ' ' && child > 1)
            kill(-child, SIGKILL);
    close(list);
}

/* Not readdir, which allocates. */
void children_kill(void)
{
    _Alignas(struct dirent64) char entries[2048];
    const int threads = open("/proc/self/task", O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (threads < 0)
        return;
    for (ssize_t size; (size = getdents64(threads, entries, sizeof entries)) > 0;)
        for (const char *at = entries; at < entries + size;) {
            const struct dirent64 *entry = (const void *)at;
            kill_those_of(threads, entry->d_name);
            at += entry->d_reclen;
        }
    close(threads);
}
