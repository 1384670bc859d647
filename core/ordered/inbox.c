#include "core/ordered/inbox.h"

#include <inttypes.h>

#include "core/data/map.h"
#include "core/data/set.h"
#include "core/data/share.h"

/* Rows are padded to one length. They are as long as the longest list if that wastes little. */
enum {
    MOST_WASTE = 4, /* places for each contribution */
    FREE_PLACES = 4096,
    MOST_ROW_VALUES = 1024,
    LONGEST_SHARED_ROW = 16
};

/* The contributions whose targets are at home here, sorted, and the rows that they fill. */
struct sorting {
    struct model *model;
    const char *name;
    struct parcels arrived;
    struct contribution *items, *end;
    int length;       /* of a row */
    struct span rows; /* among those of all ranks */
    int64_t *targets; /* by row */
};

yoke_status contributions_add(struct contributions *given, struct contribution added,
                              yoke_error *error)
{
    YOKE_TRY(RESERVE(given->items, given->capacity, given->count + 1, error));
    given->items[given->count++] = added;
    return YOKE_OK;
}

struct addressing {
    const struct ranks *ranks;
    const struct contributions *given;
};

static int home_of_target(const void *item, const void *context)
{
    const struct addressing *post = context;
    return home_rank(post->ranks, post->given->to->total,
                     ((const struct contribution *)item)->target);
}

static int home_of_source(const void *item, const void *context)
{
    const struct addressing *post = context;
    return home_rank(post->ranks, post->given->from->total,
                     ((const struct contribution *)item)->source / post->given->columns);
}

