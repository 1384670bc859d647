#include "core/tiles/tuner.h"

#include <math.h>
#include <stdlib.h>

enum {
    FORMAT = 1, /* part of an entry's key; other tilings are another format */
    ROUNDS = 5
};

enum room {
    UNTILED,
    OWN_CACHE,
    BETWEEN, /* a few times the own cache, which still serves the nearest reuse */
    SHARED_CACHE
};

/* The likeliest come first, since a short run gets no further. */
static const struct {
    int depth;
    enum room room;
} tilings[TILINGS] = {{4, SHARED_CACHE}, {2, UNTILED}, {16, BETWEEN},  {8, SHARED_CACHE},
                      {8, BETWEEN},      {4, BETWEEN}, {8, OWN_CACHE}, {2, OWN_CACHE}};

/* How close to the best a tiling must have come to be tried once more. Noise only ever slows. */
static const double margins[ROUNDS] = {INFINITY, 1.6, 1.3, 1.2, 1.1};

struct tiling tiling_on(const yoke_device_info *device, int number)
{
    const double own = (double)device->worker_cache;
    const double shared = own + (double)device->shared_cache / device->workers / 2;
    const double bytes[] = {[OWN_CACHE] = 0.75 * own,
                            [BETWEEN] = fmin(3 * own, shared),
                            [SHARED_CACHE] = fmin(8 * own, shared)};
    return (struct tiling){tilings[number].depth, bytes[tilings[number].room]};
}

static int fastest(const struct tuner *tuner)
{
    int best = 0;
    for (int i = 1; i < TILINGS; i++)
        if (tuner->trials[i].runs > 0 && tuner->trials[i].pace < tuner->trials[best].pace)
            best = i;
    return best;
}

/* TILINGS if none is left to try. */
static int next_trial(const struct tuner *tuner)
{
    const double best = tuner->trials[fastest(tuner)].pace;
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < TILINGS; i++)
            if (tuner->trials[i].runs == round &&
                (round == 0 || tuner->trials[i].pace <= margins[round] * best))
                return i;
    return TILINGS;
}

bool tuner_is_settled(const struct tuner *tuner)
{
    return next_trial(tuner) == TILINGS;
}

int tuner_choose(const struct tuner *tuner)
{
    return tuner_is_settled(tuner) ? fastest(tuner) : next_trial(tuner);
}

void tuner_learn(struct tuner *tuner, int number, double pace)
{
    struct trial *trial = &tuner->trials[number];
    trial->pace = trial->runs++ > 0 ? fmin(trial->pace, pace) : pace;
}

static struct cache_key key_of_entry(struct cache_key key)
{
    return cache_key_extend(key, &(int){FORMAT}, sizeof(int));
}

void tuner_recall(struct tuner *tuner, const struct cache *cache, struct cache_key key)
{
    struct contents entry = {0};
    if (cache_read(cache, key_of_entry(key), &entry) && entry.size == sizeof *tuner)
        memcpy(tuner, entry.bytes, sizeof *tuner);
    free(entry.bytes);
}

yoke_status tuner_save(const struct tuner *tuner, const struct cache *cache, struct cache_key key,
                       yoke_error *error)
{
    return cache_write(cache, key_of_entry(key), &(struct contents){(char *)tuner, sizeof *tuner},
                       error);
}
