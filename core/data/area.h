/* Subsets of a set, as bitmaps over its places: the positions, less a grid's padding. Equal areas
 * are one object and remember their unions and differences, so a program that repeats itself does
 * the work once. */
#ifndef CORE_DATA_AREA_H
#define CORE_DATA_AREA_H

#include "yoke_plugin.h"

struct set;

struct area {
    const struct set *set;
    int64_t count;
    uint64_t *bits, hash;
    yoke_region region; /* its counts are 0 until it is asked for */
    struct outcome *outcomes;
    bool is_spared;
    struct area *next;
};

/* These two stand for any set's, and have no bitmap. */
extern const struct area area_all;
#define AREA_ALL (&area_all)
#define AREA_NONE ((const struct area *)NULL)

struct areas {
    struct area *first;
    int64_t sweeps; /* an area that was not spared lasts until this changes */
    int64_t count, bytes, largest;
    int64_t count_spared, bytes_spared;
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

struct run {
    int64_t start, end;
};

/* Moves on to the next run of places in one row. Start with zeros. */
bool area_next_run(const struct area *area, const struct set *set, struct run *run);

/* Its positions in ascending order: a box if it is one, or else a list. It must not be empty. */
yoke_status area_region(struct areas *areas, const struct area *area, const struct set *set,
                        yoke_region *region);

/* Whether the areas take enough memory to be worth a sweep. */
bool areas_are_many(const struct areas *areas);
void area_spare(const struct area *area);
void areas_sweep(struct areas *areas);

#endif