static int by_target_and_source(const void *one, const void *other)
{
    const struct contribution *a = one, *b = other;
    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

static yoke_status sort_at_targets(struct sorting *sorting, const struct contributions *given)
{
    struct ranks *ranks = sorting->model->ranks;
    YOKE_TRY(trade(ranks,
                   (struct mail){given->items, given->count, sizeof *given->items, home_of_target,
                                 &(struct addressing){ranks, given}},
                   &sorting->arrived));
    sorting->items = sorting->arrived.records;
    sorting->end = sorting->items + sorting->arrived.count;
    qsort(sorting->items, sorting->arrived.count, sizeof *sorting->items, by_target_and_source);
    return YOKE_OK;
}

/* How many from here on have one target. */
static int64_t list_length(const struct sorting *sorting, const struct contribution *first)
{
    const struct contribution *item = first;
    while (item < sorting->end && item->target == first->target)
        item++;
    return item - first;
}

/* It goes by all ranks' lists, since it decides the order of a crowded target's sum. Rows of twice
 * the mean waste little, and leave at most half of the targets for the next inbox. */
static yoke_status choose_length(struct sorting *sorting, int dim)
{
    struct term counts[] = {
        {WHOLE_SUM, {sorting->arrived.count}}, {WHOLE_SUM, {0}}, {WHOLE_MAX, {0}}};
    for (const struct contribution *item = sorting->items; item < sorting->end;) {
        const int64_t length = list_length(sorting, item);
        counts[1].whole++;
        term_combine(&counts[2], (struct term){WHOLE_MAX, {length}});
        item += length;
    }
    YOKE_TRY(ranks_reduce(sorting->model->ranks, counts, 3));
    const int64_t given = counts[0].whole, targets = counts[1].whole, longest = counts[2].whole;
    const int most = MOST_ROW_VALUES / dim < 2 ? 2 : MOST_ROW_VALUES / dim;
    if (longest <= most && longest * targets <= MOST_WASTE * given + FREE_PLACES)
        sorting->length = (int)longest;
    else
        sorting->length =
            (int)fmin(fmin(most, LONGEST_SHARED_ROW), 2 * (double)given / (double)targets);
    return YOKE_OK;
}

/* Each contribution's target becomes its place. */
static yoke_status fill_rows(struct sorting *sorting)
{
    struct span *rows = &sorting->rows;
    for (const struct contribution *item = sorting->items; item < sorting->end;) {
        const int64_t length = list_length(sorting, item);
        rows->count += (length - 1) / sorting->length + 1;
        item += length;
    }
    YOKE_TRY(ranks_sum_before(sorting->model->ranks, rows->count, &rows->first));
    YOKE_TRY(ALLOCATE(sorting->targets, rows->count, sorting->model->error));
    int64_t row = -1, slot = 0;
    for (struct contribution *item = sorting->items; item < sorting->end; item++) {
        if (row < 0 || item->target != sorting->targets[row] || ++slot == sorting->length) {
            sorting->targets[++row] = item->target;
            slot = 0;
        }
        item->target = (rows->first + row) * sorting->length + slot;
    }
    return YOKE_OK;
}

static yoke_status add_set(const struct sorting *sorting, int64_t size, struct set **set)
{
    struct model *model = sorting->model;
    YOKE_TRY(set_create(model, sorting->name, size, set));
    (*set)->is_own = true;
    YOKE_TRY(share_create(model, *set));
    return registry_add(&model->sets, *set, model->error);
}

/* Its entries are all 0. */
static yoke_status add_map(const struct sorting *sorting, struct set *from, struct set *to,
                           int arity, enum guidance guidance, struct map **map)
{
    struct model *model = sorting->model;
    YOKE_TRY(map_create(model, sorting->name, from, to, arity, map));
    YOKE_TRY(registry_add(&model->own_maps, *map, model->error));
    void *rows = allocate((*map)->row_count * arity, yoke_type_size((*map)->type), model->error);
    map_hold(*map, rows, rows);
    (*map)->guidance = guidance;
    return rows ? YOKE_OK : YOKE_NO_MEMORY;
}

static void set_entry(struct map *map, int64_t i, int64_t entry)
{
    term_store((struct term){.whole = entry}, map->type,
               (char *)map->owned + i * yoke_type_size(map->type));
}

/* An element that gives nothing keeps the entry 0, which no loop follows. */
static yoke_status make_feed(const struct sorting *sorting, const struct contributions *given,
                             struct inbox *inbox)
{
    struct ranks *ranks = sorting->model->ranks;
    struct parcels placed;
    YOKE_TRY(add_map(sorting, given->from, inbox->places, given->columns, NO_GUIDE, &inbox->feed));
    const yoke_status status =
        trade(ranks,
              (struct mail){sorting->items, sorting->arrived.count, sizeof *sorting->items,
                            home_of_source, &(struct addressing){ranks, given}},
              &placed);
    const struct contribution *items = placed.records;
    for (int64_t i = 0; status == YOKE_OK && i < placed.count; i++)
        set_entry(inbox->feed, items[i].source - inbox->feed->first_row * given->columns,
                  items[i].target);
    parcels_free(&placed);
    return status;
}

static yoke_status make_row_maps(struct sorting *sorting, struct set *to, struct inbox *inbox)
{
    struct model *model = sorting->model;
    const struct span home = set_home(model, inbox->rows);
    YOKE_TRY(add_map(sorting, inbox->rows, inbox->places, sorting->length, LAST_GUIDE,
                     &inbox->row_places));
    for (int64_t i = 0; i < home.count * sorting->length; i++)
        set_entry(inbox->row_places, i, home.first * sorting->length + i);
    int64_t *targets;
    YOKE_TRY(add_map(sorting, inbox->rows, to, 1, LAST_GUIDE, &inbox->row_target));
    YOKE_TRY(ALLOCATE(targets, home.count, model->error));
    const struct spans own = spans_of_one(&sorting->rows);
    const yoke_status status = home_push(model->ranks, inbox->rows->total, &own, sizeof *targets,
                                         sorting->targets, targets);
    for (int64_t row = 0; row < home.count; row++)
        set_entry(inbox->row_target, row, targets[row]);
    free(targets);
    return status;
}

static bool is_shared(const struct sorting *sorting, int64_t row)
{
    const int64_t *target = &sorting->targets[row];
    return (row > 0 && target[-1] == *target) ||
           (row + 1 < sorting->rows.count && target[1] == *target);
}

static yoke_status mark_rows(const struct sorting *sorting, struct set *rows, bool shared,
                             struct marker **marker)
{
    struct model *model = sorting->model;
    int32_t *elements;
    int64_t count = 0;
    YOKE_TRY(ARENA_ALLOCATE(&model->arena, elements, sorting->rows.count, model->error));
    for (int64_t row = 0; row < sorting->rows.count; row++)
        if (is_shared(sorting, row) == shared)
            elements[count++] = (int32_t)(sorting->rows.first + row);
    YOKE_TRY(set_add_marker(model, rows, (struct marker){.count = count, .elements = elements}));
    *marker = rows->markers;
    return YOKE_OK;
}

static yoke_status pass_on_shared(const struct sorting *sorting, struct contributions *given,
                                  struct inbox *inbox)
{
    yoke_error *error = sorting->model->error;
    given->from = inbox->rows;
    given->columns = 1;
    given->count = 0;
    for (int64_t row = 0; row < sorting->rows.count; row++)
        if (is_shared(sorting, row))
            YOKE_TRY(contributions_add(
                given, (struct contribution){sorting->targets[row], sorting->rows.first + row},
                error));
    int64_t shared = given->count;
    YOKE_TRY(ranks_sum(sorting->model->ranks, &shared));
    if (shared == 0)
        return YOKE_OK;
    if (inbox->rows->total > INT32_MAX)
        return YOKE_FAIL(error, YOKE_INVALID,
                         "with crowded targets, a reproducible run has room for 2^31 - 1 rows of "
                         "contributions, not %" PRId64,
                         inbox->rows->total);
    YOKE_TRY(mark_rows(sorting, inbox->rows, false, &inbox->lone));
    return mark_rows(sorting, inbox->rows, true, &inbox->shared);
}

static yoke_status make(struct sorting *sorting, int dim, struct contributions *given,
                        struct inbox *inbox)
{
    YOKE_TRY(sort_at_targets(sorting, given));
    YOKE_TRY(choose_length(sorting, dim));
    if (sorting->length == 0)
        return YOKE_OK;
    YOKE_TRY(fill_rows(sorting));
    int64_t rows = sorting->rows.count;
    YOKE_TRY(ranks_sum(sorting->model->ranks, &rows));
    YOKE_TRY(add_set(sorting, rows, &inbox->rows));
    YOKE_TRY(add_set(sorting, rows * sorting->length, &inbox->places));
    YOKE_TRY(make_feed(sorting, given, inbox));
    YOKE_TRY(make_row_maps(sorting, given->to, inbox));
    return pass_on_shared(sorting, given, inbox);
}

yoke_status inbox_make(struct model *model, const char *name, int dim, struct contributions *given,
                       struct inbox *inbox)
{
    struct sorting sorting = {.model = model, .name = name};
    *inbox = (struct inbox){0};
    const yoke_status status = make(&sorting, dim, given, inbox);
    parcels_free(&sorting.arrived);
    free(sorting.targets);
    return status;
}
