/* Subsets of a set, as bitmaps over its places: the positions, less a grid's padding. Equal areas
 * are one object and remember their unions and differences, so a program that repeats itself does
 * the work once. */
#ifndef CORE_DATA_AREA_H
#define CORE_DATA_AREA_H

#include "yoke_plugin.h"

struct set;

/* A word of the bitmap, repeated up to the word `end`. So a small part of a large set is small, and
 * so is all the rest. */
struct stretch {
    uint64_t bits;
    int64_t end;
};

struct area {
    const struct set *set;
    int64_t count;
    struct stretch *stretches;
    int64_t stretch_count;
    uint64_t hash;
    yoke_region region; /* its counts are 0 until it is asked for */
    struct outcome *outcomes;
    bool is_spared;
    struct area *next; /* in its bucket */
};

/* These two stand for any set's, and have no bitmap. */
extern const struct area area_all;
#define AREA_ALL (&area_all)
#define AREA_NONE ((const struct area *)NULL)

enum {
    AREA_BUCKETS = 1024
};

struct areas {
    struct area *buckets[AREA_BUCKETS];
    int64_t sweeps; /* an area that was not spared lasts until this changes */
    int64_t bytes, largest, bytes_spared;
    yoke_error *error;
};

/* `mark` sets bits with area_mark. */
yoke_status area_make(struct areas *areas, const struct set *set,
                      void (*mark)(uint64_t *bits, const void *context), const void *context,
                      const struct area **area);
void area_mark(uint64_t *bits, int64_t start, int64_t end);

/* Each replaces `*area` by the result, and leaves it alone on failure. */
yoke_status area_add(struct areas *areas, const struct area **area, const struct area *other);
yoke_status area_remove(struct areas *areas, const struct area **area, const struct area *other);
yoke_status area_clip(struct areas *areas, const struct area **area, const struct area *other);

int64_t area_count(const struct area *area, const struct set *set);

void areas_count_bytes(struct areas *areas, int64_t bytes);

/* Whether the areas take enough memory to be worth a sweep. */
bool areas_are_many(const struct areas *areas);
void area_spare(const struct area *area);
void areas_sweep(struct areas *areas);

#endif
