#include "core/ranks/home.h"

#include "core/base/alloc.h"

static yoke_status append(struct spans *spans, struct span span, yoke_error *error)
{
    YOKE_TRY(RESERVE(spans->items, spans->capacity, spans->count + 1, error));
    spans->items[spans->count++] = span;
    spans->elements += span.count;
    return YOKE_OK;
}

yoke_status spans_add(struct spans *spans, int64_t first, int64_t count, yoke_error *error)
{
    struct span *last = spans->count ? &spans->items[spans->count - 1] : NULL;
    if (!last || last->first + last->count != first)
        return count > 0 ? append(spans, (struct span){first, count}, error) : YOKE_OK;
    last->count += count;
    spans->elements += count;
    return YOKE_OK;
}

/* The first ranks have one element more. */
static int64_t block_start(const struct ranks *ranks, int64_t total, int rank)
{
    const int64_t longer = total % ranks->size;
    return total / ranks->size * rank + (rank < longer ? rank : longer);
}

struct span home_block(const struct ranks *ranks, int64_t total)
{
    const int64_t first = block_start(ranks, total, ranks->rank);
    return (struct span){first, block_start(ranks, total, ranks->rank + 1) - first};
}

int home_rank(const struct ranks *ranks, int64_t total, int64_t element)
{
    const int64_t length = total / ranks->size, longer = total % ranks->size;
    return (int)(element < longer * (length + 1) ? element / (length + 1)
                                                 : (element - longer) / length);
}

static int home_of_span(const void *span, const void *context)
{
    const struct route *route = context;
    return home_rank(route->ranks, route->total, ((const struct span *)span)->first);
}

static yoke_status cut_at_homes(struct route *route, const struct spans *named)
{
    int last_home = 0;
    for (int64_t i = 0; i < named->count; i++)
        for (struct span left = named->items[i]; left.count > 0;) {
            const int home = home_of_span(&left, route);
            const int64_t room = block_start(route->ranks, route->total, home + 1) - left.first;
            const struct span piece = {left.first, left.count < room ? left.count : room};
            YOKE_TRY(append(&route->own, piece, route->ranks->error));
            route->own_counts[home] += piece.count;
            route->is_ascending &= home >= last_home;
            last_home = home;
            left = (struct span){left.first + piece.count, left.count - piece.count};
        }
    return YOKE_OK;
}

yoke_status route_make(struct ranks *ranks, int64_t total, const struct spans *named,
                       struct route *route)
{
    *route = (struct route){.ranks = ranks, .total = total, .is_ascending = true};
    YOKE_TRY(ALLOCATE(route->own_counts, ranks->size, ranks->error));
    YOKE_TRY(ALLOCATE(route->asked_counts, ranks->size, ranks->error));
    YOKE_TRY(cut_at_homes(route, named));
    const struct mail mail = {route->own.items, route->own.count, sizeof(struct span), home_of_span,
                              route};
    YOKE_TRY(trade(ranks, mail, &route->asked));
    const struct span *span = route->asked.records;
    for (int rank = 0; rank < ranks->size; rank++)
        for (int64_t i = 0; i < route->asked.counts[rank]; i++, span++) {
            route->asked_counts[rank] += span->count;
            route->asked_elements += span->count;
        }
    return YOKE_OK;
}

void route_free(struct route *route)
{
    free(route->own.items);
    free(route->own_counts);
    free(route->asked_counts);
    parcels_free(&route->asked);
    *route = (struct route){0};
}

struct passage {
    const struct route *route;
    size_t size;
    bool pulls;
    char *home, *values;
    struct parcels at_home, here; /* the values as they travel */
    int64_t *next;                /* in `here`, by home */
};

