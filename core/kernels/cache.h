/* Compiled kernels or measured costs on disk. Entries are checksummed and appear by renaming, so
 * any number of processes can share the folder without locks, and a damaged entry is just a miss.
 * So is one that anyone else could have written. */
#ifndef CORE_KERNELS_CACHE_H
#define CORE_KERNELS_CACHE_H

#include <stdbool.h>
#include <stdint.h>

#include "core/base/file.h"

struct cache_key {
    unsigned char bytes[16];
};

struct cache {
    const char *kind;      /* a short word, which names the folder and ends the files' names */
    char folder[PATH_MAX]; /* empty if the environment names none */
    int64_t limit;
};

void cache_init(struct cache *cache, const char *kind);

/* The key of the bytes, within the context that `base` stands for. */
struct cache_key cache_key_extend(struct cache_key base, const void *bytes, size_t size);
/* NULL counts as empty. */
struct cache_key cache_key_extend_text(struct cache_key base, const char *text);

bool cache_read(const struct cache *cache, struct cache_key key, struct contents *binary);
yoke_status cache_write(const struct cache *cache, struct cache_key key,
                        const struct contents *binary, yoke_error *error);

/* Removes the least recently used entries until the rest fit the limit. */
void cache_trim(const struct cache *cache);

#endif
