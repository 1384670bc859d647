/* Lets the processes of a node tell which kernels another is compiling. A claim is a lock on a byte
 * of an empty file in the node's own memory, so it needs nothing of the cache's file system, and
 * ends with its process. Where there can be no claims, each process compiles what it lacks. */
#ifndef CORE_KERNELS_CLAIMS_H
#define CORE_KERNELS_CLAIMS_H

#include "core/kernels/cache.h"

struct claims {
    int file; /* -1 if there can be none */
    const struct cache *cache;
};

#define NO_CLAIMS ((struct claims){.file = -1})

struct claims claims_open(const struct cache *cache);

/* Gives up all that were taken. */
void claims_close(struct claims claims);

/* False if another has it. */
bool claim_take(struct claims claims, struct cache_key key);

/* Returns when no other has it, or after a minute: a process that was stopped keeps its claims. */
void claim_await(struct claims claims, struct cache_key key, double since);

#endif
