#include "core/devices/node.h"

#include <fnmatch.h>
#include <stdlib.h>
#include <unistd.h>
#include <xxhash.h>

/* Two names with one bit only make a rank count a rival that is none. */
static uint64_t plugin_bit(const char *plugin)
{
    const char *slash = strrchr(plugin, '/'), *name = slash ? slash + 1 : plugin;
    return (uint64_t)1 << XXH3_64bits(name, strcspn(name, ".")) % 64;
}

static uint64_t plugins_without_index(const yoke_setting *devices)
{
    uint64_t plugins = 0;
    for (const yoke_setting *device = devices->first; device; device = device->next) {
        const yoke_setting *plugin = yoke_setting_member(device, "plugin");
        if (!yoke_setting_member(device, "index"))
            plugins |= plugin_bit(plugin && plugin->text ? plugin->text : device->name);
    }
    return plugins;
}

/* Each vendor has such a variable, with which a launcher may give a rank cards of its own. */
static uint64_t hash_visible_devices(void)
{
    uint64_t hash = 0;
    for (char **variable = environ; variable && *variable; variable++)
        if (fnmatch("+([A-Z])_VISIBLE_DEVICES=*", *variable, FNM_EXTMATCH) == 0)
            hash += XXH3_64bits(*variable, strlen(*variable));
    return hash;
}

struct tenant tenant_describe(const yoke_setting *devices)
{
    struct tenant tenant = {.view = hash_visible_devices(),
                            .plugins = devices ? plugins_without_index(devices) : UINT64_MAX};
    sched_getaffinity(0, sizeof tenant.processors, &tenant.processors);
    return tenant;
}

static int users_of(const struct node *node, int processor)
{
    int users = 0;
    for (int i = 0; i < node->count; i++)
        users += CPU_ISSET(processor, &node->tenants[i].processors) != 0;
    return users;
}

double node_core_share(const struct node *node)
{
    if (node->count < 2)
        return 1;
    const cpu_set_t *own = &node->tenants[node->own].processors;
    double processors = 0;
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, own))
            processors += 1.0 / users_of(node, processor);
    return processors > 0 ? processors / CPU_COUNT(own) : 1.0 / node->count;
}

/* A core goes by its first hardware thread. */
static int core_of(int processor)
{
    char path[96];
    int core = processor;
    snprintf(path, sizeof path, "/sys/devices/system/cpu/cpu%d/topology/thread_siblings_list",
             processor);
    FILE *siblings = fopen(path, "re");
    if (!siblings)
        return processor;
    if (fscanf(siblings, "%d", &core) != 1 || core < 0 || core >= CPU_SETSIZE)
        core = processor;
    fclose(siblings);
    return core;
}

int count_cores(const cpu_set_t *processors)
{
    cpu_set_t cores = {0};
    for (int processor = 0; processor < CPU_SETSIZE; processor++)
        if (CPU_ISSET(processor, processors))
            CPU_SET(core_of(processor), &cores);
    return CPU_COUNT(&cores);
}

/* Those of the job or the container: a thread that asks for all is given just these. */
static cpu_set_t permitted_processors(const cpu_set_t *own)
{
    cpu_set_t all;
    memset(&all, 0xff, sizeof all);
    if (sched_setaffinity(0, sizeof all, &all) != 0 || sched_getaffinity(0, sizeof all, &all) != 0)
        all = *own;
    sched_setaffinity(0, sizeof *own, own);
    return all;
}

bool node_idles_cores(const struct node *node)
{
    const cpu_set_t *own = &node->tenants[node->own].processors;
    /* OpenMP's own binding narrows this thread's mask too, but not that of its other threads. */
    if (getenv("OMP_PROC_BIND") || getenv("OMP_PLACES") || count_cores(own) != 1)
        return false;
    cpu_set_t taken = {0};
    for (int i = 0; i < node->count; i++)
        CPU_OR(&taken, &taken, &node->tenants[i].processors);
    const cpu_set_t permitted = permitted_processors(own);
    return count_cores(&permitted) >= 2 * count_cores(&taken);
}

struct deal node_deal(const struct node *node, const char *plugin, int count)
{
    int before = 0, rivals = 0;
    for (int i = 0; i < node->count; i++) {
        const struct tenant *other = &node->tenants[i];
        const bool is_rival = i != node->own && other->view == node->tenants[node->own].view &&
                              other->plugins & plugin_bit(plugin);
        rivals += is_rival;
        before += is_rival && i < node->own;
    }
    return (struct deal){before % count, rivals < count ? rivals + 1 : count};
}
