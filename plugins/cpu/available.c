/* How much memory the system, a container or a batch job will really let us touch. */
#include <limits.h>
#include <math.h>
#include <omp.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "plugins/cpu/cpu.h"

/* Asking reads a dozen files, and a planner asks for every loop. */
#define ANSWER_LASTS 0.02 /* seconds */

/* The number after the first line that starts with `key`. Unknown is `otherwise`. */
static int64_t read_number(const char *folder, const char *name, const char *key, int64_t otherwise)
{
    char line[PATH_MAX + 64], *end;
    snprintf(line, sizeof line, "%s/%s", folder, name);
    FILE *file = fopen(line, "re");
    if (!file)
        return otherwise;
    while (fgets(line, sizeof line, file))
        if (strncmp(line, key, strlen(key)) == 0) {
            const int64_t number = strtoll(line + strlen(key), &end, 10);
            otherwise = end > line + strlen(key) ? number : otherwise;
            break;
        }
    fclose(file);
    return otherwise;
}

static int64_t least(int64_t a, int64_t b)
{
    return a < b ? a : b;
}

/* Each control group from ours up to the root may set a limit. Cached files don't count as used. */
static int64_t left_in_groups(const char *root, const char *group, const char *limit,
                              const char *used)
{
    char folder[PATH_MAX];
    int64_t left = INT64_MAX;
    snprintf(folder, sizeof folder, "%s%.*s/", root, (int)strcspn(group, "\n"), group);
    for (char *slash; (slash = strrchr(folder + strlen(root), '/'));) {
        *slash = '\0';
        left = least(left, read_number(folder, limit, "", INT64_MAX) -
                               read_number(folder, "memory.stat", used, 0));
    }
    return left;
}

static int64_t left_in_control_groups(void)
{
    char line[PATH_MAX];
    int64_t left = INT64_MAX;
    FILE *groups = fopen("/proc/self/cgroup", "re");
    while (groups && fgets(line, sizeof line, groups)) {
        const char *version_1 = strstr(line, ":memory:");
        if (version_1)
            left =
                least(left, left_in_groups("/sys/fs/cgroup/memory", version_1 + strlen(":memory:"),
                                           "memory.limit_in_bytes", "total_rss "));
        else if (strncmp(line, "0::", 3) == 0)
            left = least(left, left_in_groups("/sys/fs/cgroup", line + 3, "memory.max", "anon "));
    }
    if (groups)
        fclose(groups);
    return left;
}

double cpu_address_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur <= INT64_MAX ? (double)limit.rlim_cur
                                                                            : INFINITY;
}

static int64_t left_in_address_space(void)
{
    const double limit = cpu_address_limit();
    return limit < 0x1p63
               ? (int64_t)limit - 1024 * read_number("/proc/self", "status", "VmSize:", 0)
               : INT64_MAX;
}

static int64_t ask_system(void)
{
    const int64_t kibibytes = read_number("/proc", "meminfo", "MemAvailable:", INT64_MAX / 4096) +
                              read_number("/proc", "meminfo", "SwapFree:", 0);
    const int64_t left =
        least(1024 * kibibytes, least(left_in_control_groups(), left_in_address_space()));
    return left > 0 ? left : 0;
}

int64_t cpu_available(yoke_device *device)
{
    const double now = omp_get_wtime();
    if (now >= device->available_until) {
        device->available = ask_system();
        device->available_until = now + ANSWER_LASTS;
    }
    return device->available;
}
