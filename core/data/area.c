#include "core/data/area.h"

#include <xxhash.h>

#include "core/data/set.h"

enum {
    MANY_BYTES = 16 << 20,
    MANY_LARGE = 32 /* times the largest area or list */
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

void areas_count_bytes(struct areas *areas, int64_t bytes)
{
    areas->bytes += bytes;
    areas->largest = bytes > areas->largest ? bytes : areas->largest;
}

static int64_t stretch_bytes(const struct area *area)
{
    return area->stretch_count * (int64_t)sizeof *area->stretches;
}

/* An area that is being written, word after word. */
struct draft_area {
    struct area area;
    int64_t capacity;
    yoke_status status;
    yoke_error *error;
};

static void extend(struct draft_area *draft, uint64_t bits, int64_t end)
{
    struct area *area = &draft->area;
    struct stretch *last = area->stretch_count ? &area->stretches[area->stretch_count - 1] : NULL;
    area->count += __builtin_popcountll(bits) * (end - (last ? last->end : 0));
    if (last && last->bits == bits)
        last->end = end;
    else if (draft->status == YOKE_OK &&
             (draft->status = RESERVE(area->stretches, draft->capacity, area->stretch_count + 1,
                                      draft->error)) == YOKE_OK)
        area->stretches[area->stretch_count++] = (struct stretch){bits, end};
}

static bool are_equal(const struct area *a, const struct area *b)
{
    return a->set == b->set && a->hash == b->hash && a->stretch_count == b->stretch_count &&
           memcmp(a->stretches, b->stretches, stretch_bytes(a)) == 0;
}

/* Takes the stretches from `made` if there is no such area yet. */
static yoke_status find_or_add(struct areas *areas, struct area *made, const struct area **area)
{
    made->hash = XXH3_64bits(made->stretches, stretch_bytes(made));
    struct area **bucket = &areas->buckets[made->hash % AREA_BUCKETS], *found = *bucket;
    while (found && !are_equal(found, made))
        found = found->next;
    if (!found) {
        YOKE_TRY(ALLOCATE(found, 1, areas->error));
        *found = *made;
        found->next = *bucket;
        *bucket = found;
        made->stretches = NULL;
        areas_count_bytes(areas, (int64_t)sizeof *found + stretch_bytes(found));
    }
    *area = found;
    return YOKE_OK;
}

static yoke_status finish(struct areas *areas, struct draft_area *draft, const struct area **area)
{
    const int64_t count = draft->area.count;
    if (draft->status == YOKE_OK && (count == 0 || count == draft->area.set->size))
        *area = count ? AREA_ALL : AREA_NONE;
    else if (draft->status == YOKE_OK)
        draft->status = find_or_add(areas, &draft->area, area);
    free(draft->area.stretches);
    return draft->status;
}

yoke_status area_make(struct areas *areas, const struct set *set,
                      void (*mark)(uint64_t *bits, const void *context), const void *context,
                      const struct area **area)
{
    struct draft_area draft = {.area.set = set, .error = areas->error};
    const int64_t words = word_count(set);
    uint64_t *bits;
    YOKE_TRY(ALLOCATE(bits, words, areas->error));
    mark(bits, context);
    for (int64_t word = 0; word < words; word++)
        if (word + 1 == words || bits[word + 1] != bits[word])
            extend(&draft, bits[word], word + 1);
    free(bits);
    return finish(areas, &draft, area);
}

/* `right` has a bitmap. */
static yoke_status combine(struct areas *areas, enum operation operation, const struct area *left,
                           const struct area *right, const struct area **result)
{
    const struct set *set = right->set;
    const int64_t words = word_count(set);
    const struct stretch all[] = {{UINT64_MAX, set->size / 64},
                                  {~(UINT64_MAX << set->size % 64), words}};
    const struct stretch *a = left == AREA_ALL ? all + (set->size < 64) : left->stretches,
                         *b = right->stretches;
    struct draft_area draft = {.area.set = set, .error = areas->error};
    for (;;) {
        const int64_t end = a->end < b->end ? a->end : b->end;
        extend(&draft,
               operation == ADD ? a->bits | b->bits
                                : a->bits & (operation == CLIP ? b->bits : ~b->bits),
               end);
        if (end >= words)
            return finish(areas, &draft, result);
        a += a->end == end;
        b += b->end == end;
    }
}

/* `other` has a bitmap. */
static yoke_status operate(struct areas *areas, enum operation operation, const struct area **area,
                           const struct area *other)
{
    struct outcome **first = &((struct area *)other)->outcomes, **link = first;
    while (*link && ((*link)->operation != operation || (*link)->operand != *area))
        link = &(*link)->next;
    struct outcome *outcome = *link;
    if (outcome) {
        *link = outcome->next;
    } else {
        struct outcome made = {operation, *area, NULL, NULL};
        YOKE_TRY(combine(areas, operation, *area, other, &made.result));
        YOKE_TRY(ALLOCATE(outcome, 1, areas->error));
        *outcome = made;
        areas->bytes += (int64_t)sizeof *outcome;
    }
    /* The latest comes first, ahead of those that only a forecast has met. */
    outcome->next = *first;
    *first = outcome;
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

bool areas_are_many(const struct areas *areas)
{
    return areas->bytes > MANY_BYTES + MANY_LARGE * areas->largest + 2 * areas->bytes_spared;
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

static void sweep_bucket(struct areas *areas, struct area **link)
{
    for (struct area *area; (area = *link);) {
        forget_derived(area);
        if (area->is_spared) {
            area->is_spared = false;
            areas_count_bytes(areas, (int64_t)sizeof *area + stretch_bytes(area));
            link = &area->next;
        } else {
            *link = area->next;
            free(area->stretches);
            free(area);
        }
    }
}

void areas_sweep(struct areas *areas)
{
    areas->sweeps++;
    areas->bytes = areas->largest = 0;
    for (int bucket = 0; bucket < AREA_BUCKETS; bucket++)
        sweep_bucket(areas, &areas->buckets[bucket]);
    areas->bytes_spared = areas->bytes;
}
