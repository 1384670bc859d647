/* How the ranks on one node share its cores and its cards. */
#ifndef CORE_DEVICES_NODE_H
#define CORE_DEVICES_NODE_H

#include <sched.h>

#include "yoke_settings.h"

/* What a rank tells the others on its node. */
struct tenant {
    cpu_set_t processors; /* its affinity mask; empty if unknown */
    uint64_t view;        /* ranks with the same one count the same cards */
    uint64_t plugins;     /* a bit, by the name's hash, for each whose device it leaves to us */
};

/* Zeroed, a rank has it to itself. */
struct node {
    const struct tenant *tenants;
    int count, own;
};

/* `devices` is the group of that name in the settings, or NULL. */
struct tenant tenant_describe(const yoke_setting *devices);

/* The hardware threads of one core count once. */
int count_cores(const cpu_set_t *processors);

/* The part of this rank's processors that falls to it, each being split among all who may use it.
 */
double node_core_share(const struct node *node);

/* Whether this rank is bound to one core, while there are enough to give every rank twice as many.
 */
bool node_idles_cores(const struct node *node);

/* A plugin's devices are dealt round the ranks that want them. This rank's are first, first + step
 * and so on. */
struct deal {
    int first, step;
};

/* `plugin` is a name or a path, and `count` is above 0. */
struct deal node_deal(const struct node *node, const char *plugin, int count);

#endif
