#include "core/spread/halo.h"

#include "core/data/area_runs.h"
#include "core/data/share.h"
#include "core/spread/strips.h"

static void mark_spans(uint64_t *bits, const void *context)
{
    const struct spans *spans = context;
    for (int64_t i = 0; i < spans->count; i++)
        area_mark(bits, spans->items[i].first, spans->items[i].first + spans->items[i].count);
}

static void mark_need(uint64_t *bits, const void *need)
{
    mark_spans(bits, ((const struct need *)need)->context);
}

struct need halo_need(const struct halo_side *side, struct store *store)
{
    return (struct need){
        .store = store, .reads = true, .writes = true, .mark = mark_need, .context = &side->places};
}

/* Its list, if it has one, is the caller's, since areas come and go. */
static yoke_status region_of(struct memory *memory, const struct set *set,
                             const struct spans *places, yoke_region *region)
{
    const struct area *area;
    yoke_region found;
    int64_t *list = NULL;
    if (places->count == 0)
        return YOKE_OK;
    YOKE_TRY(area_make(&memory->areas, set, mark_spans, places, &area));
    YOKE_TRY(area_region(&memory->areas, area, set, &found));
    if (found.list)
        YOKE_TRY(ALLOCATE(list, found.count[2], memory->error));
    *region = found;
    region->list = list ? memcpy(list, found.list, found.count[2] * sizeof *list) : NULL;
    return YOKE_OK;
}

/* A segment is the strips of one rank and one image, which ascend on both sides. */
static yoke_status add_segments(struct memory *memory, const struct set *set,
                                const struct strip *strips, int64_t count, struct halo_side *side)
{
    yoke_status status = YOKE_OK;
    for (int64_t first = 0, end = 0; first < count && status == YOKE_OK; first = end) {
        struct spans places = {0};
        for (; end < count && status == YOKE_OK && strips[end].rank == strips[first].rank &&
               strips[end].image == strips[first].image;
             end++)
            status = spans_add(&places, strips[end].here, strips[end].count, memory->error);
        for (int64_t i = 0; i < places.count && status == YOKE_OK; i++)
            status = spans_add(&side->places, places.items[i].first, places.items[i].count,
                               memory->error);
        if (status == YOKE_OK)
            status = RESERVE(side->segments, side->capacity, side->count + 1, memory->error);
        if (status == YOKE_OK) {
            side->segments[side->count] = (struct segment){.rank = strips[first].rank};
            status = region_of(memory, set, &places, &side->segments[side->count++].region);
        }
        free(places.items);
    }
    return status;
}

static yoke_status build(struct memory *memory, const struct strips *strips, struct halo *halo)
{
    struct parcels asked;
    YOKE_TRY(add_segments(memory, halo->set, strips->items, strips->count, &halo->ghosts));
    yoke_status status = strips_tell_owners(memory->model->ranks, strips, &asked);
    if (status == YOKE_OK)
        status = add_segments(memory, halo->set, asked.records, asked.count, &halo->owned);
    parcels_free(&asked);
    return status;
}

static void free_side(struct halo_side *side)
{
    for (int64_t i = 0; i < side->count; i++)
        free((void *)side->segments[i].region.list);
    free(side->segments);
    free(side->places.items);
    free((void *)side->all.list);
}

static void halo_free(struct halo *halo)
{
    free_side(&halo->ghosts);
    free_side(&halo->owned);
    free(halo->slots);
    free(halo);
}

/* Whether each lies within the other, on all ranks. */
static yoke_status compare(struct memory *memory, const struct halo *a, const struct halo *b,
                           bool within[2])
{
    const struct area *areas[2], *rest;
    struct term beyond[2];
    YOKE_TRY(area_make(&memory->areas, a->set, mark_spans, &a->ghosts.places, &areas[0]));
    YOKE_TRY(area_make(&memory->areas, b->set, mark_spans, &b->ghosts.places, &areas[1]));
    for (int i = 0; i < 2; i++) {
        rest = areas[i];
        YOKE_TRY(area_remove(&memory->areas, &rest, areas[1 - i]));
        beyond[i] = (struct term){WHOLE_MAX, {rest != AREA_NONE}};
    }
    YOKE_TRY(ranks_reduce(memory->model->ranks, beyond, 2));
    within[0] = !beyond[0].whole;
    within[1] = !beyond[1].whole;
    return YOKE_OK;
}

/* Relates a new halo to the set's others, unless one is its equal. */
static yoke_status relate(struct memory *memory, struct halo *made, struct halo **equal)
{
    struct halo *const first = made->set->share->halos;
    uint64_t covering = 0;
    made->covers = made->bit = first ? first->bit << 1 : 1;
    for (struct halo *other = first; other && !*equal; other = other->next) {
        bool within[2] = {false};
        YOKE_TRY(compare(memory, made, other, within));
        *equal = within[0] && within[1] ? other : NULL;
        covering |= within[0] ? other->bit : 0;
        made->covers |= within[1] ? other->bit : 0;
    }
    for (struct halo *other = first; other && !*equal; other = other->next)
        other->covers |= other->bit & covering ? made->bit : 0;
    for (struct store *store = memory->model->stores; store && !*equal; store = store->next)
        if (store->set == made->set && store->holdings.fresh_halos & covering)
            store->holdings.fresh_halos |= made->bit;
    return YOKE_OK;
}

yoke_status halo_find(struct memory *memory, const struct need *need, struct halo **halo)
{
    struct set *set = need->store->set;
    const struct area *area;
    struct strips strips;
    struct halo *made;
    YOKE_TRY(area_make(&memory->areas, set, need->mark, need, &area));
    YOKE_TRY(ALLOCATE(made, 1, memory->error));
    made->set = set;
    *halo = NULL;
    yoke_status status = strips_of_ghosts(set, area, &strips, memory->error);
    if (status == YOKE_OK)
        status = build(memory, &strips, made);
    free(strips.items);
    if (status == YOKE_OK)
        status = relate(memory, made, halo);
    if (status != YOKE_OK || *halo) {
        halo_free(made);
        return status;
    }
    made->next = set->share->halos;
    *halo = set->share->halos = made;
    return YOKE_OK;
}

static int64_t slot_of(const yoke_region *all, int64_t position)
{
    int64_t low = 0, high = yoke_volume(all->count) - 1;
    while (low < high) {
        const int64_t middle = low + (high - low) / 2;
        if (region_position(all, middle) < position)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

yoke_status halo_provide_return(struct memory *memory, struct halo *halo)
{
    if (halo->slots)
        return YOKE_OK;
    YOKE_TRY(ALLOCATE(halo->slots, halo->owned.places.elements, memory->error));
    YOKE_TRY(region_of(memory, halo->set, &halo->ghosts.places, &halo->ghosts.all));
    YOKE_TRY(region_of(memory, halo->set, &halo->owned.places, &halo->owned.all));
    int64_t *slot = halo->slots;
    for (int64_t i = 0; i < halo->owned.count; i++) {
        const yoke_region *region = &halo->owned.segments[i].region;
        for (int64_t n = 0; n < yoke_volume(region->count); n++)
            *slot++ = slot_of(&halo->owned.all, region_position(region, n));
    }
    return YOKE_OK;
}

void halos_free(const struct set *set)
{
    while (set->share && set->share->halos) {
        struct halo *halo = set->share->halos;
        set->share->halos = halo->next;
        halo_free(halo);
    }
}