static void pass_at_home(const struct passage *passage)
{
    const struct route *route = passage->route;
    const struct span *spans = route->asked.records;
    const int64_t first = home_block(route->ranks, route->total).first;
    char *packed = passage->at_home.records;
    for (int64_t i = 0; i < route->asked.count; packed += spans[i++].count * passage->size) {
        char *own = passage->home + (spans[i].first - first) * passage->size;
        memcpy(passage->pulls ? packed : own, passage->pulls ? own : packed,
               spans[i].count * passage->size);
    }
}

static void pass_here(const struct passage *passage)
{
    const struct route *route = passage->route;
    const struct span *spans = route->own.items;
    char *own = passage->values;
    for (int rank = 1; rank < route->ranks->size; rank++)
        passage->next[rank] = passage->next[rank - 1] + route->own_counts[rank - 1];
    for (int64_t i = 0; i < route->own.count; own += spans[i++].count * passage->size) {
        int64_t *next = &passage->next[home_of_span(&spans[i], route)];
        char *packed = (char *)passage->here.records + *next * passage->size;
        memcpy(passage->pulls ? own : packed, passage->pulls ? packed : own,
               spans[i].count * passage->size);
        *next += spans[i].count;
    }
}

static yoke_status travel(struct passage *passage)
{
    const struct route *route = passage->route;
    struct ranks *ranks = route->ranks;
    passage->at_home.records = allocate(route->asked_elements, passage->size, ranks->error);
    passage->here.records = route->is_ascending
                                ? passage->values
                                : allocate(route->own.elements, passage->size, ranks->error);
    if (!passage->at_home.records || (!passage->here.records && !route->is_ascending))
        return YOKE_NO_MEMORY;
    YOKE_TRY(ALLOCATE(passage->next, ranks->size, ranks->error));
    if (passage->pulls) {
        pass_at_home(passage);
        YOKE_TRY(trade_known(ranks, passage->size, &passage->at_home, &passage->here));
    }
    if (!route->is_ascending)
        pass_here(passage);
    if (!passage->pulls) {
        YOKE_TRY(trade_known(ranks, passage->size, &passage->here, &passage->at_home));
        pass_at_home(passage);
    }
    return YOKE_OK;
}

static yoke_status pass(struct passage passage)
{
    passage.at_home.counts = passage.route->asked_counts;
    passage.here.counts = passage.route->own_counts;
    const yoke_status status = travel(&passage);
    free(passage.at_home.records);
    if (!passage.route->is_ascending)
        free(passage.here.records);
    free(passage.next);
    return status;
}

static yoke_status route_pull(const struct route *route, size_t size, const void *home,
                              void *values)
{
    return pass((struct passage){
        .route = route, .size = size, .pulls = true, .home = (char *)home, .values = values});
}

yoke_status route_push(const struct route *route, size_t size, const void *values, void *home)
{
    return pass(
        (struct passage){.route = route, .size = size, .home = home, .values = (char *)values});
}

yoke_status home_pull(struct ranks *ranks, int64_t total, const struct spans *named, size_t size,
                      const void *home, void *values)
{
    struct route route;
    yoke_status status = route_make(ranks, total, named, &route);
    if (status == YOKE_OK)
        status = route_pull(&route, size, home, values);
    route_free(&route);
    return status;
}

yoke_status home_push(struct ranks *ranks, int64_t total, const struct spans *named, size_t size,
                      const void *values, void *home)
{
    struct route route;
    yoke_status status = route_make(ranks, total, named, &route);
    if (status == YOKE_OK)
        status = route_push(&route, size, values, home);
    route_free(&route);
    return status;
}

yoke_status home_gather(struct ranks *ranks, int64_t total, size_t size, void **values)
{
    if (ranks->size == 1)
        return YOKE_OK;
    const struct spans named = spans_of_one(&(struct span){0, ranks->rank == 0 ? total : 0});
    void *home = *values;
    *values = allocate(named.elements, size, ranks->error);
    const yoke_status status =
        *values ? home_pull(ranks, total, &named, size, home, *values) : YOKE_NO_MEMORY;
    free(home);
    return status;
}
