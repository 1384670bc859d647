#include "core/data/area.h"

#include <xxhash.h>

#include "core/data/set.h"

enum {
    MANY_AREAS = 4096,
    MANY_BYTES = 16 << 20,
    MANY_BITMAPS = 64 /* take as much as one field of doubles */
};

enum operation {
    ADD,
    REMOVE,
    CLIP
};

/* What an operation with the area that holds this made of another. */
struct outcome {
    enum operation operation;
    const struct area *operand, *result;
    struct outcome *next;
};

const struct area area_all = {0};

static int64_t word_count(const struct set *set)
{
    return (set->size + 63) / 64;
}

void area_mark(uint64_t *bits, int64_t start, int64_t end)
{
    while (start < end) {
        const int64_t room = 64 - start % 64, length = end - start < room ? end - start : room;
        bits[start / 64] |= UINT64_MAX >> (64 - length) << start % 64;
        start += length;
    }
}

static const struct area *find_equal(const struct areas *areas, const struct area *wanted)
{
    const struct area *area = areas->first;
    while (area && (area->set != wanted->set || area->hash != wanted->hash ||
                    memcmp(area->bits, wanted->bits, 8 * word_count(area->set)) != 0))
        area = area->next;
    return area;
}

/* Takes over the bitmap. */
static yoke_status intern(struct areas *areas, const struct set *set, uint64_t *bits,
                          const struct area **area)
{
    const int64_t bytes = 8 * word_count(set);
    struct area made = {.set = set, .bits = bits, .hash = XXH3_64bits(bits, bytes)}, *added;
    for (int64_t word = 0; word < word_count(set); word++)
        made.count += __builtin_popcountll(bits[word]);
    const struct area *known = made.count == set->size ? AREA_ALL : find_equal(areas, &made);
    if (known || made.count == 0) {
        *area = made.count ? known : AREA_NONE;
        free(bits);
        return YOKE_OK;
    }
    if (ALLOCATE(added, 1, areas->error) != YOKE_OK) {
        free(bits);
        return YOKE_NO_MEMORY;
    }
    *added = made;
    added->next = areas->first;
    *area = areas->first = added;
    areas->count++;
    areas->bytes += bytes;
    areas->largest = bytes > areas->largest ? bytes : areas->largest;
    return YOKE_OK;
}

yoke_status area_make(struct areas *areas, const struct set *set,
                      void (*mark)(uint64_t *bits, const void *context), const void *context,
                      const struct area **area)
{
    uint64_t *bits;
    YOKE_TRY(ALLOCATE(bits, word_count(set), areas->error));
    mark(bits, context);
    return intern(areas, set, bits, area);
}

struct operands {
    enum operation operation;
    const struct area *left, *right;
};

static void mark_result(uint64_t *bits, const void *context)
{
    const struct operands *given = context;
    const struct set *set = given->right->set;
    if (given->left == AREA_ALL)
        area_mark(bits, 0, set->size);
    else
        memcpy(bits, given->left->bits, 8 * word_count(set));
    for (int64_t word = 0; word < word_count(set); word++) {
        const uint64_t right = given->right->bits[word];
        bits[word] = given->operation == ADD    ? bits[word] | right
                     : given->operation == CLIP ? bits[word] & right
                                                : bits[word] & ~right;
    }
}

/* `other` has a bitmap. */
static yoke_status operate(struct areas *areas, enum operation operation, const struct area **area,
                           const struct area *other)
{
    struct outcome *outcome = other->outcomes, made = {operation, *area, NULL, other->outcomes};
    while (outcome && (outcome->operation != operation || outcome->operand != *area))
        outcome = outcome->next;
    if (!outcome) {
        YOKE_TRY(area_make(areas, other->set, mark_result,
                           &(struct operands){operation, *area, other}, &made.result));
        YOKE_TRY(ALLOCATE(outcome, 1, areas->error));
        *outcome = made;
        ((struct area *)other)->outcomes = outcome;
        areas->bytes += (int64_t)sizeof *outcome;
    }
    *area = outcome->result;
    return YOKE_OK;
}

yoke_status area_add(struct areas *areas, const struct area **area, const struct area *other)
{
    if (*area == AREA_NONE || other == AREA_ALL)
        *area = other;
    if (*area == other || *area == AREA_ALL || other == AREA_NONE)
        return YOKE_OK;
    return operate(areas, ADD, area, other);
}

yoke_status area_remove(struct areas *areas, const struct area **area, const struct area *other)
{
    if (*area == other || other == AREA_ALL)
        *area = AREA_NONE;
    if (*area == AREA_NONE || other == AREA_NONE)
        return YOKE_OK;
    return operate(areas, REMOVE, area, other);
}

