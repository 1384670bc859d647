/* Finds the fastest way to tile a chain by trying a few on the program's own steps. Running untiled
 * is one of them. */
#ifndef CORE_TILES_TUNER_H
#define CORE_TILES_TUNER_H

#include "core/kernels/cache.h"
#include "yoke_plugin.h"

enum {
    TILINGS = 8
};

struct tiling {
    int depth;    /* large launches in a chain, at least */
    double bytes; /* of cache for each worker; 0 if they run untiled */
};

/* Zeroed, it has tried nothing. */
struct tuner {
    struct trial {
        double pace; /* its best, in seconds a byte */
        int64_t runs;
    } trials[TILINGS];
};

/* The number of the tiling to use next. */
int tuner_choose(const struct tuner *tuner);
bool tuner_is_settled(const struct tuner *tuner);
void tuner_learn(struct tuner *tuner, int number, double pace);

struct tiling tiling_on(const yoke_device_info *device, int number);

/* A missing or damaged entry leaves it as it is. */
void tuner_recall(struct tuner *tuner, const struct cache *cache, struct cache_key key);
yoke_status tuner_save(const struct tuner *tuner, const struct cache *cache, struct cache_key key,
                       yoke_error *error);

#endif