yoke_status area_clip(struct areas *areas, const struct area **area, const struct area *other)
{
    if (*area == AREA_ALL || other == AREA_NONE)
        *area = other;
    if (*area == other || *area == AREA_NONE || other == AREA_ALL)
        return YOKE_OK;
    return operate(areas, CLIP, area, other);
}

int64_t area_count(const struct area *area, const struct set *set)
{
    return area == AREA_ALL ? set->size : area == AREA_NONE ? 0 : area->count;
}

/* The first place in [start, end) whose bit differs from those of `skipped`, or else `end`. */
static int64_t skip(const uint64_t *bits, int64_t start, int64_t end, uint64_t skipped)
{
    for (; start < end; start += 64 - start % 64) {
        const uint64_t others = (bits[start / 64] ^ skipped) >> start % 64;
        if (others) {
            start += __builtin_ctzll(others);
            break;
        }
    }
    return start < end ? start : end;
}

bool area_next_run(const struct area *area, const struct set *set, struct run *run)
{
    run->start = area == AREA_ALL ? run->end : skip(area->bits, run->end, set->size, 0);
    if (run->start == set->size)
        return false;
    const int64_t row = set->space.shape[2], row_end = run->start - run->start % row + row;
    run->end = area == AREA_ALL ? row_end : skip(area->bits, run->start, row_end, UINT64_MAX);
    return true;
}

static yoke_region bounding_box(const struct area *area)
{
    const yoke_space *space = &area->set->space;
    int64_t least[3] = {INT64_MAX, INT64_MAX, INT64_MAX}, end[3] = {0}, at[3];
    for (struct run run = {0}; area_next_run(area, area->set, &run);) {
        set_coordinates(area->set, run.start, at);
        for (int axis = 0; axis < 3; axis++) {
            const int64_t after = at[axis] + (axis == 2 ? run.end - run.start : 1);
            least[axis] = at[axis] < least[axis] ? at[axis] : least[axis];
            end[axis] = after > end[axis] ? after : end[axis];
        }
    }
    return (yoke_region){.first = yoke_position(space, least),
                         .count = {end[0] - least[0], end[1] - least[1], end[2] - least[2]},
                         .stride = {space->stride[0], space->stride[1], 1}};
}

static yoke_status find_region(struct areas *areas, struct area *area)
{
    const yoke_region box = bounding_box(area);
    if (yoke_volume(box.count) == area->count) {
        area->region = box;
        return YOKE_OK;
    }
    int64_t *list, at[3];
    YOKE_TRY(ALLOCATE(list, area->count, areas->error));
    area->region = (yoke_region){.count = {1, 1, area->count}, .list = list};
    areas->bytes += 8 * area->count;
    for (struct run run = {0}; area_next_run(area, area->set, &run);) {
        set_coordinates(area->set, run.start, at);
        for (int64_t i = 0; i < run.end - run.start; i++)
            *list++ = yoke_position(&area->set->space, at) + i;
    }
    return YOKE_OK;
}

yoke_status area_region(struct areas *areas, const struct area *area, const struct set *set,
                        yoke_region *region)
{
    if (area != AREA_ALL && area->region.count[0] == 0)
        YOKE_TRY(find_region(areas, (struct area *)area));
    *region = area == AREA_ALL ? set_region(set) : area->region;
    return YOKE_OK;
}

bool areas_are_many(const struct areas *areas)
{
    return areas->count > MANY_AREAS + 2 * areas->count_spared ||
           areas->bytes > MANY_BYTES + 2 * (MANY_BITMAPS * areas->largest + areas->bytes_spared);
}

void area_spare(const struct area *area)
{
    if (area != AREA_ALL && area != AREA_NONE)
        ((struct area *)area)->is_spared = true;
}

static void forget_derived(struct area *area)
{
    for (struct outcome *next; area->outcomes; area->outcomes = next) {
        next = area->outcomes->next;
        free(area->outcomes);
    }
    free((void *)area->region.list);
    area->region = (yoke_region){0};
}

void areas_sweep(struct areas *areas)
{
    areas->sweeps++;
    areas->count = areas->bytes = 0;
    for (struct area **link = &areas->first, *area; (area = *link);) {
        forget_derived(area);
        if (area->is_spared) {
            area->is_spared = false;
            areas->count++;
            areas->bytes += 8 * word_count(area->set);
            link = &area->next;
        } else {
            *link = area->next;
            free(area->bits);
            free(area);
        }
    }
    areas->count_spared = areas->count;
    areas->bytes_spared = areas->bytes;
}
